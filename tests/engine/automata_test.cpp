// More states, a longer range and every grid against NaiveAutomaton, in seeded property tests.
#include "engine/backends/hashlife/hashlife.hpp"
#include "engine/base/format.hpp"
#include "tests/engine/emulated_avx512.hpp"
#include "tests/engine/stepper_under_test.hpp"
#include "tests/support/choices.hpp"
#include "tests/support/naive_automaton.hpp"
#include "tests/support/naive_life.hpp"
#include "tests/support/objects.hpp"
#include "tests/support/random_rules.hpp"

namespace life_hpc::test {
namespace {

using Calls = std::vector<std::uint64_t>;

class Automata : public testing::TestWithParam<const kernels::Kernel*>, protected Choices {
protected:
    Automata() : Choices(31) {}

    bool is_slow() const { return GetParam()->name == "reference" || GetParam() == &emulated_avx512_kernel; }
    /// The slow kernels take every fourth, and different ones for each seed.
    bool skips_round() { return is_slow() && between(0, 3) != 0; }

    std::vector<Boundary> finite_grids() {
        using enum Boundary;
        return {torus,
                dead,
                klein_x,
                klein_y,
                klein_x_shifted,
                klein_y_shifted,
                cross_surface,
                sphere,
                shifted_torus({between(-200, 200) | 1, 0}),
                shifted_torus({0, between(-200, 200) | 1})};
    }
    static constexpr std::array endless_grids{Boundary::open, Boundary::tube_x, Boundary::tube_y,
                                              Boundary::strip_x, Boundary::strip_y};
    Boundary any_finite_grid() { return between(0, 1) == 0 ? any_boundary() : finite_grids()[between(2, 9)]; }

    Size size_for(Boundary grid, std::int64_t most) {
        const auto side = [&] {
            return one_of({between(1, 9), 64 * between(1, most / 64), between(10, most), between(10, most)});
        };
        const std::int64_t width = side();
        return {width, grid == Boundary::sphere ? width : side()};
    }

    int any_states() { return one_of({3, 3, 4, 4, 5, 6, 9, 10, static_cast<int>(between(11, 255)), 256}); }
    Rule any_table(bool fills) {
        for (;;) {
            const Rule rule = random_rule(rule_kinds[between(0, 5)], random_);
            if (rule.next_state(false, 0) == fills) return rule;
        }
    }

    /// A soup of that size, with the cells of a quarter in any state.
    Board soup(Size size, Boundary grid, int states) {
        Board board = Board::random(size.width, size.height, grid, {one_of({0.1, 0.3, 0.5}), random_()});
        board.set_states(states);
        const Rect area = window_on(board, size, 0);
        std::vector<std::uint8_t> cells(area.width / 2 * (area.height / 2));
        for (std::uint8_t& cell : cells) cell = static_cast<std::uint8_t>(between(0, states - 1));
        board.write_cells({area.x, area.y, area.width / 2, area.height / 2}, cells);
        return board;
    }

    /// Along endless axes, the soup and so many more cells to either side.
    static Rect window_on(const Board& board, Size soup, std::int64_t reach) {
        const Rect around =
            detail::grown({-(soup.width / 2), -(soup.height / 2), soup.width, soup.height}, reach);
        const Rect across = board.area().x == 0 ? board.area() : around;
        const Rect down = board.area().y == 0 ? board.area() : around;
        return {across.x, down.y, across.width, down.height};
    }

    /// Advances by each count in turn, now and then counting or editing a cell, and compares after every
    /// call.
    void compare(Simulation& simulation, const NaiveRule& rule, Size size, const Calls& calls,
                 bool edits = true) {
        const auto reach =
            static_cast<std::int64_t>(std::reduce(calls.begin(), calls.end())) * simulation.rule().range();
        NaiveAutomaton naive(simulation.board(), rule, window_on(simulation.board(), size, reach + 1),
                             simulation.generation());
        const Rect edited = window_on(simulation.board(), size, 0);
        for (const std::uint64_t generations : calls) {
            if (between(0, 2) == 0) {
                const Sampling sampling{.every = one_of({1U, 7U}), .first = simulation.generation()};
                std::vector<Sample> expected;
                for (std::uint64_t done = sampling.every; done <= generations; done += sampling.every) {
                    naive.advance(sampling.every);
                    expected.push_back({sampling.first + done, naive.population()});
                }
                naive.advance(generations % sampling.every);
                ASSERT_EQ(simulation.advance_sampling(generations, sampling), expected)
                    << "up to " << simulation.generation();
            } else {
                naive.advance(generations);
                simulation.advance(generations);
            }
            ASSERT_TRUE(naive.matches(simulation.board())) << "at generation " << simulation.generation();
            ASSERT_EQ(simulation.digest(), Board(simulation.board()).digest());
            if (!edits || between(0, 2) != 0) continue;
            const Point cell{edited.x + between(0, edited.width - 1),
                             edited.y + between(0, edited.height - 1)};
            const auto state = static_cast<std::uint8_t>(between(0, rule.states - 1));
            simulation.write_cells({cell.x, cell.y, 1, 1}, {&state, 1});
            naive.set(cell, state);
        }
    }

