// Small boards go together, middling ones side by side, and large ones in turn on all threads.
#include "engine/base/memory.hpp"
#include "engine/base/threads.hpp"
#include "engine/base/tuning.hpp"
#include "engine/batch/driver.hpp"
#include "engine/batch/sweep.hpp"
#include "engine/batch/sweep_sums.hpp"
#include "engine/board/cells.hpp"
#include "engine/board/soup.hpp"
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

using Rows = std::vector<SweepRow>;

/// For the runs of one size.
struct Sweeper {
    const Sweep& sweep;
    const std::function<bool()>& cancelled;
    const Stack* stack;
    const std::function<void(double)>& advanced;
    const std::vector<std::uint64_t> samples = sampled_generations(sweep);
    const Backend* backend = nullptr;
    Setup setup{};                 ///< of each run, but for the rule
    std::uint64_t head_start = 0;  ///< the generations that a batch's boards go together

    std::uint64_t run_size(std::uint64_t done, std::uint64_t end, const SweepHooks& hooks);
    std::uint64_t run_batch(std::uint64_t first, std::uint64_t count, Rows& rows) const;
    void start_together(Rows& rows, std::span<Board> boards) const;
    bool finish(std::uint64_t run, SweepRow& row, Board board) const;
    std::span<std::uint8_t> stacked_cells(std::uint64_t run) const {
        return stack->cells.subspan(run * stack->size.width * stack->size.height,
                                    stack->size.width * stack->size.height);
    }
    void report(std::uint64_t generations) const {
        if (advanced && generations != 0)
            advanced(static_cast<double>(generations) / static_cast<double>(*sweep.generations) /
                     static_cast<double>(sweep.runs()));
    }
};

std::uint64_t Sweeper::run_size(std::uint64_t done, std::uint64_t end, const SweepHooks& hooks) {
    const SweepRow first = row_for(sweep, done);
    setup = {{first.rule, Topology::around(first.size, sweep.boundary)}, sweep.options};
    backend = &choose_backend(setup);
    const int threads = resolve_threads(sweep.options.threads);
    const int at_once =
        suit_a_thread_each(first.size, end - done, threads, sweep.until_stable ? 8 : 2) ? threads : 1;
    setup.options.threads = threads / at_once;
    if (backend->memory_for && at_once > 1)
        setup.options.memory = std::max(backend->memory_for(sweep.options) / at_once, least_memory);

    const bool may_go_together =
        backend->advance_together && !sweep.until_stable && !setup.model.topology.endless();
    const std::uint64_t together = may_go_together ? boards_together(first.size) : 1;
    head_start = together > 1 ? std::min(goal_of(sweep).generation, tuning::generations_together) : 0;
    const std::uint64_t most_rows = tuning::waiting_samples_a_thread / (samples.size() + 1) + 1;
    const std::uint64_t length = std::min(together, most_rows);
    const std::uint64_t runs_a_rule = sweep.densities.size() * count_seeds(sweep);
    return run_batches<Rows>(
        done, end, at_once,
        {.most_waiting = std::min(tuning::batches_a_thread, most_rows / length) * at_once,
         .length = [&](std::uint64_t run) { return std::min(length, runs_a_rule - run % runs_a_rule); },
         .run = [&](std::uint64_t run, std::uint64_t count,
                    Rows& rows) { return run_batch(run, count, rows); },
         .deliver = [&](const Rows& rows, std::uint64_t) { hooks.rows ? hooks.rows(rows) : void(); },
         .cancelled = cancelled});
}

std::uint64_t Sweeper::run_batch(std::uint64_t first, std::uint64_t count, Rows& rows) const {
    std::vector<Board> boards;
    for (std::uint64_t run = first; run < first + count; ++run) {
        const SweepRow& row = rows.emplace_back(row_for(sweep, run));
        Board& board = boards.emplace_back(empty_board(setup.model.topology));
        stack ? board.write_cells(board.area(), stacked_cells(run))
              : seed_soup(tiles_of(board), row.size, row.soup, setup.options.threads);
    }
    start_together(rows, boards);
    report(count * head_start);
    std::size_t done = 0;
    while (done < count && finish(first + done, rows[done], std::move(boards[done]))) ++done;
    rows.resize(done);
    return done;
}

