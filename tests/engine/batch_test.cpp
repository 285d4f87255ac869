// Sweeps and stacks against NaiveLife, whichever way their boards go.

#include "engine/backends/side_by_side.hpp"
#include "life_hpc/sweep.hpp"
#include "tests/engine/emulated_avx512.hpp"
#include "tests/support/naive_chance.hpp"
#include "tests/support/random_rules.hpp"
#include "tests/support/runs.hpp"
#include "tests/support/seeds.hpp"

namespace life_hpc::test {
namespace {

TEST(SideBySide, EveryKernelStepsEachBoardByItsOwnRule) {
    std::mt19937_64 random(seed_or(1));
    for (const kernels::Kernel* kernel : kernels_to_test()) {
        for (int round = 0; round < (kernel == &emulated_avx512_kernel ? 6 : 28) && kernel->run_side_by_side;
             ++round) {
            const std::array<std::int64_t, 8> sides{1, 2, 3, 8, 13, 64, 65, 131};
            const Size size{sides[random() % 8], sides[random() % (round % 2 == 0 ? 5 : 7)]};
            const Boundary boundary = random() % 2 == 0 ? Boundary::torus : Boundary::dead;
            const int count = detail::SideBySide::capacity(*kernel) - static_cast<int>(random() % 3);
            std::vector<Rule> rules{round % 3 == 0 ? Rule() : random_rule(rule_kinds[random() % 6], random)};
            if (round % 3 == 2) rules.clear();
            while (round % 3 == 2 && std::ssize(rules) < count)
                rules.push_back(Rule::from_number(random() % Rule::life_like_count));

            detail::SideBySide bits({size, boundary}, *kernel);
            bits.set_rules(rules);
            std::vector<Board> boards;
            for (int place = 0; place < count; ++place)
                bits.load(place, detail::tiles_of(boards.emplace_back(
                                     Board::random(size.width, size.height, boundary, {0.5, random()}))));
            const std::uint64_t generations =
                size.width * size.height > 1000 ? 1 + random() % 3 : 30 + random() % 40;
            bits.advance(generations);
            bits.advance(1);
            for (int place = count - 1; place >= 0; place -= 1 + static_cast<int>(random() % 40)) {
                NaiveLife naive(boards[place], rules[place % rules.size()]);
                naive.advance(generations + 1);
                bits.store(place, detail::tiles_of(boards[place]));
                ASSERT_TRUE(same_cells(boards[place], naive.board()))
                    << kernel->name << ", round " << round << ", board " << place;
            }
        }
    }
}

TEST(RuleNumbers, HaveBirthInTheirLowBitsAndSurvivalAbove) {
    EXPECT_EQ(Rule::from_number(6152), Rule());
    EXPECT_EQ(Rule::from_number(0).to_string(), "B/S");
    EXPECT_EQ(Rule::from_number(262143).to_string(), "B012345678/S012345678");
    EXPECT_THROW(Rule::from_number(262144), InputError);
    for (std::uint32_t number = 1; number < Rule::life_like_count; number += 997) {
        const Rule rule = Rule::from_number(number);
        EXPECT_EQ(rule, life_like(number % 512, number / 512));
        EXPECT_EQ(rule, Rule::parse(rule.to_string()));
        EXPECT_EQ(rule.birth_mask() + 512 * rule.survival_mask(), number);
    }
}

std::vector<SweepRow> all_rows(const Sweep& sweep, std::uint64_t first = 0) {
    std::vector<SweepRow> rows;
    run_sweep(sweep, {[&](auto more) { rows.insert(rows.end(), more.begin(), more.end()); }}, first);
    return rows;
}

/// Works out the row again, as far as the generation that it names.
void check_row(const Sweep& sweep, const SweepRow& row) {
    SCOPED_TRACE(row.rule.to_string());
    const Board soup = Board::random(row.size.width, row.size.height, sweep.boundary, row.soup);
    const Randomness randomness{row.synchrony, sweep.chance, row.noise, row.soup.seed};
    NaiveChance naive(soup, row.rule, randomness);
    NaiveChance twin = naive;
    const Point middle{row.size.width / 2, row.size.height / 2};
    twin.life().set(middle.x, middle.y, !soup.get(middle.x, middle.y));
    NaiveActivity counts(naive.life());
    std::vector populations{soup.population()};
    for (std::uint64_t generation = 1; generation <= row.generation; ++generation) {
        for (NaiveChance* one : {&naive, &twin})
            randomness.is_none() ? one->life().advance(1) : one->advance(1);
        counts.add(naive.life());
        if (sweep.sampling && (sweep.sampling->includes(generation) || generation == row.generation))
            populations.push_back(naive.life().population());
    }
    EXPECT_EQ(row.digest, naive.life().board().digest());
    EXPECT_EQ(row.population, naive.life().population());
    EXPECT_EQ(row.activity, counts.counts().activity);
    EXPECT_EQ(row.damage, naive.life().gains_on(twin.life()) + twin.life().gains_on(naive.life()));
    EXPECT_TRUE(!sweep.sampling || row.populations == populations);
}

TEST(SweepColumns, AreThoseOfSingleBoardsForAnyRangeOfRules) {
    std::mt19937_64 random(seed_or(2));
    for (const std::uint64_t generations : {0, 1, 2, 3, 40}) {
        for (const std::uint32_t rules : {1, 5, 700}) {
            const auto first = static_cast<std::uint32_t>(random() % (Rule::life_like_count - rules));
            Sweep sweep{.sizes = {{static_cast<std::int64_t>(1 + random() % 70),
                                   static_cast<std::int64_t>(1 + random() % 20)}},
                        .seeds = {{random() % 100, rules == 1 ? 600 : 1 + random() % 3}},
                        .boundary = random() % 2 == 0 ? Boundary::torus : Boundary::dead,
                        .generations = generations,
                        .options = {.threads = static_cast<int>(1 + random() % 3)},
                        .rule_numbers = RuleNumbers{first, first + rules - 1},
                        .columns = {"damage", "activity"}};
            if (random() % 2 == 0) sweep.sampling = Sampling{1 + random() % 9};
            const std::vector<SweepRow> rows = all_rows(sweep);
            ASSERT_EQ(rows.size(), sweep.runs());
            for (std::size_t run = 0; run < rows.size(); run += 1 + random() % (1 + rows.size() / 10)) {
                ASSERT_EQ(rows[run].rule, Rule::from_number(first + run / sweep.seed_count()));
                check_row(sweep, rows[run]);
            }
            const std::size_t later = random() % rows.size();
            EXPECT_EQ(all_rows(sweep, later),
                      std::vector(rows.begin() + static_cast<std::ptrdiff_t>(later), rows.end()));
        }
    }
}

TEST(SweepColumns, AreRightAroundTheEndOfTheHeadStart) {
    for (const std::uint64_t generations : {3000, 3001, 3002, 3003}) {
        const Sweep sweep{.sizes = {{12, 11}},
                          .rules = {Rule::parse("B2/S")},
                          .seeds = {{1, 3}},
                          .generations = generations,
                          .sampling = Sampling{1500},
                          .columns = {"activity", "damage"}};
        for (const SweepRow& row : all_rows(sweep)) check_row(sweep, row);
    }
}

TEST(SweepColumns, FollowTheDrawsOfEachSeedInTheirOrder) {
    const Sweep sweep{.sizes = {{70, 20}},
                      .densities = {0.3, 0.5},
                      .seeds = {{5, 2}},
                      .generations = 25,
                      .synchronies = {0.8, 1},
                      .chance = Chance::parse("S2=0.99"),
                      .noises = {0, 0.01},
                      .columns = {"activity", "damage"}};
    const std::vector<SweepRow> rows = all_rows(sweep);
    ASSERT_EQ(rows.size(), 16);
    for (std::size_t run = 0; run < rows.size(); ++run) {
        EXPECT_EQ(rows[run].soup, (Soup{sweep.densities[run / 8], 5 + run % 2}));
        EXPECT_EQ(std::pair(rows[run].synchrony, rows[run].noise),
                  std::pair(sweep.synchronies[run / 4 % 2], sweep.noises[run / 2 % 2]));
        check_row(sweep, rows[run]);
    }
}

TEST(SweepColumns, AreOfTheGenerationThatASearchEndsAt) {
    const Sweep sweep{.sizes = {{14, 12}},
                      .seeds = {{1, 12}},
                      .until_stable = true,
                      .synchronies = {0.95, 1},
                      .columns = {"activity", "damage"}};
    for (const SweepRow& row : all_rows(sweep)) {
        const Board soup = Board::random(14, 12, Boundary::torus, row.soup);
        EXPECT_EQ(row.cycle, until_stable(Simulation(soup, {}, {}, 0,
                                                     {.synchrony = row.synchrony, .seed = row.soup.seed})));
        check_row(sweep, row);
    }
}

TEST(SweepColumns, OneFlippedCellDamagesItsKnownShareOfTheNextGeneration) {
    for (const Boundary boundary : {Boundary::torus, Boundary::open}) {
        const std::uint64_t seeds = boundary == Boundary::torus ? 40'000 : 1000;
        double damage = 0;
        for (const SweepRow& row : all_rows({.sizes = {{8, 7}},
                                   .seeds = {{seed_or(1) << 1, seeds}},
                                   .boundary = boundary,
                                   .generations = 1,
                                   .columns = {"damage"}}))
            damage += static_cast<double>(row.damage.value()) / static_cast<double>(seeds);
        EXPECT_NEAR(damage, 203.0 / 64, 10 / std::sqrt(seeds));
    }
}

TEST(Stacks, HoldEachBoardsFramesWhicheverWayTheyAreStepped) {
    std::mt19937_64 random(seed_or(3));
    struct Case {
        Size size;
        std::uint64_t boards, generations, every;
        double synchrony = 1;
    };
    for (const auto& [size, boards, generations, every, synchrony] : {Case{{8, 8}, 9000, 1, 0},
                                                                      {{5, 3}, 1100, 10, 4},
                                                                      {{67, 9}, 700, 6, 3},
                                                                      {{1, 1}, 600, 2, 1},
                                                                      {{20, 20}, 7, 25, 10},
                                                                      {{9, 9}, 5, 3100, 1500},
                                                                      {{9, 9}, 5, 3100, 1700},
                                                                      {{600, 500}, 2, 3, 2},
                                                                      {{30, 20}, 9, 7, 3, 0.7}}) {
        const Rule rule = random_rule(rule_kinds[random() % 6], random);
        const auto bytes = static_cast<std::size_t>(size.width * size.height);
        Stack stack{{},
                    size,
                    random() % 2 == 0 ? Boundary::torus : Boundary::dead,
                    rule,
                    {.synchrony = synchrony, .seed = 9},
                    every};
        const std::uint64_t frames = stack.frames(generations);
        ASSERT_EQ(frames, every == 0 ? 1 : (generations + every - 1) / every + 1);
        std::vector<std::uint8_t> cells(boards * frames * bytes);
        fill_with_soups(stack.cells = cells, size, {0.4, 50});
        advance_stack(stack, generations, {.threads = 2});
        for (std::uint64_t number = boards; number-- > 0;
             number -= std::min(number, random() % (1 + boards / 10))) {
            Board board = Board::random(size.width, size.height, stack.boundary, {0.4, 50 + number * frames});
            NaiveChance naive(board, rule, {.synchrony = synchrony, .seed = 9 + number});
            for (std::uint64_t frame = 0, done = 0; frame < frames; ++frame) {
                const std::uint64_t next = every == 0 ? generations : std::min(frame * every, generations);
                synchrony == 1 ? naive.life().advance(next - done) : naive.advance(next - done);
                done = next;
                board.write_cells(board.area(),
                                  stack.cells.subspan((number * frames + frame) * bytes, bytes));
                ASSERT_TRUE(same_cells(board, naive.life().board()))
                    << size.width << ", board " << number << ", frame " << frame;
            }
        }
    }
}

}  // namespace
}  // namespace life_hpc::test
