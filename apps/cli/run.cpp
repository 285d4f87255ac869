// One board from its start to its outputs: step a slice, then see what is due.
#include <unistd.h>

#include "apps/cli/commands.hpp"
#include "apps/cli/console.hpp"
#include "apps/cli/outputs.hpp"
#include "apps/cli/signals.hpp"
#include "apps/cli/start.hpp"
#include "apps/cli/stats_file.hpp"
#include "apps/cli/summary.hpp"
#include "apps/cli/watch.hpp"
#include "engine/algorithms/pacer.hpp"
#include "engine/analysis/cycle_search.hpp"
#include "engine/base/format.hpp"
#include "engine/io/pictures/encoding.hpp"
#include "life_hpc/error.hpp"

namespace life_hpc::cli {
namespace {

using detail::now;
using detail::Pacer;

class Run {
public:
    Run(const RunRequest& request, Team& team, Start start)
        : request_(request),
          team_(team),
          origin_(start.origin),
          first_board_(std::move(start.first_board)),
          stepper_(std::move(start.board), start.rule, detail::find_kernel(request.options.kernel),
                   request.options, start.generation),
          log_{{request.sampling.every, request.sampling.logarithmic, origin_.generation}},
          begin_(start.generation),
          end_(request.length_given
                   ? origin_.generation + request.generations.value_or(UINT64_MAX - origin_.generation)
                   : begin_),
          saved_generation_(start.saved_generation),
          frame_every_(request.frame_every),
          camera_(request.view),
          progress_(team.leads() && !request.quiet && !request.watch) {
        if (end_ < origin_.generation)
            throw InputError(fmt::format("--gens would take generation {} past 2^64", origin_.generation));
        team.connect(stepper_);
        if (start.arrays.contains(edge_array)) stepper_.set_reached_edge();
        if (request.until_stable) begin_search(start);
        if (request.stats) begin_stats(start);
        if (team.leads()) begin_animation(start.resumed);
        if (team.leads() && !request.stats && start.arrays.contains(stats_array) && !finished()) {
            warn("without --stats, the statistics of the checkpoint's run end here and cannot be resumed");
        }
        if (request.until_stable && !request.generations && stepper_.board().boundary() == Boundary::open &&
            isatty(STDERR_FILENO) != 0) {
            warn("on the open plane, a pattern that sends out a glider never repeats; --gens sets a cap");
        }
    }

    int execute() {
        StopSignals::start();
        step_to_the_end();
        if (request_.checkpoint) save();
        // A signal that comes during the last save ends the run too, since it must end promptly.
        std::uint64_t signal = StopSignals::received();
        team_.maximise({&signal, 1});
        signal_ = static_cast<int>(signal);
        progress_.clear();
        const Summary summary = summarise();
        try {
            if (signal_ == 0 && stats_) stats_->finish({summary.generation, summary.totals.population});
            if (signal_ == 0 && animation_) animation_->finish();
            if (signal_ == 0) write_outputs(team_, request_, stepper_, origin_);
        } catch (const InputError& error) {
            throw ResourceError(error.what());  // by now it is a failed run, not bad input
        }
        if (team_.leads()) tell(summary);
        return signal_ == 0 ? 0 : 128 + signal_;
    }

private:
    std::uint64_t generation() const { return stepper_.generation(); }
    bool finished() const { return generation() == end_ || (search_ && search_->cycle()); }
    /// The generations until the run's age is next a multiple of `every`.
    std::uint64_t until_multiple(std::uint64_t every) const {
        return every - (generation() - origin_.generation) % every;
    }

    void begin_search(Start& start) {
        detail::CycleSearch::Hooks hooks{
            [this] {
                return origin_.soup
                           ? Board::random(origin_.soup_width, origin_.soup_height,
                                           stepper_.board().boundary(), *origin_.soup, stepper_.threads())
                           : first_board_.value();
            },
            [] { return StopSignals::received() == 0; }};
        if (start.resumed) {
            search_.emplace(stepper_, std::move(hooks), start.arrays[search_array]);
        } else {
            search_.emplace(stepper_, std::move(hooks));
        }
    }

