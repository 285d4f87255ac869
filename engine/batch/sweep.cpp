#include "engine/batch/sweep.hpp"

#include "engine/base/format.hpp"
#include "engine/base/memory.hpp"
#include "engine/base/pipeline.hpp"
#include "engine/base/threads.hpp"
#include "engine/base/tuning.hpp"
#include "engine/batch/sweep_sums.hpp"
#include "engine/board/soup.hpp"
#include "engine/run/run_state.hpp"

namespace life_hpc {
namespace detail {
namespace {

/// Successive runs of one size and rule, which one thread takes on.
struct Batch {
    std::uint64_t first = 0;
    std::uint64_t count = 0;
    std::vector<SweepRow> rows{};  ///< fewer than `count` if it was cancelled
};

class Sweeper {
public:
    Sweeper(const Sweep& sweep, const SweepHooks& hooks, std::uint64_t first)
        : sweep_(sweep), hooks_(hooks), threads_(resolve_threads(sweep.options.threads)), done_(first) {}

    std::uint64_t run() {
        const std::uint64_t total = sweep_.runs();
        const std::uint64_t runs_a_size = total / sweep_.sizes.size();
        while (done_ < total && !cancelled()) {
            const Size size = sweep_.sizes[done_ / runs_a_size];
            const std::uint64_t end = (done_ / runs_a_size + 1) * runs_a_size;
            if (side_by_side(size, end - done_, threads_, sweep_.until_stable ? 8 : 2)) {
                run_side_by_side(size, end);
            } else {
                deliver(compute({done_, 1}, threads_));
            }
        }
        return done_;
    }

private:
    bool cancelled() {
        if (hooks_.cancelled && hooks_.cancelled()) cancelled_ = true;
        return cancelled_;
    }

    bool together(Size size) const {
        return !sweep_.until_stable && boards_together(size, sweep_.boundary) > 1;
    }

    void run_side_by_side(Size size, std::uint64_t end) {
        const std::uint64_t alike = sweep_.densities.size() * count_seeds(sweep_);
        const std::uint64_t most_rows = tuning::waiting_samples_a_thread / (samples_.size() + 1) + 1;
        const std::uint64_t batch_size =
            std::min(together(size) ? boards_together(size, sweep_.boundary) : 1, most_rows);
        std::vector<Batch> batches(std::min(tuning::batches_a_thread, most_rows / batch_size) * threads_);
        std::uint64_t next = done_;
        const auto take = [&](std::size_t slot) {
            if (next == end || cancelled()) return false;
            batches[slot] = {next, std::min(batch_size, alike - next % alike)};
            next += batches[slot].count;
            return true;
        };
        run_pipeline(threads_,
                     {batches.size(), take,
                      [&](std::size_t slot) { batches[slot] = compute(std::move(batches[slot]), 1); },
                      [&](std::size_t slot) { deliver(batches[slot]); }});
    }

    Batch compute(Batch batch, int threads) {
        std::vector<Board> boards;
        for (std::uint64_t i = 0; i < batch.count; ++i) {
            const SweepRow& row = batch.rows.emplace_back(row_for(sweep_, batch.first + i));
            boards.push_back(make_soup(row.size, sweep_.boundary, row.soup, threads));
        }
        const std::uint64_t head_start =
            together(batch.rows[0].size) ? std::min(goal_of(sweep_).generation, tuning::generations_together)
                                         : 0;
        start_together(batch.rows, boards, head_start, threads);

        std::size_t done = 0;
        try {
            while (done < batch.count &&
                   finish(batch.rows[done], std::move(boards[done]), head_start, threads))
                ++done;
        } catch (const CancelledError&) {  // in a census
        }
        batch.rows.resize(done);
        return batch;
    }

    void start_together(std::span<SweepRow> rows, std::span<Board> boards, std::uint64_t goal,
                        int threads) const {
        std::uint64_t generation = 0;
        const auto advance_to = [&](std::uint64_t stop) {
            if (stop > generation)
                advance_small_boards(boards, {rows[0].rule, sweep_.options}, stop - generation);
            generation = stop;
        };
        for (std::size_t sample = 0; sample < samples_.size() && samples_[sample] <= goal; ++sample) {
            advance_to(samples_[sample]);
            for (std::size_t i = 0; i < rows.size(); ++i)
                rows[i].populations.push_back(measure(tiles_of(boards[i]), threads).population);
        }
        advance_to(goal);
    }

