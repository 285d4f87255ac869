// Jobs and sweeps through the installed headers. tests/cli/ has their files' corners, kills and signals.

#include "life_hpc/job.hpp"

#include <algorithm>
#include <atomic>
#include <sstream>

#include "engine/base/leader_part.hpp"
#include "life_hpc/checkpoint.hpp"
#include "life_hpc/sweep.hpp"
#include "tests/support/files.hpp"
#include "tests/support/gif_player.hpp"
#include "tests/support/naive_life.hpp"
#include "tests/support/runs.hpp"

namespace life_hpc::test {
namespace {

TEST(Jobs, OneThatIsCancelledAndResumedEndsAsAnUnbrokenOne) {
    const TempDir folder;
    JobPlan plan{.source = {.placement = {.size = Size{60, 50}}},
                 .generations = 400,
                 .outputs = {folder / "whole.rle"},
                 .stats = folder / "whole.csv"};
    Job whole(plan);
    whole.run();
    EXPECT_THROW(whole.finish([] { return true; }), CancelledError);
    whole.finish();
    EXPECT_THROW(whole.run(), InputError);

    plan.outputs = {folder / "parts.rle"};
    plan.stats = folder / "parts.csv";
    plan.checkpoint = folder / "run.h5";
    plan.earlier_work = EarlierWork::resume;
    int starts = 0;
    for (bool done = false; !done; ++starts) {
        Job job(plan);
        EXPECT_THROW(Job{plan}, InputError) << "the files are taken";
        int slices = 0;
        done = !job.run({.cancelled = [&] { return slices++ == 1; },
                         .next_stop = [](std::uint64_t now) { return now + 150; }})
                    .cancelled;
        EXPECT_EQ(load_board(*plan.checkpoint).generation, job.simulation().generation());
        if (!done) continue;
        EXPECT_THROW(save_simulation(*plan.checkpoint, job.simulation()), InputError);
        job.finish();
        EXPECT_EQ(Job(plan).simulation().generation(), 400) << "the files are free";
    }
    EXPECT_GT(starts, 2);
    EXPECT_EQ(read_file(folder / "parts.rle"), read_file(folder / "whole.rle"));
    EXPECT_EQ(read_file(folder / "parts.csv"), read_file(folder / "whole.csv"));
}

TEST(Jobs, AHookThatThrowsInMidSearchCostsNoRow) {
    const TempDir folder;
    const auto rows_after_throwing_at = [&](int failing_call) {
        Job job({.source = {.placement = {.size = Size{64, 64}}},
                 .until_stable = true,
                 .stats = folder / "s.csv"});
        int calls = 0;
        const auto cancelled = [&] {
            return ++calls == failing_call ? throw std::logic_error("mine") : false;
        };
        if (failing_call > 0) {
            EXPECT_THROW(job.run({.cancelled = cancelled}), std::logic_error);
        }
        EXPECT_TRUE(job.run().cycle);
        job.finish();
        return read_file(folder / "s.csv");
    };
    const std::string whole = rows_after_throwing_at(0);
    for (int call = 1; call < 60; call += 4)
        EXPECT_TRUE(rows_after_throwing_at(call) == whole) << "call " << call;
}

TEST(Jobs, AnAnimationHasSome500FramesAndAnOutputIsJustTheBoard) {
    const TempDir folder;
    const Source glider{.input = "xq4_153", .placement = {.size = Size{9, 9}}};
    Job long_run(
        {.source = glider, .generations = 5000, .view = {.image_size = 9}, .animation = folder / "a.gif"});
    long_run.run({.progress = [&](const Simulation&) { EXPECT_THROW(long_run.finish(), InputError); }});
    long_run.finish();
    EXPECT_EQ(play_gif(folder / "a.gif").size(), 501);

    // With no search in the file, a job that wants statistics can replay the run.
    Job first({.source = glider, .generations = 10, .until_stable = true, .outputs = {folder / "a.h5"}});
    first.run();
    first.finish();
    Job again({.source = glider,
               .until_stable = true,
               .stats = folder / "s.csv",
               .checkpoint = folder / "a.h5",
               .earlier_work = EarlierWork::resume});
    EXPECT_EQ(again.run().cycle, (Cycle{0, 36}));
}

TEST(Jobs, RecordOnScheduleOnRequestAndAtTheEnd) {
    const TempDir folder;
    const std::string checkpoint = folder / "run.h5";
    std::ostringstream printed;
    Job job({.source = {.input = "xp2_7"},
             .generations = 25,
             .print = &printed,
             .view = {.image_size = 32},
             .animation = folder / "a.gif",
             .animate_every = 10,
             .checkpoint = checkpoint,
             .checkpoint_every = 8});
    std::vector<std::uint64_t> saved;
    const auto progress = [&](const Simulation& simulation) {
        if (simulation.generation() == 10) job.request_checkpoint();
        if (is_checkpoint(checkpoint)) saved.push_back(load_board(checkpoint).generation);
    };
    job.run({.progress = progress});
    job.finish();
    saved.erase(std::unique(saved.begin(), saved.end()), saved.end());
    EXPECT_EQ(saved, (std::vector<std::uint64_t>{8, 10, 16}));
    EXPECT_EQ(load_board(checkpoint).generation, 25);
    EXPECT_EQ(play_gif(folder / "a.gif").size(), 4);
    EXPECT_EQ(printed.str(), "OOO\n");
}

TEST(Jobs, ABadPlanOrACancelledFinishWritesNothing) {
    const TempDir folder;
    const Source glider{.input = "xq4_153"};
    EXPECT_THROW(Job({.source = glider, .earlier_work = EarlierWork::resume}), InputError);
    EXPECT_THROW(Job({.source = glider, .stats = folder / "s.csv", .stats_every = {0}}), InputError);
    EXPECT_THROW(Job({.source = glider, .animation = folder / "a.gif", .animate_every = 0}), InputError);
    EXPECT_THROW(Job({.source = glider, .outputs = {folder / "a.png"}, .view = {.image_size = 0}}),
                 InputError);
    EXPECT_THROW(Job({.source = glider, .view = {Rect{0, 0, 2, 2}}}), InputError);
    EXPECT_THROW(Job({.source = glider, .stats_every = {5}}), InputError);
    EXPECT_THROW(Job({.source = glider, .animate_every = 5}), InputError);
    EXPECT_THROW(Job({.source = glider, .checkpoint_every = 5}), InputError);
    EXPECT_THROW(Job({.source = glider, .checkpoint = folder / "c.h5", .checkpoint_seconds = -1}),
                 InputError);
    EXPECT_THROW(Job({.source = glider, .outputs = {folder / "a.rle"}}).finish([] { return true; }),
                 CancelledError);
    EXPECT_TRUE(folder.names().empty());
}

TEST(Jobs, ErrorsCarryTheirSettingsAndLeaveNamesAlone) {
    const TempDir folder;
    const std::string name = folder / "`gens` {} --size.csv";
    try {
        const Job job({.source = {.input = "xq4_153"}, .stats = name, .census = name});
        FAIL();
    } catch (const InputError& error) {
        const auto spell = [](const Setting& setting) {
            return fmt::format("<{}|{}>", setting.name, setting.value);
        };
        EXPECT_EQ(error.message().spelt(spell),
                  fmt::format("{0} is named for two outputs: <census|{0}> and <stats|{0}>", name));
        EXPECT_EQ(error.what(),
                  fmt::format("{0} is named for two outputs: `census={0}` and `stats={0}`", name));
    }
}

TEST(Jobs, ResumeWithoutTheirInput) {
    const TempDir folder;
    JobPlan plan{.source = {.input = "xs4_33", .placement = {.at = Point{3, 4}}},
                 .checkpoint = folder / "run.h5",
                 .earlier_work = EarlierWork::resume};
    Job(plan).run();
    plan.source.input.reset();
    EXPECT_EQ(Job(plan).simulation().board().live_box(), (Rect{3, 4, 2, 2}));
}

TEST(Jobs, AFileThatMissedAStepIsNeverFinished) {
    detail::LeaderPart file(detail::Communicator::alone());
    int steps = 0;
    EXPECT_THROW(file.together([] { throw std::bad_alloc(); }), ResourceError);
    EXPECT_THROW(file.together([&] { ++steps; }), ResourceError);
    EXPECT_THROW(file.conclude([&] { ++steps; }), ResourceError);
    EXPECT_EQ(steps, 0);
}

TEST(Stacks, EachBoardAdvancesAsByItselfAndAsItsCopy) {
    const Rule rule = Rule::parse("B34/S34");
    const Rect area{0, 0, 21, 9};
    constexpr std::size_t boards = 700;  // several batches
    constexpr std::size_t bytes = 21 * 9;
    std::vector<std::uint8_t> cells(boards * bytes);
    Board::random(21, 9 * boards).read_cells({0, 0, 21, 9 * boards}, cells);
    std::vector<std::uint8_t> expected = cells;
    for (std::size_t index = 0; index < boards; index += 99) {
        Simulation first(Board(21, 9), rule);
        first.write_cells(area, std::span(cells).subspan(index * bytes, bytes));
        first.run({5, true});
        Simulation copy = first.copy();
        first.advance(1);
        copy.advance(3007 - copy.generation());
        copy.read_cells(area, std::span(expected).subspan(index * bytes, bytes));
    }
    const Stack stack{cells, {21, 9}, Boundary::torus, rule};
    EXPECT_THROW(advance_stack(stack, 9, {}, [] { return true; }), CancelledError);
    EXPECT_THROW(advance_stack({cells, {22, 9}}, 9), InputError);
    std::atomic<double> done = 0;
    advance_stack(stack, 3007, {.threads = 3}, {}, [&](double share) { done += share; });
    EXPECT_NEAR(done, 1, 1e-9);
    for (std::size_t at = 0; at < cells.size(); at += 99 * bytes)
        EXPECT_TRUE(
            std::ranges::equal(std::span(cells).subspan(at, bytes), std::span(expected).subspan(at, bytes)))
            << at;
}

TEST(Stacks, WhatAHookThrowsEndsTheWork) {
    std::vector<std::uint8_t> cells(4 * 600 * 600, 1);
    std::atomic<int> calls = 0;
    const auto advanced = [&](double) { return ++calls == 1 ? throw CancelledError("mine") : void(); };
    EXPECT_THROW(advance_stack({cells, {600, 600}}, 10, {.threads = 2}, {}, advanced), CancelledError);
}

TEST(Sweeps, RowsAreThoseOfSingleRunsAndGoOnAfterACancel) {
    for (const bool until_stable : {false, true}) {
        const Sweep sweep{.sizes = {{20, 12}, {9, 9}},
                          .rules = {Rule(), Rule::parse("B36/S23")},
                          .densities = {0.3, 0.5},
                          .seeds = {{5, 2, 10}, {0, 0}, {99}},
                          .boundary = Boundary::dead,
                          .generations = 70,
                          .until_stable = until_stable,
                          .options = {.threads = 3}};
        std::vector<SweepRow> expected;
        for (int i = 0; i < 24; ++i) {
            const Size size = sweep.sizes[i / 12];
            const Soup soup{sweep.densities[i / 3 % 2], std::array{5U, 15U, 99U}[i % 3]};
            Simulation single(Board::random(size.width, size.height, Boundary::dead, soup),
                              sweep.rules[i / 6 % 2]);
            std::optional<Cycle> cycle;
            if (until_stable) cycle = single.run({70, true}).cycle;
            if (!until_stable) single.advance(70);
            expected.push_back({size, single.rule(), soup, single.generation(), single.board().population(),
                                single.board().digest(), cycle});
        }
        std::vector<SweepRow> rows;
        std::atomic<bool> stop = false;
        const auto take = [&](std::span<const SweepRow> some) {
            rows.insert(rows.end(), some.begin(), some.end());
            stop = true;
        };
        const std::uint64_t done = run_sweep(sweep, {take, [&] { return stop.load(); }});
        EXPECT_EQ(done, rows.size());
        EXPECT_LT(done, 24);
        EXPECT_EQ(run_sweep(sweep, {take}, done), 24);
        EXPECT_EQ(rows, expected);
    }
}

TEST(Sweeps, BadOnesAreRefusedBeforeAnyRun) {
    const std::vector<Size> sizes{{8, 8}};
    for (const Sweep& sweep :
         {Sweep{}, Sweep{.sizes = sizes, .seeds = {{1, 3, 0}}},
          Sweep{.sizes = sizes, .seeds = {{UINT64_MAX, 2}}}, Sweep{.sizes = {{8, 8}, {0, 8}}},
          Sweep{.sizes = sizes, .densities = {0.5, -1}},
          Sweep{.sizes = sizes, .seeds = {{1, UINT64_MAX}, {1, 2}}},
          Sweep{.sizes = sizes, .rules = {Rule(), Rule::parse("/0/3")}, .boundary = Boundary::open},
          Sweep{.sizes = sizes, .options = {.kernel = "abacus"}}}) {
        EXPECT_THROW(run_sweep(sweep, {[](std::span<const SweepRow>) { FAIL(); }}), InputError);
    }
    EXPECT_THROW(run_sweep({sizes}, {}, 2), InputError);
}

}  // namespace
}  // namespace life_hpc::test
