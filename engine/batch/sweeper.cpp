// Does a sweep's runs, a size at a time.
#include "engine/analysis/objects/counts.hpp"
#include "engine/base/tuning.hpp"
#include "engine/batch/division.hpp"
#include "engine/batch/driver.hpp"
#include "engine/batch/sweep.hpp"
#include "engine/batch/sweep_sums.hpp"
#include "engine/board/soup.hpp"
#include "engine/run/run_state.hpp"

namespace life_hpc::detail {
namespace {

using Rows = std::vector<SweepRow>;

/// A run's boards, once its head start is over.
struct RunBoards {
    Board board;
    std::optional<Board> twin;
    std::optional<Board> earlier;  ///< two generations before the end, if that is past
};

BatchWork work_of(const Sweep& sweep, std::uint64_t first, std::uint64_t end) {
    const SweepRow row = row_for(sweep, first);
    return {.setup = {{row.rule, Topology::around(row.size, sweep.boundary), randomness_of(sweep, row)},
                      sweep.options},
            .size = row.size,
            .goal = goal_of(sweep),
            .boards = end - first,
            .boards_a_rule = std::min(sweep.runs_a_rule(), end - first),
            .all_life_like = sweep.rule_numbers || std::ranges::all_of(sweep.rules, &Rule::is_life_like),
            .goes_alone = has_randomness(sweep) || is_endless(sweep.boundary) ||
                          (!sweep.rule_numbers &&
                           !std::ranges::all_of(
                               sweep.rules,
                               [&](const Rule& rule) {
                                   return can_go_together({rule, Topology::around(row.size, sweep.boundary)});
                               })),
            .copies = (sweep.until_stable ? 8 : 2) + static_cast<int>(sweep.columns.size())};
}

/// For the runs of one size.
struct Sweeper {
    const Sweep& sweep;
    const std::function<bool()>& cancelled;
    const std::vector<std::uint64_t>& samples;
    const Division division;
    const std::uint64_t last = goal_of(sweep).generation;
    const bool wants_activity = has_column(sweep, "activity") && last >= 2;
    const bool wants_damage = has_column(sweep, "damage");