    SteppedSimulation on_tiles(const Board& start, const NaiveRule& rule, bool tracking) {
        const detail::Preferences plan{.sparse = one_of<std::optional<bool>>({false, true, std::nullopt}),
                                       .deepest = between(0, 3) == 0,
                                       .flanks = between(0, 1) == 0};
        return {start,
                Rule::parse(rule.text),
                *GetParam(),
                {.threads = one_of({1, 2, 5}), .tracking = tracking},
                {plan, true, between(0, 1) == 0}};
    }

    void check(const Board& start, const NaiveRule& rule, Size size, const Calls& calls) {
        SCOPED_TRACE(
            fmt::format("{}x{} {}, {}", size.width, size.height, to_string(start.boundary()), rule.text));
        SteppedSimulation simulation = on_tiles(start, rule, between(0, 4) != 0);
        compare(simulation, rule, size, calls);
    }
    void check(Boundary grid, const NaiveRule& rule, Size size, const Calls& calls) {
        check(soup(size, grid, rule.states), rule, size, calls);
    }

    std::uint64_t some(std::int64_t most) { return between(1, most); }
};

TEST_P(Automata, GenerationsRulesOverEveryNeighbourhood) {
    for (int round = 0; round < 40; ++round) {
        const Boundary grid = any_finite_grid();
        if (!skips_round())
            check(grid, NaiveRule::generations(any_table(round % 8 == 0), any_states()), size_for(grid, 200),
                  {1, some(9), 125, some(70)});
    }
}

TEST_P(Automata, CellsDieThroughAllTheirStates) {
    for (const int states : {3, 4, 5, 18, 129, 130, 256}) {
        if (!skips_round())
            check(Boundary::torus, NaiveRule::generations(Rule::parse("B2/S345"), states), {70, 30},
                  {120, 120, 60});
    }
}

TEST_P(Automata, LargerThanLifeInEveryShape) {
    for (int round = 0; round < 60; ++round) {
        const Boundary grid = any_finite_grid();
        const int range = one_of({1, 2, 2, 3, 5, 5, 6, 7, 10, 11, 15, 16});
        const NaiveRule rule = NaiveRule::random_in_range(
            range, "MNC"[round % 3], one_of({2, 2, any_states()}), round % 7 == 0, random_);
        if (!skips_round()) check(grid, rule, size_for(grid, 140), {1, some(4), some(range < 7 ? 30 : 8)});
    }
}

TEST_P(Automata, LongRangesNeedMoreDigits) {
    for (const auto& [range, shape] : {std::pair{31, 'M'},
                                       {32, 'M'},
                                       {44, 'N'},
                                       {45, 'C'},
                                       {70, 'N'},
                                       {127, 'M'},
                                       {128, 'M'},
                                       {190, 'N'},
                                       {500, 'M'},
                                       {500, 'C'}}) {
        if (is_slow() && range > 32) continue;
        // A board that dies out shows nothing, so another follows it.
        for (int tries = 0, population = 0; population == 0; ++tries) {
            ASSERT_LT(tries, 8);
            // A nearly full board has the highest counts.
            const Size size =
                range < 100 ? Size{between(70, 130), between(30, 70)} : Size{between(9, 16), between(9, 16)};
            const Board start = Board::random(size.width, size.height, Boundary::torus,
                                              {one_of({0.3, 0.45, 0.97}), random_()});
            NaiveRule rule = NaiveRule::random_in_range(range, shape, 2, false, random_);
            // Alternate counts near the usual one, so that any wrong sum shows.
            const auto middle =
                static_cast<int>(start.population() * rule.weights.size() / (size.width * size.height));
            std::string counts;
            rule.lives[0].assign(rule.weights.size() + 1, false);
            for (int count = std::max(1, middle - 300);
                 count < std::min<int>(middle + 300, rule.weights.size()); count += 2) {
                counts += fmt::format("{},", count);
                rule.lives[0][count] = true;
            }
            rule.lives[1] = rule.lives[0];
            rule.text =
                fmt::format("{0}S{1}B{1}N{2}", rule.text.substr(0, rule.text.find('S')), counts, shape);
            SCOPED_TRACE(fmt::format("range {}, {}", range, shape));
            SteppedSimulation simulation = on_tiles(start, rule, true);
            simulation.advance(1);
            NaiveAutomaton naive(start, rule, start.area());
            naive.advance(1);
            ASSERT_TRUE(naive.matches(simulation.board()));
            population = static_cast<int>(simulation.population());
        }
    }
}

TEST_P(Automata, TallAndWideBoardsTakeRingsAndSeveralStrips) {
    for (const Size size : {Size{70, 4096}, {130, 1024}, {2100, 70}, {700, 640}}) {
        for (const int range : {1, 3}) {
            const NaiveRule rule =
                range == 1
                    ? NaiveRule::generations(Rule::parse("B2/S345"), one_of({3, 4, 7}))
                    : NaiveRule::random_in_range(range, one_of({'M', 'C'}), one_of({2, 3}), false, random_);
            if (!is_slow())
                check(one_of({Boundary::torus, Boundary::dead, Boundary::klein_y}), rule, size,
                      {range == 1 ? 61U : 13U});
        }
    }
    check(Boundary::torus, NaiveRule::generations(Rule::parse("B2/S"), 3), {64, 512}, {9});
}

TEST_P(Automata, EveryGridJoinsItsEdgesUnderAnyRule) {
    for (const Boundary grid : finite_grids()) {
        for (const Rule& rule : {Rule(), Rule(), Rule::parse("B2/S34H"), any_table(false), any_table(true)}) {
            if (!skips_round())
                check(grid, NaiveRule::generations(rule, 2), size_for(grid, 200),
                      {60, some(130), 1, 1, 1, 1, 1, 1, 1, 1});
        }
    }
}

TEST_P(Automata, ShipsCrossTwistedEdgesAndWakeWhatSleepsThere) {
    for (const Boundary grid : finite_grids()) {
        if (skips_round()) continue;
        const std::int64_t width = between(150, 350);
        const Size size{width, grid == Boundary::sphere ? width : between(150, 350)};
        Board start(size.width, size.height, grid);
        for (int i = 0; i < 6; ++i) {
            draw(start, size.width - between(8, 38), between(0, size.height), glider);
            draw(start, between(0, size.width), size.height - between(8, 38), glider);
            draw(start, between(0, size.width), between(0, size.height), block);
        }
        Calls calls{60, 120, 7, 60};
        calls.insert(calls.end(), 12, 1);
        check(start, NaiveRule::generations(Rule(), 2), size, calls);
    }
}

TEST_P(Automata, PatternsGrowAlongEndlessAxes) {
    for (const Boundary grid : endless_grids) {
        for (const NaiveRule& rule :
             {NaiveRule::generations(Rule(), 2), NaiveRule::generations(any_table(false), any_states()),
              NaiveRule::random_in_range(one_of({2, 3}), one_of({'M', 'N', 'C'}), one_of({2, 4}), false,
                                         random_)}) {
            if (!skips_round())
                check(grid, rule, size_for(grid, 70),
                      rule.text[0] == 'R' ? Calls{12, some(12)} : Calls{60, some(9), 60});
        }
    }
}

TEST_P(Automata, UnderB0AnEndlessBoardHoldsTheDifferenceFromItsBackground) {
    for (const Boundary grid : endless_grids) {
        for (const Rule& rule :
             {any_table(true), any_table(true), Rule::parse("B013568/S01"), Rule::parse("AntiLife")}) {
            if (!skips_round())
                check(grid, NaiveRule::generations(rule, 2), size_for(grid, 64),
                      {1, 1, 1, 2, 2, some(9), 60, 3, 3});
        }
    }
}

TEST_P(Automata, StillRegionsSleepUntilAShipComes) {
    const NaiveRule star_wars = NaiveRule::generations(Rule::parse("B2/S345"), 4);
    // Wide, since the ship also wakes what lies across the edge behind it.
    Board board(1200, 300, any_boundary());
    board.set_states(4);
    for (std::int64_t x = 220; x < board.width(); x += 90) draw(board, x, 100, {".O.", "OOO", ".O."});
    const std::array<std::uint8_t, 6> ship{3, 2, 1, 3, 2, 1};
    board.write_cells({10, 100, 3, 2}, ship);
    SteppedSimulation simulation(board, Rule::parse(star_wars.text), *GetParam());
    simulation.advance(120);
    EXPECT_LT(simulation.awake_share(), 0.4);
    compare(simulation, star_wars, {}, {60, 60, 60}, false);

    if (is_slow()) return;
    // Majority rules come to rest.
    SteppedSimulation vote(Board::random(150, 140), Rule::parse("R4,C0,M1,S41..81,B41..81,NM"), *GetParam());
    vote.advance(1200);
    EXPECT_EQ(vote.awake_share(), 0);
}

TEST_P(Automata, TwoStatesHaveBirthsDeathsAndActivity) {
    for (int round = 0; round < 8; ++round) {
        const bool strobes = round % 4 == 0;
        const Boundary grid = strobes ? Boundary::open : any_finite_grid();
        const NaiveRule rule = strobes ? NaiveRule::generations(Rule::parse("B013568/S01"), 2)
                                       : NaiveRule::random_in_range(one_of({2, 5}), 'M', 2, false, random_);
        const Size size = size_for(grid, 100);
        if (skips_round()) continue;
        SteppedSimulation simulation = on_tiles(soup(size, grid, 2), rule, true);
        NaiveAutomaton naive(simulation.board(), rule, window_on(simulation.board(), size, 30));
        std::vector<std::vector<std::uint8_t>> boards{naive.cells()};
        for (const Activity& counts : simulation.advance_with_activity(26, {})) {
            naive.advance(1);
            boards.push_back(naive.cells());
            const auto count = [&](std::size_t ago, auto relation) {
                return std::transform_reduce(boards.back().begin(), boards.back().end(),
                                             boards.end()[-1 - ago].begin(), std::uint64_t{0}, std::plus(),
                                             relation);
            };
            const Activity expected{
                boards.size() - 1, naive.population(), count(1, std::greater()), count(1, std::less()),
                boards.size() > 2 ? std::optional(count(2, std::not_equal_to())) : std::nullopt};
            ASSERT_EQ(counts, expected) << rule.text << " at generation " << counts.generation;
        }
        ASSERT_EQ(boards.size(), 27);
        ASSERT_TRUE(naive.matches(simulation.board()));
    }
}

TEST_P(Automata, HashLifeHoldsStatesAndStrobes) {
    for (int round = 0; round < 16; ++round) {
        const NaiveRule rule = round % 2 == 0 ? NaiveRule::generations(any_table(false), any_states())
                                              : NaiveRule::generations(any_table(true), 2);
        const Size size = size_for(Boundary::open, 64);
        if (skips_round()) continue;
        SCOPED_TRACE(rule.text);
        const detail::Setup setup{{Rule::parse(rule.text)}, {.memory = round % 4 < 2 ? 0U : 2U << 20}};
        const auto make = [](detail::TileMap& map, const detail::Setup& asked) {
            return std::make_unique<detail::HashLife>(map, asked, *GetParam());
        };
        Simulation simulation = detail::make_simulation(
            soup(size, Boundary::open, rule.states), detail::Origin{.generation = round % 3U}, setup, make);
        compare(simulation, rule, size, {1, some(9), 64, some(40)});

        Board tiles = simulation.board();
        const std::vector<std::uint64_t> counts = tiles.state_counts();
        detail::tiles_of(tiles);
        ASSERT_EQ(tiles.digest(), simulation.digest());
        ASSERT_EQ(tiles.state_counts(), counts);
        ASSERT_TRUE(tiles == simulation.board());
    }
}

INSTANTIATE_TEST_SUITE_P(Kernels, Automata, testing::ValuesIn(kernels_to_test()),
                         [](const auto& test) { return std::string(test.param->name); });

}  // namespace
}  // namespace life_hpc::test
