// Stepping with chance against NaiveChance, in seeded property tests.

#include "engine/backends/tiles/chance/chance_stepper.hpp"
#include "engine/base/format.hpp"
#include "engine/run/run_state.hpp"
#include "tests/engine/emulated_avx512.hpp"
#include "tests/support/choices.hpp"
#include "tests/support/naive_chance.hpp"
#include "tests/support/random_rules.hpp"
#include "tests/support/runs.hpp"
#include "tests/support/seeds.hpp"

namespace life_hpc::test {
namespace {

class WithChance : public testing::TestWithParam<const kernels::Kernel*>, protected Choices {
protected:
    WithChance() : Choices(30) {}

    bool is_slow() const { return GetParam()->name == "reference" || GetParam() == &emulated_avx512_kernel; }

    /// With and without digits, and with no strays, a few, and more than a block of words holds.
    double any_probability() {
        return one_of(
            {0.0, 1.0, 0.5, 0.906, 1e-4, 0.009, 0.9999, static_cast<double>(random_() % 1000) / 999});
    }
    Randomness any_randomness(const Rule& rule) {
        Randomness randomness{.seed = random_()};
        while (randomness.is_none()) {
            if (between(0, 1) == 0) randomness.synchrony = any_probability();
            if (between(0, 2) == 0) randomness.noise = any_probability();
            for (auto cases = rule.is_life_like() ? one_of({0, 0, 1, 5}) : 0; cases > 0; --cases)
                (between(0, 1) == 0 ? randomness.chance.birth : randomness.chance.survival)[between(0, 8)] =
                    any_probability();
        }
        return randomness;
    }
    Rule any_rule() { return between(0, 1) == 0 ? Rule() : random_rule(rule_kinds[between(0, 5)], random_); }

    Simulation start(const Board& board, const Rule& rule, const Randomness& randomness,
                     std::uint64_t generation = 0) {
        const detail::WindowTactics tactics{one_of({0, 1, 2, 3}), true};
        const Options options{.threads = one_of({1, 2, 5}), .tracking = between(0, 5) != 0};
        const detail::Setup setup{{rule, detail::topology_of(board), randomness}, options};
        return detail::make_simulation(
            board, detail::Origin{.generation = generation}, setup,
            [kernel = GetParam(), tactics](detail::TileMap& map, const detail::Setup& asked) {
                return std::make_unique<detail::ChanceStepper>(map, asked, *kernel, tactics);
            });
    }

    /// Advances by each count in turn, now and then counting or editing a cell, and compares after each.
    void check(const Board& board, const Rule& rule, const Randomness& randomness,
               const std::vector<std::int64_t>& calls) {
        const auto first = one_of<std::uint64_t>({0, 0, 77, std::uint64_t{1} << 40});
        SCOPED_TRACE(fmt::format("{}x{} {}, {}, synchrony {}, chance {}, noise {}", board.width(),
                                 board.height(), to_string(board.boundary()), rule.to_string(),
                                 randomness.synchrony, randomness.chance.to_string(), randomness.noise));
        Simulation simulation = start(board, rule, randomness, first);
        NaiveChance naive(board, rule, randomness, first);
        for (const std::int64_t generations : calls) {
            check_call(simulation, naive, generations);
            ASSERT_TRUE(same_cells(simulation.board(), naive.life().board()))
                << simulation.generation() - first;
            if (between(0, 2) != 0) continue;
            const Point cell{between(0, board.width() - 1), between(0, board.height() - 1)};
            naive.life().set(cell.x, cell.y, !naive.life().get(cell.x, cell.y));
            simulation.set(cell.x, cell.y, naive.life().get(cell.x, cell.y));
        }
    }

