#include "engine/batch/sweeper.hpp"

#include "engine/base/memory.hpp"
#include "engine/base/threads.hpp"
#include "engine/base/tuning.hpp"
#include "engine/batch/driver.hpp"
#include "engine/batch/sweep.hpp"
#include "engine/batch/sweep_sums.hpp"
#include "engine/run/run_state.hpp"

namespace life_hpc::detail {
namespace {

/// Threads share a board well only if it is large, and boards side by side must all fit in memory, each in so
/// many `copies`.
bool suit_a_thread_each(Size size, std::uint64_t boards, int threads, int copies) {
    const std::int64_t cells = size.width * size.height;
    const double bytes = static_cast<double>(cells) / 8 * copies;
    return boards > 1 && (cells <= tuning::most_cells_side_by_side ||
                          (boards >= static_cast<std::uint64_t>(threads) &&
                           bytes * threads < static_cast<double>(available_memory())));
}

std::uint64_t boards_together(Size size) {
    if (size.width * size.height > tuning::most_cells_together) return 1;
    return std::max<std::int64_t>(1, tuning::rows_together / (size.height * 5 / 4 + 16));
}

}  // namespace

Sweeper::Sweeper(const Sweep& sweep, const SweepHooks& hooks, const OwnBoards* own)
    : sweep_(sweep), hooks_(hooks), own_(own), samples_(sampled_generations(sweep)) {}

std::uint64_t Sweeper::run(std::uint64_t done) {
    const std::uint64_t runs_a_size = sweep_.runs() / sweep_.sizes.size();
    while (done < sweep_.runs() && !cancelled())
        done = run_size(done, (done / runs_a_size + 1) * runs_a_size);
    return done;
}

bool Sweeper::cancelled() {
    if (hooks_.cancelled && hooks_.cancelled()) cancelled_ = true;
    return cancelled_;
}

std::uint64_t Sweeper::run_size(std::uint64_t done, std::uint64_t end) {
    const SweepRow first = row_for(sweep_, done);
    setup_ = {{first.rule, Topology::around(first.size, sweep_.boundary)}, sweep_.options};
    backend_ = &choose_backend(setup_);
    const int threads = resolve_threads(sweep_.options.threads);
    const int at_once =
        suit_a_thread_each(first.size, end - done, threads, sweep_.until_stable ? 8 : 2) ? threads : 1;
    setup_.options.threads = threads / at_once;
    if (backend_->memory_for && at_once > 1)
        setup_.options.memory = std::max(backend_->memory_for(sweep_.options) / at_once, least_memory);

    const bool may_go_together =
        backend_->advance_together && !sweep_.until_stable && !setup_.model.topology.endless();
    const std::uint64_t together = may_go_together ? boards_together(first.size) : 1;
    head_start_ = together > 1 ? std::min(goal_of(sweep_).generation, tuning::generations_together) : 0;
    const std::uint64_t most_rows = tuning::waiting_samples_a_thread / (samples_.size() + 1) + 1;
    const std::uint64_t length = std::min(together, most_rows);
    const std::uint64_t runs_a_rule = sweep_.densities.size() * count_seeds(sweep_);
    return run_batches<Rows>(
        done, end, at_once,
        {.most_waiting = std::min(tuning::batches_a_thread, most_rows / length) * at_once,
         .length = [&](std::uint64_t run) { return std::min(length, runs_a_rule - run % runs_a_rule); },
         .run = [&](std::uint64_t run, std::uint64_t count,
                    Rows& rows) { return run_batch(run, count, rows); },
         .deliver = [&](const Rows& rows, std::uint64_t) { hooks_.rows ? hooks_.rows(rows) : void(); },
         .cancelled = is_cancelled_});
}

std::uint64_t Sweeper::run_batch(std::uint64_t first, std::uint64_t count, Rows& rows) {
    std::vector<Board> boards;
    for (std::uint64_t run = first; run < first + count; ++run) {
        const SweepRow& row = rows.emplace_back(row_for(sweep_, run));
        boards.push_back(own_ ? own_->make(run)
                              : Board::random(row.size.width, row.size.height, sweep_.boundary, row.soup,
                                              setup_.options.threads));
    }
    start_together(rows, boards);
    if (own_) own_->advanced(count * head_start_);
    std::size_t done = 0;
    try {
        while (done < count && finish(first + done, rows[done], std::move(boards[done]))) ++done;
    } catch (const CancelledError&) {  // in a census, or thrown by the hook
        cancelled_ = true;
    }
    rows.resize(done);
    return done;
}

void Sweeper::start_together(Rows& rows, std::span<Board> boards) const {
    std::uint64_t generation = 0;
    const auto advance_to = [&](std::uint64_t stop) {
        if (stop > generation)
            backend_->advance_together(boards, {model_of(boards[0], rows[0].rule), setup_.options},
                                       stop - generation);
        generation = stop;
    };
    for (std::size_t sample = 0; sample < samples_.size() && samples_[sample] <= head_start_; ++sample) {
        advance_to(samples_[sample]);
        for (std::size_t i = 0; i < rows.size(); ++i)
            rows[i].populations.push_back(measure(tiles_of(boards[i]), setup_.options.threads).population);
    }
    advance_to(head_start_);
}

/// Takes a board from its head start to its goal, and fills in its row. False if it was cancelled.
bool Sweeper::finish(std::uint64_t run, SweepRow& row, Board board) {
    const Options& options = setup_.options;
    const auto record = [&](const Board& last, const auto& totals_of_last) {
        if (own_) return own_->take(run, last, options.threads);
        const Totals totals = totals_of_last();
        row.population = totals.population;
        row.digest = totals.digest;
        if (row.populations.size() < samples_.size()) row.populations.push_back(row.population);
        if (sweep_.census) row.census = take_census(last, row.rule, options, is_cancelled_);
    };
    row.generation = head_start_;
    if (head_start_ == goal_of(sweep_).generation) {
        record(board, [&] { return measure(tiles_of(board), options.threads); });
        return true;
    }
    // A search can seed its first board again, rather than hold a copy.
    const Origin origin = head_start_ > 0 || own_ ? Origin{.generation = head_start_}
                                                  : Origin{row.soup, row.size.width, row.size.height};
    Simulation simulation =
        make_simulation(std::move(board), origin, Setup{{row.rule, setup_.model.topology}, options});
    RunHooks hooks{.cancelled = is_cancelled_, .patience = tuning::prompt_patience};
    hooks.progress = [&](const Simulation& now) {
        if (own_) own_->advanced(now.generation() - row.generation);
        row.generation = now.generation();
    };
    if (sweep_.sampling) {
        hooks.sampling = *sweep_.sampling;
        hooks.samples = [&](std::span<const Sample> samples) {
            for (const Sample& sample : samples)
                row.populations.push_back(sample.population == UINT64_MAX ? simulation.population()
                                                                          : sample.population);
        };
    }
    const RunResult result = simulation.run(goal_of(sweep_), hooks);
    if (result.cancelled) return false;
    hooks.progress(simulation);
    row.cycle = result.cycle;
    record(simulation.board(), [&] { return Totals{simulation.population(), simulation.digest()}; });
    return true;
}

}  // namespace life_hpc::detail