void Sweeper::start_together(Rows& rows, std::span<Board> boards) const {
    const kernels::Kernel& kernel = find_kernel(setup.options.kernel);
    std::uint64_t generation = 0;
    const auto advance_to = [&](std::uint64_t stop) {
        if (stop > generation) backend->advance_together(boards, rows[0].rule, kernel, stop - generation);
        generation = stop;
    };
    for (std::size_t sample = 0; sample < samples.size() && samples[sample] <= head_start; ++sample) {
        advance_to(samples[sample]);
        for (std::size_t i = 0; i < rows.size(); ++i)
            rows[i].populations.push_back(measure(tiles_of(boards[i]), setup.options.threads).population);
    }
    advance_to(head_start);
}

/// Takes a board from its head start to its goal, and fills in its row. False if it was cancelled.
bool Sweeper::finish(std::uint64_t run, SweepRow& row, Board board) const {
    const Options& options = setup.options;
    const auto record = [&](const Board& last, const auto& totals_of_last) {
        if (stack)
            read_cells(tiles_of(last), last.area(), stacked_cells(run), CellPacking::bytes, options.threads);
        if (stack) return true;
        const Totals totals = totals_of_last();
        row.population = totals.population;
        row.digest = totals.digest;
        if (row.populations.size() < samples.size()) row.populations.push_back(row.population);
        try {
            if (sweep.census) row.census = take_census(last, row.rule, options, cancelled);
        } catch (const CancelledError&) {
            return false;
        }
        return true;
    };
    row.generation = head_start;
    if (head_start == goal_of(sweep).generation)
        return record(board, [&] { return measure(tiles_of(board), options.threads); });
    // A search can seed its first board again, rather than hold a copy.
    const Origin origin = head_start > 0 || stack ? Origin{.generation = head_start}
                                                  : Origin{row.soup, row.size.width, row.size.height};
    Simulation simulation =
        make_simulation(std::move(board), origin, Setup{{row.rule, setup.model.topology}, options});
    RunHooks hooks{.cancelled = cancelled, .patience = tuning::prompt_patience};
    hooks.progress = [&](const Simulation& now) {
        report(now.generation() - row.generation);
        row.generation = now.generation();
    };
    if (sweep.sampling) {
        hooks.sampling = *sweep.sampling;
        hooks.samples = [&](std::span<const Sample> taken) {
            for (const Sample& sample : taken)
                row.populations.push_back(sample.population == UINT64_MAX ? simulation.population()
                                                                          : sample.population);
        };
    }
    const RunResult result = simulation.run(goal_of(sweep), hooks);
    if (result.cancelled) return false;
    hooks.progress(simulation);
    row.cycle = result.cycle;
    return record(simulation.board(), [&] { return Totals{simulation.population(), simulation.digest()}; });
}

}  // namespace

std::uint64_t do_runs(const Sweep& sweep, const SweepHooks& hooks, std::uint64_t first, const Stack* stack,
                      const std::function<void(double)>& advanced) {
    std::atomic<bool> was_cancelled = false;
    const std::function<bool()> cancelled = [&] {
        if (hooks.cancelled && hooks.cancelled()) was_cancelled = true;
        return was_cancelled.load();
    };
    const std::uint64_t runs_a_size = sweep.runs() / sweep.sizes.size();
    Sweeper sweeper{sweep, cancelled, stack, advanced};
    while (first < sweep.runs() && !cancelled())
        first = sweeper.run_size(first, (first / runs_a_size + 1) * runs_a_size, hooks);
    return first;
}

}  // namespace life_hpc::detail