    std::uint64_t run(std::uint64_t done, std::uint64_t end, const SweepHooks& hooks) const;
    std::uint64_t run_batch(std::uint64_t first, std::uint64_t count, Rows& rows) const;
    Board soup_for(const SweepRow& row) const;
    Setup setup_for(const SweepRow& row) const;
    bool start_together(Rows& rows, std::span<Board> boards, std::span<Board> twins,
                        std::vector<Board>& earlier) const;
    bool finish(SweepRow& row, RunBoards boards) const;
    bool bring_to(std::uint64_t generation, Board& board, std::uint64_t from, const SweepRow& row) const;
    bool record(SweepRow& row, const Board& board, const Totals& totals, RunBoards& others) const;
};

std::uint64_t Sweeper::run(std::uint64_t done, std::uint64_t end, const SweepHooks& hooks) const {
    const std::uint64_t most_rows = tuning::waiting_samples_a_thread / (samples.size() + 1) + 1;
    const std::uint64_t length = std::min(division.batch_length, most_rows);
    const std::uint64_t runs_a_rule = sweep.runs_a_rule();
    const std::uint64_t batches =
        division.side_by_side ? tuning::even_batches_a_thread : tuning::batches_a_thread;
    return run_batches<Rows>(
        done, end, division.at_once,
        {.most_waiting = std::min(batches, most_rows / length) * division.at_once,
         .length =
             [&](std::uint64_t run) {
                 return division.mixes_rules ? length : std::min(length, runs_a_rule - run % runs_a_rule);
             },
         .run = [&](std::uint64_t run, std::uint64_t count,
                    Rows& rows) { return run_batch(run, count, rows); },
         .deliver = [&](const Rows& rows, std::uint64_t) { hooks.rows ? hooks.rows(rows) : void(); },
         .cancelled = cancelled});
}

Board Sweeper::soup_for(const SweepRow& row) const {
    Board board = empty_board(division.setup.model.topology);
    seed_soup(tiles_of(board), row.size, row.soup, division.setup.options.threads);
    return board;
}

Setup Sweeper::setup_for(const SweepRow& row) const {
    Setup setup = division.setup;
    setup.model.rule = row.rule;
    setup.model.randomness = randomness_of(sweep, row);
    return setup;
}

std::uint64_t Sweeper::run_batch(std::uint64_t first, std::uint64_t count, Rows& rows) const {
    std::vector<Board> boards, twins, earlier;
    rows.reserve(count);
    for (std::uint64_t run = first; run < first + count; ++run) {
        const SweepRow& row = rows.emplace_back(row_for(sweep, run));
        const bool has_same_soup = run > first && row.soup == rows[run - first - 1].soup;
        boards.push_back(has_same_soup ? boards.back() : soup_for(row));
        if (!wants_damage) continue;
        Board& twin = twins.emplace_back(boards.back());
        const Rect soup = topology_of(twin).to_user(topology_of(twin).centre(row.size));
        const Point middle{soup.x + soup.width / 2, soup.y + soup.height / 2};
        twin.set(middle.x, middle.y, !twin.get(middle.x, middle.y));
    }
    const auto own = [](std::vector<Board>& all, std::size_t i) {
        return all.empty() ? std::nullopt : std::optional(std::move(all[i]));
    };
    std::size_t done = 0;
    if (start_together(rows, boards, twins, earlier)) {
        while (done < count &&
               finish(rows[done], {std::move(boards[done]), own(twins, done), own(earlier, done)}))
            ++done;
    }
    rows.resize(done);
    return done;
}

/// Takes the boards through their head start. False if it was cancelled, as for the following.
bool Sweeper::start_together(Rows& rows, std::span<Board> boards, std::span<Board> twins,
                             std::vector<Board>& earlier) const {
    std::vector<Rule> rules;
    for (const SweepRow& row : rows) rules.push_back(row.rule);
    const Progress goes_on = [&](std::uint64_t) { return !cancelled(); };
    if (wants_damage && !Together(division, twins, rules).advance(division.head_start, goes_on)) return false;

    Together together(division, boards, rules);
    auto sample = samples.begin();
    for (std::uint64_t generation = 0;;) {
        if (sample != samples.end() && *sample == generation) {
            for (std::size_t i = 0; i < rows.size(); ++i)
                rows[i].populations.push_back(
                    measure(tiles_of(boards[i]), division.setup.options.threads).population);
            ++sample;
        }
        if (wants_activity && !sweep.until_stable && generation == last - 2)
            earlier.assign(boards.begin(), boards.end());
        if (generation == division.head_start) return true;
        std::uint64_t stop =
            sample == samples.end() ? division.head_start : std::min(*sample, division.head_start);
        if (wants_activity && generation < last - 2) stop = std::min(stop, last - 2);
        if (!together.advance(stop - std::exchange(generation, stop), goes_on)) return false;
    }
}

/// Takes a board from its head start to its goal, and fills in its row.
bool Sweeper::finish(SweepRow& row, RunBoards boards) const {
    row.generation = division.head_start;
    if (row.generation == last)
        return record(row, boards.board, measure(tiles_of(boards.board), division.setup.options.threads),
                      boards);
    // A search can seed its first board again, rather than hold a copy.
    const Origin origin = row.generation > 0 ? Origin{.generation = row.generation}
                                             : Origin{row.soup, row.size.width, row.size.height};
    Simulation simulation = make_simulation(std::move(boards.board), origin, setup_for(row));
    RunHooks hooks{.cancelled = cancelled, .patience = tuning::prompt_patience};
    if (sweep.sampling) {
        hooks.sampling = *sweep.sampling;
        hooks.samples = [&](std::span<const Sample> taken) {
            for (const Sample& sample : taken)
                row.populations.push_back(sample.population == UINT64_MAX ? simulation.population()
                                                                          : sample.population);
        };
    }
    if (wants_activity && !sweep.until_stable && !boards.earlier && last - 2 >= row.generation) {
        if (simulation.run({last - 2}, hooks).cancelled) return false;
        boards.earlier = simulation.board();
    }
    const RunResult result = simulation.run(goal_of(sweep), hooks);
    if (result.cancelled) return false;
    row.generation = simulation.generation();
    row.cycle = result.cycle;
    if (boards.twin && !bring_to(row.generation, *boards.twin, division.head_start, row)) return false;
    // Nobody knew where the search would end.
    if (wants_activity && sweep.until_stable && row.generation >= 2 &&
        !bring_to(row.generation - 2, boards.earlier.emplace(soup_for(row)), 0, row))
        return false;
    return record(row, simulation.board(), {simulation.population(), simulation.digest()}, boards);
}

bool Sweeper::bring_to(std::uint64_t generation, Board& board, std::uint64_t from,
                       const SweepRow& row) const {
    Simulation simulation = make_simulation(std::move(board), Origin{.generation = from}, setup_for(row));
    if (simulation.run({generation}, {.cancelled = cancelled, .patience = tuning::prompt_patience}).cancelled)
        return false;
    board = SimulationAccess::state(simulation).universe.take_board();
    return true;
}

bool Sweeper::record(SweepRow& row, const Board& board, const Totals& totals, RunBoards& others) const {
    row.population = totals.population;
    row.digest = totals.digest;
    if (row.populations.size() < samples.size()) row.populations.push_back(row.population);
    if (others.earlier) row.activity = count_differences(tiles_of(board), tiles_of(*others.earlier));
    if (others.twin) row.damage = count_differences(tiles_of(board), tiles_of(*others.twin));
    try {
        if (sweep.census)
            row.census = count_objects(board, row.rule, kernel_for(setup_for(row)),
                                       division.setup.options.threads, cancelled);
    } catch (const CancelledError&) {
        return false;
    }
    return true;
}

}  // namespace

std::uint64_t do_runs(const Sweep& sweep, const SweepHooks& hooks, std::uint64_t first) {
    const LastingCancel cancel(hooks.cancelled);
    const std::vector<std::uint64_t> samples = sampled_generations(sweep);
    const std::uint64_t runs_a_size = sweep.runs() / sweep.sizes.size();
    while (first < sweep.runs() && !cancel.is_asked()) {
        const std::uint64_t end = (first / runs_a_size + 1) * runs_a_size;
        first = Sweeper{sweep, cancel.is_asked, samples, Division(work_of(sweep, first, end))}.run(first, end,
                                                                                                   hooks);
    }
    return first;
}

}  // namespace life_hpc::detail
