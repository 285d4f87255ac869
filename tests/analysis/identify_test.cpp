#include <algorithm>
#include <random>
#include <set>
#include "engine/base/format.hpp"
#include "life_hpc/search.hpp"
#include "tests/analysis/specimens.hpp"
#include "tests/support/seeds.hpp"

namespace life_hpc::test {
namespace {

using Kind = Identity::Kind;

TEST(Identify, KnownLifespansAreExact) {
    for (const auto& [rle, lifespan, population] : {std::tuple("6bo$2o$bo3b3o!", 130, 0),
                                                    {"b2o$2o$bo!", 1103, 116},
                                                    {"bo$3bo$2o2b3o!", 5206, 633},
                                                    {"o3b3o$3o2bo$bo!", 17'331, 1744},
                                                    {"2o$o!", 1, 4},
                                                    {"o!", 1, 0},
                                                    {"!", 0, 0}}) {
        const Identity identity = identify(pattern(fmt::format("x = 0, y = 0\n{}", rle)));
        EXPECT_EQ(identity.kind, population == 0 ? Kind::dies : Kind::settles) << rle;
        EXPECT_EQ(identity.lifespan, lifespan);
        EXPECT_EQ(identity.final_population, population);
    }
    EXPECT_EQ(counts_of(identify(with(r_pentomino)).census), r_pentomino_ash);
    EXPECT_EQ(identify(with(r_pentomino), Rule(), 1102).kind, Kind::unknown);
    EXPECT_EQ(identify(with(r_pentomino), Rule(), 1103).lifespan, 1103);
}

TEST(Identify, WhatRepeatsAsAWholeHasOneCode) {
    for (const auto& [apgcode, kind, period, speed] :
         {std::tuple("xs8_rr", Kind::still_life, 1, ""),
          {pulsar_code, Kind::oscillator, 3, ""},
          {"xp30_w33z8kqrqk8zzzw33", Kind::oscillator, 30, ""},
          {"xq4_153", Kind::spaceship, 4, "c/4 diagonal"},
          {"xq4_6frc", Kind::spaceship, 4, "c/2 orthogonal"},
          {"xq7_3nw17862z6952", Kind::spaceship, 7, "c/7 orthogonal"}}) {
        Simulation simulation(pattern(apgcode));
        simulation.advance(5);
        const Identity identity = identify(simulation.board());
        EXPECT_EQ(std::tuple(identity.apgcode, identity.kind, identity.period, identity.speed()),
                  std::tuple(apgcode, kind, period, speed));
    }
    EXPECT_EQ(identify(with(glider)).shift, (Point{1, 1}));
    EXPECT_EQ((Identity{.period = 5, .shift = {0, -2}}.speed()), "2c/5 orthogonal");
    EXPECT_EQ((Identity{.period = 6, .shift = {1, -2}}.speed()), "(2,1)c/6 oblique");
    EXPECT_EQ(identify(pattern("o$bo$bo$o!"), Rule::parse("B2/S")).speed(), "c orthogonal");

    Simulation far(with(glider));
    far.advance(1'000'000'000'000'000);
    EXPECT_EQ(identify(far.board()).name, "glider");

    Board apart = with(block);
    draw(apart, 100, 0, block);
    EXPECT_EQ(identify(apart).apgcode, "xs8_33yzyzyg33");
    draw(apart, 1'000'000, 1'000'000, pentadecathlon);
    draw(apart, 0, 100, blinker);
    EXPECT_EQ(identify(apart).apgcode, "ov_p30");
}

TEST(Identify, AHexagonalObjectHasOneCodeInAllTwelveOrientations) {
    const Rule rule = Rule::parse("B2/S34H");
    EXPECT_EQ(identify(pattern("xp2_12"), rule).apgcode, "xp2_3");
    // Whatever stands still, so that the shape may lack all symmetry.
    const Rule still = Rule::parse("B/S01234H");
    std::vector<Point> cells{{0, 0}, {1, 0}, {2, 0}, {3, 0}, {3, 1}, {1, -1}};
    std::set<std::string> codes;
    for (int turn = 0; turn < 12; ++turn) {
        Board board = Board::open_plane();
        for (Point& cell : cells) {
            cell = turn == 6 ? Point{cell.y, cell.x} : Point{cell.x - cell.y, cell.x};
            board.set(cell.x, cell.y);
        }
        codes.insert(identify(board, still).apgcode);
    }
    ASSERT_EQ(codes.size(), 1);
    EXPECT_EQ(identify(pattern(*codes.begin()), still).apgcode, *codes.begin());
}

TEST(Identify, ACodeIsSpeltOutAsFarAsInLifelib) {
    const auto code_of_blocks = [](std::int64_t step, std::int64_t count) {
        Board board = Board::open_plane();
        for (std::int64_t i = 0; i < count; ++i) draw(board, i * step, count == 2 ? i * step : 0, block);
        return identify(board).apgcode;
    };
    EXPECT_TRUE(code_of_blocks(196, 2).starts_with("xs8_"));
    EXPECT_EQ(code_of_blocks(197, 2), "ov_s8");
    EXPECT_EQ(code_of_blocks(4, 534).size(), std::string("xs2136_").size() + 1280);
    EXPECT_EQ(code_of_blocks(4, 535), "ov_s2140");
}

TEST(Identify, FindsTheOneCollisionAmongManyShips) {
    std::mt19937_64 random(seed_or(3));
    Board fleet = Board::open_plane();
    for (int i = 0; i < 300; ++i) draw(fleet, 40 * i, 0, glider);
    EXPECT_EQ(identify(fleet, Rule(), 10).kind, Kind::spaceship);
    for (int round = 0; round < 12; ++round) {
        const auto lane = static_cast<std::int64_t>(random() % 300 * 40);
        const auto far = static_cast<std::int64_t>(1000 + random() % 1'000'000);
        for (const int miss : {0, 20}) {
            Board board = fleet;
            draw(board, lane + far + miss, far, block);
            EXPECT_EQ(identify(board, Rule(), 10).kind, miss == 0 ? Kind::unknown : Kind::settles)
                << lane << " " << far;
        }
    }
}

TEST(Identify, AGliderBetweenTwoReflectorsIsOneOscillator) {
    const Identity identity =
        identify(pattern("2bo4bo$2ob4ob2o$2bo4bo$16bo$17b2o8bo4bo$16b2o7b2ob4ob2o$27bo4bo!"));
    EXPECT_EQ(identity.kind, Kind::oscillator);
    EXPECT_EQ(identity.period, 60);
}

TEST(Identify, ShipsThatAreStillToCollideAreNotSettled) {
    const auto aimed_at = [](std::int64_t distance, std::int64_t aside) {
        Board board = with(glider);
        draw(board, distance + aside, distance, block);
        return board;
    };
    for (std::int64_t aside = -9; aside <= 9; ++aside) {
        const Rect window{-20, -20, 100, 100};
        NaiveLife both(aimed_at(20, aside), Rule(), window);
        both.advance(160);
        Board untouched = Board::open_plane();
        draw(untouched, 40, 40, glider);
        draw(untouched, 20 + aside, 20, block);
        const Identity near = identify(aimed_at(20, aside));
        const Identity far = identify(aimed_at(5020, aside));
        const bool misses = both.board() == untouched;
        EXPECT_EQ(near.lifespan == 0, misses) << aside;
        EXPECT_EQ(far.lifespan, misses ? 0 : near.lifespan + 20'000);
        EXPECT_EQ(identify(aimed_at(100'000'000, aside), Rule(), 1000).kind,
                  misses ? Kind::settles : Kind::unknown);
    }
}

TEST(Identify, FromItsLifespanOnASoupIsSteadyAndNoSooner) {
    for (int number = 0; number < 40; ++number) {
        const Identity identity = identify(search_soup("steady", number));
        ASSERT_TRUE(identity.ends());
        Simulation simulation(search_soup("steady", number));
        simulation.advance(identity.lifespan - 1);
        EXPECT_EQ(identify(simulation.board()).lifespan, 1);
        const std::vector<Sample> samples = simulation.advance_sampling(2000);
        EXPECT_EQ(samples[0].population, identity.final_population);
        for (std::size_t i = 60; i < samples.size(); ++i)
            ASSERT_EQ(samples[i].population, samples[i - 60].population);
        EXPECT_EQ(counts_of(take_census(simulation.board())), counts_of(identity.census));
    }
}

TEST(Identify, HeatVolatilityAndPopulationAreThoseOfTheCells) {
    for (const auto& [apgcode, mod] : {std::pair("xs4_33", 1),
                                       {"xp2_7", 1},
                                       {"xp2_318c", 2},
                                       {pulsar_code, 3},
                                       {"xp14_j9d0d9j", 7},
                                       {"xp4_37bkic", 2},
                                       {"xq4_153", 2},
                                       {"xq4_6frc", 2},
                                       {"xq7_3nw17862z6952", 7}}) {
        SCOPED_TRACE(apgcode);
        const Identity identity = identify(pattern(apgcode));
        NaiveLife life(pattern(apgcode), Rule(), {-20, -20, 40, 40});
        std::map<std::pair<std::int64_t, std::int64_t>, std::uint64_t> times_alive;
        std::set<std::uint64_t> populations;
        std::uint64_t flips = 0;
        for (std::uint64_t generation = 0; generation < identity.period; ++generation) {
            const NaiveLife before = life;
            life.advance(1);
            flips += life.gains_on(before) + before.gains_on(life);
            populations.insert(life.population());
            for (const auto [x, y] : life.board().live_cells()) ++times_alive[{x, y}];
        }
        const auto rotor = std::ranges::count_if(times_alive, [&](const auto& cell) {
            return identity.kind == Kind::spaceship || cell.second < identity.period;
        });
        ASSERT_TRUE(identity.phases);
        EXPECT_EQ(identity.mod, mod);
        EXPECT_DOUBLE_EQ(identity.phases->heat,
                         static_cast<double>(flips) / static_cast<double>(identity.period));
        EXPECT_DOUBLE_EQ(identity.phases->volatility,
                         static_cast<double>(rotor) / static_cast<double>(times_alive.size()));
        EXPECT_EQ(identity.phases->min_population, *populations.begin());
        EXPECT_EQ(identity.phases->max_population, *populations.rbegin());
    }
}

/// A glider between two pentadecathlons, with a period of 60 + 120 * `length`.
Board long_shuttle(std::int64_t length) {
    Board board = pattern("#CXRLE Pos=0,0\nx = 0, y = 0\n2bo4bo$2ob4ob2o$2bo4bo$16bo$17b2o$16b2o!");
    draw(board, 25 + 15 * length, 4 + 15 * length, pentadecathlon);
    return board;
}

TEST(Identify, ALongPeriodIsFoundJustWhenTheCapAllows) {
    Board board = long_shuttle(1000);
    // So many cells that not every generation is counted.
    for (int i = 0; i < 10'000; ++i) draw(board, -100 - i % 100 * 5, i / 100 * 5, block);
    EXPECT_EQ(identify(board, Rule(), 120'060).apgcode, "ov_p120060");
    EXPECT_EQ(identify(board, Rule(), 120'059).kind, Kind::unknown);
}

TEST(Identify, AFlightOfAHundredMillionGenerationsIsLeapt) {
    const auto lifespan_from = [](std::int64_t distance) {
        Board board = with(glider);
        draw(board, distance, distance, block);
        return identify(board, Rule(), 1'000'000'000).lifespan;
    };
    EXPECT_EQ(lifespan_from(25'000'020), lifespan_from(20) + 100'000'000);
}

TEST(Identify, WhatBecomesOneLargeOscillatorHasSettled) {
    Board board = long_shuttle(30);
    draw(board, -50, 0, {"OO", "O"});
    EXPECT_EQ(identify(board).lifespan, 1);
    EXPECT_EQ(counts_of(identify(board).census), (Counts{{"ov_p3660", 1}}));

    // It sends out gliders, and leaves ash that counts as part of the whole.
    add(board, with(r_pentomino), {-2000, 500});
    const Identity identity = identify(board);
    EXPECT_EQ(identity.lifespan, 1103);
    EXPECT_EQ(identity.final_population, after(board, Rule(), 1103).population());
    EXPECT_EQ(counts_of(identity.census), (Counts{{"xq4_153", 6}, {"ov_p3660", 1}}));

    draw(board, -1'000'000, -1'000'000, glider);  // which is bound for it
    EXPECT_EQ(identify(board, Rule(), 30'000).kind, Kind::unknown);
}

TEST(Identify, CanBeCancelledAndNeedsThePlane) {
    EXPECT_THROW(identify(with(r_pentomino), Rule(), 3000, {},
                          [](std::uint64_t generation) { return generation > 100; }),
                 CancelledError);
    EXPECT_THROW(identify(Board(8, 8)), InputError);
}

}  // namespace
}  // namespace life_hpc::test