    /// Takes a board from `generation` to its goal, and fills in its row. False if it was cancelled.
    bool finish(SweepRow& row, Board board, std::uint64_t generation, int threads) {
        Setup setup{row.rule, threads == 1 ? shared_options_ : sweep_.options};
        setup.options.threads = threads;
        const auto record = [&](const Board& last, const Totals& totals) {
            row.population = totals.population;
            row.digest = totals.digest;
            if (row.populations.size() < samples_.size()) row.populations.push_back(row.population);
            if (sweep_.census) row.census = take_census(last, row.rule, setup.options, is_cancelled_);
            return true;
        };
        row.generation = generation;
        if (generation == goal_of(sweep_).generation) return record(board, measure(tiles_of(board), threads));
        // A search can seed its first board again, rather than hold a copy.
        const Origin origin = generation > 0 ? Origin{.generation = generation}
                                             : Origin{row.soup, row.size.width, row.size.height};
        Simulation simulation = make_simulation(std::move(board), origin, setup);
        RunHooks hooks{.cancelled = is_cancelled_, .patience = tuning::prompt_patience};
        if (sweep_.sampling) {
            hooks.sampling = *sweep_.sampling;
            hooks.samples = [&](std::span<const Sample> samples) {
                for (const Sample& sample : samples)
                    row.populations.push_back(sample.population == UINT64_MAX ? simulation.population()
                                                                              : sample.population);
            };
        }
        const RunResult result = simulation.run(goal_of(sweep_), hooks);
        row.generation = simulation.generation();
        row.cycle = result.cycle;
        return !result.cancelled &&
               record(simulation.board(), {simulation.population(), simulation.digest()});
    }

    void deliver(const Batch& batch) {
        if (batch.first != done_ || batch.rows.empty()) return;  // it, or one before it, was cut short
        if (hooks_.rows) hooks_.rows(batch.rows);
        done_ += batch.rows.size();
    }

    const Sweep& sweep_;
    const SweepHooks& hooks_;
    int threads_;
    const Options shared_options_ =
        share_of(sweep_.options, threads_, Topology::around({1, 1}, sweep_.boundary));
    const std::vector<std::uint64_t> samples_ = sampled_generations(sweep_);
    const std::function<bool()> is_cancelled_ = [this] { return cancelled(); };
    std::uint64_t done_;
    std::atomic<bool> cancelled_{false};
};

}  // namespace

std::uint64_t count_seeds(const Sweep& sweep) {
    std::uint64_t count = 0;
    for (const SeedRange& range : sweep.seeds)
        count = std::min(count + std::min(range.count, Sweep::max_runs + 1), Sweep::max_runs + 1);
    return count;
}

bool side_by_side(Size size, std::uint64_t boards, int threads, int copies) {
    const std::int64_t cells = size.width * size.height;
    const double bytes = static_cast<double>(cells) / 8 * copies;
    return cells <= tuning::most_cells_side_by_side ||
           (boards >= static_cast<std::uint64_t>(threads) &&
            bytes * threads < static_cast<double>(available_memory()));
}

std::uint64_t boards_together(Size size, Boundary boundary) {
    if (Topology::around(size, boundary).endless() || size.width * size.height > tuning::most_cells_together)
        return 1;
    return std::max<std::int64_t>(1, tuning::rows_together / (size.height * 5 / 4 + 16));
}

void check_sweep(const Sweep& sweep) {
    sweep.runs();
    check_options(sweep.options);
    for (const auto [first, count, step] : sweep.seeds) {
        if (count > 1 && (step == 0 || count - 1 > (UINT64_MAX - first) / step))
            refuse("the seeds from {} have a step of 0, or pass 2^64", first);
    }
    for (const double density : sweep.densities) check_soup({1, 1}, sweep.boundary, density);
    const double densest = *std::max_element(sweep.densities.begin(), sweep.densities.end());
    for (const Size size : sweep.sizes) check_soup(size, sweep.boundary, densest);
    const Topology topology = Topology::around({1, 1}, sweep.boundary);
    check_algorithm_suits(sweep.options, topology);
    for (const Rule& rule : sweep.rules) topology.check(rule);
    if (sweep.until_stable && sweep.sampling)
        throw InputError("a sweep's --stats needs runs of one length, so it cannot go with --until-stable");
    if (sweep.until_stable && !sweep.generations && topology.endless())
        throw InputError(
            "a sweep with --until-stable on the open plane needs --gens, since escaping gliders never "
            "repeat");
}

SweepRow row_for(const Sweep& sweep, std::uint64_t run) {
    const std::uint64_t seeds = count_seeds(sweep);
    std::uint64_t seed = run % seeds;
    auto range = sweep.seeds.begin();
    for (; seed >= range->count; ++range) seed -= range->count;
    const std::uint64_t kind = run / seeds / sweep.densities.size();
    return {sweep.sizes[kind / sweep.rules.size()],
            sweep.rules[kind % sweep.rules.size()],
            {sweep.densities[run / seeds % sweep.densities.size()], range->first + seed * range->step}};
}

}  // namespace detail

std::uint64_t Sweep::runs() const {
    const double combinations =
        static_cast<double>(sizes.size()) * static_cast<double>(rules.size() * densities.size());
    const double total = combinations * static_cast<double>(detail::count_seeds(*this));
    if (total == 0) throw InputError("a sweep needs a size, a rule, a density and a seed");
    if (combinations > max_combinations || total > max_runs)
        detail::refuse("a sweep can have at most {} combinations of size, rule and density, and {} runs",
                       max_combinations, max_runs);
    return static_cast<std::uint64_t>(total);
}

std::uint64_t run_sweep(const Sweep& sweep, const SweepHooks& hooks, std::uint64_t first) {
    detail::check_sweep(sweep);
    if (first > sweep.runs()) detail::refuse("cannot begin at run {} of {}", first, sweep.runs());
    return detail::Sweeper(sweep, hooks, first).run();
}

}  // namespace life_hpc