    void begin_stats(Start& start) {
        const std::uint64_t population = start.resumed ? 0 : measure().population;
        if (!team_.leads()) return;
        stats_.emplace(*request_.stats, log_.sampling, stepper_.board());
        if (start.resumed) {
            stats_->resume(start.arrays[stats_array], generation());
        } else {
            if (stats_->has_rows() && !request_.checkpoint)
                warn(fmt::format("discarding the rows of an unfinished run in {}",
                                 stats_->partial().string()));
            stats_->start({generation(), population});
        }
    }

    void begin_animation(bool resumed) {
        if (!request_.animation || (resumed && finished() && std::filesystem::exists(*request_.animation)))
            return;
        if (resumed)
            warn(
                fmt::format("{} will hold only the part after the checkpoint, in place of any earlier frames",
                            *request_.animation));
        animation_.reset(new detail::GifEncoder(detail::animation_encoder(*request_.animation)));
    }

    Pacer make_pacer() {
        // A signal must be answered within a second if there is a checkpoint to save, even at some cost in
        // speed.
        const double patience_seconds = request_.checkpoint ? 0.7 : 10;
        std::uint64_t cells = stepper_.cells_a_thread();
        team_.maximise({&cells, 1});
        return {patience_seconds, static_cast<double>(cells)};
    }

    void step_to_the_end() {
        Pacer pacer = make_pacer();
        std::optional<Watch> watch;
        if (request_.watch) watch.emplace(request_.view, request_.frame_every);
        std::uint64_t next_view = generation();
        const std::uint64_t save_every = request_.checkpoint_every.generations;
        if (request_.animation) add_frame();
        while (!finished() && signal_ == 0) {
            if (watch && generation() == next_view) {
                quit_ = !watch->show(stepper_, false);
                if (quit_) return;
                next_view += std::min(watch->stride(), end_ - generation());
            }
            std::uint64_t slice = std::min(pacer.slice(), (watch ? next_view : end_) - generation());
            if (save_every != 0) slice = std::min(slice, until_multiple(save_every));
            if (request_.animation) slice = std::min(slice, until_multiple(frame_every_));

            const bool save_asked = advance(slice, pacer);
            if (request_.animation && (finished() || until_multiple(frame_every_) == frame_every_))
                add_frame();
            const bool save_due = save_asked || (save_every != 0 && until_multiple(save_every) == save_every);
            if (request_.checkpoint && save_due && !finished() && signal_ == 0) save();
            show_progress();
        }
        if (search_ && signal_ == 0) {
            const double start = now();
            search_->conclude();
            seconds_ += now() - start;
        }
        if (watch && StopSignals::received() == 0) {
            watch->show(stepper_, true);
            StopSignals::forget();  // Ctrl-C is as good a key as any now
        }
    }

    /// Steps, and agrees with the team on what happened meanwhile. Returns whether it is time to save.
    bool advance(std::uint64_t slice, Pacer& pacer) {
        const double start = now();
        detail::SampleLog* log = request_.stats ? &log_ : nullptr;
        if (search_) {
            search_->advance(slice, log);
        } else {
            stepper_.advance(slice, log);
        }
        const double stepped = now();
        record_samples();
        const double every = request_.checkpoint_every.seconds;
        std::array<std::uint64_t, 3> news{static_cast<std::uint64_t>(StopSignals::received()),
                                          take_save_request() || (every > 0 && now() - last_save_ >= every),
                                          static_cast<std::uint64_t>(1e9 * (now() - start))};
        team_.maximise(news);
        signal_ = static_cast<int>(news[0]);
        pacer.record(slice, 1e-9 * static_cast<double>(news[2]));
        seconds_ += stepped - start;
        return news[1] != 0;
    }

    void record_samples() {
        std::vector<std::uint64_t> populations(log_.samples.size());
        for (std::size_t i = 0; i < populations.size(); ++i) populations[i] = log_.samples[i].population;
        team_.add_up(populations);
        for (std::size_t i = 0; i < populations.size(); ++i) log_.samples[i].population = populations[i];
        if (stats_) stats_->add(log_.samples);
        log_.samples.clear();
    }