    void check_call(Simulation& simulation, NaiveChance& naive, std::int64_t generations) {
        const std::uint64_t first = simulation.generation();
        const std::int64_t measures = between(0, 2);
        detail::SampleLog log{.sampling = {one_of<std::uint64_t>({1, 7, 100}), false, first},
                              .counts_turnover = measures == 2};
        detail::SimulationAccess::state(simulation).advance(generations, measures == 0 ? nullptr : &log);
        NaiveActivity counts(naive.life());
        std::size_t sample = 0;
        for (std::int64_t done = 1; done <= generations; ++done) {
            naive.advance(1);
            if (measures == 2) counts.add(naive.life());
            if (measures == 0 || done % log.sampling.every != 0) continue;
            ASSERT_EQ(log.samples.at(sample++), (Sample{first + done, naive.life().population()}));
            if (measures == 1) continue;
            const Activity& found = log.activity.at(sample - 1);
            ASSERT_EQ(std::pair(found.births, found.deaths),
                      std::pair(counts.counts().births, counts.counts().deaths));
            ASSERT_TRUE(done == 1 || found.activity == counts.counts().activity) << done;
        }
        EXPECT_EQ(log.samples.size(), sample);
    }
};

TEST_P(WithChance, SmallBoardsOfAnyModel) {
    for (int round = 0; round < (is_slow() ? 25 : 120); ++round) {
        const auto side = [&] { return one_of({between(1, 4), between(62, 66), between(1, 130)}); };
        const Rule rule = any_rule();
        check(Board::random(side(), side(), any_boundary(), {0.4, random_()}), rule, any_randomness(rule),
              {1, between(1, 9), is_slow() ? 2 : between(55, 70)});
    }
}

TEST_P(WithChance, WindowsDrawAlikeInTheirMargins) {
    for (int round = 0; round < (is_slow() ? 1 : 10); ++round) {
        const auto side = [&] {
            return 64 * between(3, is_slow() ? 3 : 5) + one_of({0, 1, 2, 30, 59, 61, 63});
        };
        const Rule rule = any_rule();
        check(Board::random(side(), side(), any_boundary(), {0.4, random_()}), rule, any_randomness(rule),
              {is_slow() ? 12 : 60, between(1, is_slow() ? 3 : 64)});
    }
}

/// Under these rules a change travels as fast as it can.
TEST_P(WithChance, MarginsAreWideEnough) {
    if (is_slow()) GTEST_SKIP() << "the margins are the same for every kernel";
    for (const int rest : {1, 59, 60, 61}) {
        const Board board = Board::random(320 + rest, 256 + rest, Boundary::torus, {0.4, random_()});
        check(board, Rule::parse("B1357/S1357"), {.noise = 1e-5, .seed = random_()}, {60, 60});
    }
}

TEST_P(WithChance, ActivityWakesTheStillLifesThatItReaches) {
    for (int round = 0; round < (is_slow() ? 1 : 6); ++round) {
        Board board(is_slow() ? 200 : between(320, 400), is_slow() ? 140 : between(320, 400), any_boundary());
        for (int block = 0; block < 150; ++block)
            draw(board, 5 * between(0, board.width() / 5 - 1), 5 * between(0, board.height() / 5 - 1),
                 {"OO", "OO"});
        const Rect patch{one_of<std::int64_t>({0, 50, board.width() - 14}),
                         one_of<std::int64_t>({0, 114, board.height() - 14}), 14, 14};
        for (const Point cell : Board::random(14, 14, Boundary::dead, {0.4, random_()}).live_cells())
            board.set(patch.x + cell.x, patch.y + cell.y);
        Randomness randomness{.synchrony = one_of({0.03, 0.5, 0.7, 0.906}), .seed = random_()};
        if (round % 3 == 2) randomness.chance.birth[6] = 0.5;
        check(board, one_of({Rule(), Rule::parse("B34/S23")}), randomness,
              {is_slow() ? 20 : 130, 7, is_slow() ? 1 : 150});
    }
}

TEST_P(WithChance, GrowthWakesTheTilesAcrossEachEdge) {
    for (int round = 0; round < (is_slow() ? 1 : 16); ++round) {
        Board board(one_of({192, 200}), one_of({192, 200}));
        const std::array<Point, 4> places{
            {{5, 96}, {96, 5}, {board.width() - 6, 96}, {96, board.height() - 6}}};
        board.set(places[round % 4].x, places[round % 4].y);
        check(board, Rule::parse("B123/S012345678"), {.synchrony = 0.8, .seed = random_()}, {12});
    }
}

TEST_P(WithChance, AFewCellsOnAHugeBoardDrawByTheirPlace) {
    Board board(Board::max_side, Board::max_side);
    const Rect window{Board::max_side - 1000, (std::int64_t{1} << 30) - 70, 140, 140};
    draw(board, window.x + 70, window.y + 68, {".OO", "OO.", ".O."});
    const Randomness randomness{.synchrony = 0.9, .seed = random_()};
    Simulation simulation = start(board, {}, randomness);
    NaiveChance naive(board, {}, randomness, 0, window);
    simulation.advance(65);
    naive.advance(65);
    EXPECT_TRUE(same_cells(simulation.board(), naive.life().board()));
}

TEST_P(WithChance, UntilStableEndsAStepAfterTheBoardHasFrozen) {
    for (int round = 0; round < (is_slow() ? 3 : 30); ++round) {
        const Board board = Board::random(between(5, 80), between(5, 20), any_boundary(), {0.4, random_()});
        const Randomness randomness{.synchrony = 0.96, .seed = random_()};
        NaiveChance naive(board, {}, randomness);
        NaiveActivity counts(naive.life());
        std::uint64_t frozen_at = 0;
        for (bool was_frozen = false; !was_frozen; frozen_at += was_frozen ? 0 : 1) {
            was_frozen = naive.is_frozen();
            naive.advance(1);
            counts.add(naive.life());
        }
        Simulation simulation = start(board, {}, randomness);
        RunHooks hooks{.sampling = {50}};
        if (round % 2 == 0) hooks.activity = [](auto) {};
        EXPECT_FALSE(simulation.run({round % 3 == 0 ? frozen_at : frozen_at / 2, true}, hooks).cycle);
        EXPECT_EQ(simulation.run({.until_stable = true}, hooks).cycle, (Cycle{frozen_at, 1}));
        EXPECT_EQ(simulation.generation(), frozen_at + 1);
        EXPECT_TRUE(same_cells(simulation.board(), naive.life().board()));
        EXPECT_TRUE(!hooks.activity || simulation.activity() == counts.counts());
    }
}

INSTANTIATE_TEST_SUITE_P(Kernels, WithChance, testing::ValuesIn(kernels_to_test()),
                         [](const auto& test) { return std::string(test.param->name); });

TEST(Freezing, ABoardThatOnlyHappensToStayIsNotStable) {
    Board board(9, 9);
    draw(board, 3, 3, {"OOO"});
    Simulation simulation(board, {}, {}, 0, {.synchrony = 1e-9});
    EXPECT_FALSE(until_stable(simulation, 500));
    EXPECT_EQ(simulation.board(), board);
    EXPECT_EQ(until_stable(Simulation(board, {}, {}, 0, {.synchrony = 0})), (Cycle{0, 1}));
}

TEST(Freezing, StillLifesSleepAndAFrozenBoardCostsNothing) {
    Board board(4096, 4096);
    for (int i = 0; i < 64 * 64; ++i) draw(board, i % 64 * 64 + 9, i / 64 * 64 + 9, {"OO", "OO"});
    const Board blocks = board;
    draw(board, 2000, 2000, {"OOO"});
    Simulation restless(board, {}, {}, 0, {.synchrony = 1e-9});
    restless.advance(200);
    EXPECT_EQ(restless.awake_share(), 9.0 / 4096);
    Simulation frozen(blocks, {}, {}, 0, {.synchrony = 0.5});
    const std::uint64_t far = 1'000'000'000'000'000;
    EXPECT_EQ(frozen.advance_sampling(far, {far / 2}), (std::vector<Sample>{{far / 2, 16384}, {far, 16384}}));
    EXPECT_EQ(frozen.awake_share(), 0);
}

TEST(Freezing, IsRefusedUnderNoiseAndChance) {
    EXPECT_THROW(until_stable(Simulation(Board(9, 9), {}, {}, 0, {.noise = 1e-9})), InputError);
    EXPECT_THROW(until_stable(Simulation(Board(9, 9), {}, {}, 0, {.chance = Chance::parse("B3=0.5")})),
                 InputError);
}

}  // namespace
}  // namespace life_hpc::test