    void add_frame() {
        const Board& board = stepper_.board();
        const detail::Picture picture =
            draw(team_, stepper_, camera_.frame(board, detail::box_to_frame(board)));
        if (animation_) animation_->add_frame(picture.size, picture.shades);
        if (request_.frames_speed_up && ++frames_ % 100 == 0) frame_every_ *= 2;
    }

    void save() {
        // Never trade the checkpoint for one that is no further on, as a replay's would be.
        if (saved_generation_ && generation() <= *saved_generation_ && !(search_ && search_->cycle())) return;
        saved_generation_ = generation();
        detail::NamedArrays arrays;
        if (search_) arrays[search_array] = search_->state();
        if (stats_) arrays[stats_array] = stats_->state(generation());
        if (stepper_.reached_edge()) arrays[edge_array] = {1};
        save_checkpoint(team_, *request_.checkpoint, stepper_, origin_, arrays,
                        first_board_ ? &*first_board_ : nullptr);
        last_save_ = now();
    }

    void show_progress() {
        if (!progress_.due()) return;
        // The leader sees only its own share of the board.
        const double awake = std::min(1.0, stepper_.share_of(stepper_.awake_tiles() * team_.size()));
        progress_.show(
            generation() - std::min(begin_, generation()), request_.generations ? end_ - begin_ : 0,
            fmt::format("generation {}, {} awake", with_commas(generation()), format_share(awake)));
    }

    detail::Totals measure() {
        return team_.sum_of(detail::measure(detail::grid_of(stepper_.board()), stepper_.threads()));
    }

    Summary summarise() {
        std::uint64_t awake = stepper_.awake_tiles();
        team_.add_up({&awake, 1});
        const Board& board = stepper_.board();
        return {
            board.width(),
            board.height(),
            board.boundary(),
            stepper_.rule(),
            generation(),
            measure(),
            RunFacts{generation() - std::min(begin_, generation()), seconds_,
                     std::string(stepper_.kernel().name), stepper_.threads(), stepper_.governor().most_used(),
                     team_.size(), stepper_.share_of(awake), stepper_.reached_edge(), signal_, quit_,
                     request_.until_stable, search_ ? search_->cycle() : std::nullopt}};
    }

    void tell(const Summary& summary) const {
        if (stepper_.reached_edge())
            warn(
                "a live cell has reached the edge of the open plane, so the result may differ from an "
                "endless one");
        if (signal_ != 0 && (!request_.outputs.empty() || request_.print || animation_ || stats_)) {
            warn(fmt::format(
                "stopped at generation {}, so no output was written{}", generation(),
                stats_ ? fmt::format("; the rows so far are in {}", stats_->partial().string()) : ""));
        }
        if (request_.json) {
            print(to_json(summary));
        } else if (!request_.print && !request_.quiet) {
            print(to_text(summary));
        }
    }

    const RunRequest& request_;
    Team& team_;
    Origin origin_;
    std::optional<Board> first_board_;
    detail::Stepper stepper_;
    detail::SampleLog log_;
    std::uint64_t begin_;  // where this process took over
    std::uint64_t end_;
    std::optional<std::uint64_t> saved_generation_;
    std::uint64_t frame_every_;
    std::uint64_t frames_ = 0;
    std::optional<detail::CycleSearch> search_;
    std::optional<StatsFile> stats_;
    detail::Camera camera_;
    std::unique_ptr<detail::GifEncoder> animation_;
    ProgressBar progress_;
    double seconds_ = 0;
    double last_save_ = now();
    int signal_ = 0;
    bool quit_ = false;
};

}  // namespace

int run(const RunRequest& request, Team& team) {
    if (request.watch) Watch::check_terminal();
    std::optional<OutputClaim> claim;
    if (team.leads()) claim.emplace(request);
    Start start =
        team.announce(claim && claim->resumes()) != 0 ? resume(request, team) : start_afresh(request, team);
    check_outputs_suit(request, start.board);
    return Run(request, team, std::move(start)).execute();
}

}  // namespace life_hpc::cli
