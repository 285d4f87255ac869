// The census against boards that were made of known objects, and against what must hold of any board.
#include "life_hpc/census.hpp"
#include "engine/base/format.hpp"
#include "life_hpc/simulation.hpp"
#include "tests/analysis/specimens.hpp"
#include "tests/support/random_rules.hpp"
#include "tests/support/seeds.hpp"

namespace life_hpc::test {
namespace {

struct Specimen {
    std::string source;
    int period;
    Counts objects;
};

const std::vector<Specimen> specimens{
    {"xs4_33", 1, {{"xs4_33", 1}}},
    {"xs8_rr", 1, {{"xs4_33", 2}}},
    {"xs6_39c", 1, {{"xs6_39c", 1}}},
    {"xs12_raar", 1, {{"xs12_raar", 1}}},
    {"2b3o2$o5bo$o5bo$o5bo2$2b3o!", 2, {{"xp2_7", 4}}},
    {"xp2_318c", 2, {{"xp2_318c", 1}}},
    {pulsar_code, 3, {{pulsar_code, 1}}},
    {"xp8_gk2gb3z11", 8, {{"xp8_gk2gb3z11", 1}}},
    {"xp14_j9d0d9j", 14, {{"xp14_j9d0d9j", 1}}},
    {"xp15_4r4z4r4", 15, {{"xp15_4r4z4r4", 1}}},
    {"xp30_w33z8kqrqk8zzzx33", 30, {{"xp30_w33z8kqrqk8zzzx33", 1}}},
    {"xp46_330279cx1aad3y833zx4e93x855bc", 46, {{"xp46_330279cx1aad3y833zx4e93x855bc", 1}}},
    {"xq4_153", 4, {{"xq4_153", 1}}},
    {"bo4bo$2bo4bo$3o2b3o!", 4, {{"xq4_153", 2}}},
    {"xq4_27deee6", 4, {{"xq4_27deee6", 1}}},
    {"xq7_3nw17862z6952", 7, {{"xq7_3nw17862z6952", 1}}},
    {"xq12_fh1i0i1hfzw8sms8zxfjf", 12, {{"xq12_fh1i0i1hfzw8sms8zxfjf", 1}}},
    {"b2o$2o$bo!", 1, {{"unsettled", 1}}},
};

std::uint64_t cells_in(const Census& census) {
    std::uint64_t cells = 0;
    for (const CensusRow& row : census) cells += row.cells;
    return cells;
}

TEST(Census, KnowsEachSpecimenInEveryPhase) {
    for (const Specimen& specimen : specimens) {
        for (int phase = 0; phase < specimen.period; ++phase) {
            EXPECT_EQ(counts_of(take_census(after(pattern(specimen.source), Rule(), phase))),
                      specimen.objects)
                << specimen.source << " in generation " << phase;
        }
    }
}

TEST(Census, ASparkFindsTheFarSideOfItsOscillator) {
    const std::string p40 =
        "xp40_"
        "y0gy4vv03333rrzw20emqs0gxddcccc0ffy1gzy32yagok2hb72zy18y3o88gy2131z80edb701y11121y2gbjzw1y2sn1gc4c8o"
        "y11qg1azy364c8d21qezy911";
    for (int phase = 0; phase < 40; ++phase)
        EXPECT_EQ(counts_of(take_census(after(pattern(p40), Rule(), phase))), (Counts{{p40, 1}})) << phase;
}

TEST(Census, AnObjectIsWholeWhileItsPartsRepeatAlone) {
    // A glider between two reflectors, two sparkers, and shuttles that meet over a beehive and over a glider.
    for (const auto& [apgcode, period, stride] :
         {std::tuple("xp60_vtvz757zac4zzzy0vtvzy0757", 60, 1),
          {"xp47_"
           "y6252y1252zwggweydewggz4701xggw4r4x4r4wggx1074z4s0gx11w4r4x4r4w11xg0s4zw11weydew11zy68k8y18k8",
           47, 1},
          {"xp92_66ybb9ey366y766y3e9byb66zooybk4sy88kk8y9s4kyboozyd11yr11", 92, 3},
          {"xp276_033y133zzzckgsxsgkczzy4cczoozzzzzycoozzybok4sxs4kozzzzyc33y133", 276, 9}}) {
        for (int phase = 0; phase < period; phase += stride)
            EXPECT_EQ(counts_of(take_census(after(pattern(apgcode), Rule(), phase))), (Counts{{apgcode, 1}}))
                << phase;
    }
}

TEST(Census, AGliderThatIsAboutToCrashIsStillAGlider) {
    Board board = pattern("xp15_4r4z4r4");
    draw(board, -20, -20, glider);
    EXPECT_EQ(counts_of(take_census(board)), (Counts{{"xp15_4r4z4r4", 1}, {"xq4_153", 1}}));
    EXPECT_GT(identify(board).lifespan, 50);
}

TEST(Census, FindsWhatWasPlantedAcrossSeamsAndTiles) {
    std::mt19937_64 random(seed_or(19));
    for (const std::string& kernel : available_kernels()) {
        constexpr int plot = 91;
        const int across = kernel == "reference" ? 3 : 13;
        Board board(across * plot, across * plot);
        Counts expected;
        const auto offset = static_cast<std::int64_t>(plot - 1 - random() % 8);
        for (int i = 0; i < across * across; ++i) {
            const Specimen& specimen = specimens[random() % (specimens.size() - 1)];
            const std::uint64_t turn = random();
            for (auto [x, y] :
                 after(pattern(specimen.source), Rule(), random() % specimen.period).live_cells()) {
                if ((turn & 4) != 0) std::swap(x, y);
                board.set((i % across * plot + offset + (turn & 1 ? x : -x)) % board.width(),
                          (i / across * plot + offset + (turn & 2 ? y : -y)) % board.height());
            }
            for (const auto& [apgcode, count] : specimen.objects) expected[apgcode] += count;
        }
        const Census census = take_census(board, Rule(), {.threads = 3, .kernel = kernel});
        EXPECT_EQ(counts_of(census), expected) << kernel;
        EXPECT_EQ(cells_in(census), board.population());
    }
}

TEST(Census, ABoilingBoardStillShowsItsShuttles) {
    Board board(2000, 1700);
    for (int i = 0; i < 1600; ++i) draw(board, i % 40 * 40, i / 40 * 40, r_pentomino);
    for (int phase = 0; phase < 30; ++phase) {
        for (const int column : {0, 1}) {
            const Board object = after(with(column == 0 ? queen_bee_shuttle : pentadecathlon), Rule(), phase);
            for (const auto [x, y] : object.live_cells())
                board.set(1700 + 100 * column + x, 20 + 50 * phase + y);
        }
    }
    EXPECT_EQ(counts_of(take_census(board)),
              (Counts{{"unsettled", 1600}, {"xp15_4r4z4r4", 30}, {"xp30_w33z8kqrqk8zzzw33", 30}}));
}

TEST(Census, DividesStillLifesThatTakeThreeOrFourParts) {
    for (const auto& [rle, least] :
         {std::pair("6b2o$2bobo2bo$bob2obo$bo4b2o$2ob2o$3b2ob2o$2o4bo$bob2obo$o2bobo$2o!", 3U),
          {"8b2o$3b2obo2bo$3bob2obo$8b2o$3bob2o$b3ob2ob2o$o7bo$b3ob2obo$3bobobo!", 4U}}) {
        ASSERT_EQ(after(pattern(rle), Rule(), 1), pattern(rle));
        std::uint64_t parts = 0;
        for (const CensusRow& row : take_census(pattern(rle))) parts += row.count;
        EXPECT_GE(parts, least);
    }
}

TEST(Census, ObjectsMayLeanOnADeadEdge) {
    Board board(100, 70, Boundary::dead);
    draw(board, 20, 0, {"OOOO", "O..O"});  // a table, which on the plane needs a neighbour
    draw(board, 98, 30, {"OO", ".O", ".O", "OO"});
    draw(board, 0, 68, block);
    draw(board, 50, 69, blinker);
    const Census expected{
        {"xs6_9f", "leans on an edge", 2, 12}, {"unsettled", "", 1, 3}, {"xs4_33", "block", 1, 4}};
    EXPECT_EQ(take_census(board), expected);
}

TEST(Census, WhatGoesRoundTheTorusIsOversized) {
    Board stripes(130, 6);
    for (int x = 0; x < 130; ++x) {
        for (const int y : {0, 2, 4}) stripes.set(x, y);
    }
    EXPECT_EQ(take_census(stripes), (Census{{"ov_s390", "", 1, 390}}));
    EXPECT_EQ(counts_of(take_census(Board::random(700, 500))), (Counts{{"unsettled", 1}}));
}

TEST(Census, UnderB0ObjectsStandOutFromTheBackground) {
    Board holes = Board::random(80, 70, Boundary::torus, {1, 1});
    for (const Point cell : with(glider, Board(80, 70)).live_cells()) holes.set(cell.x, cell.y, false);
    EXPECT_EQ(counts_of(take_census(holes, Rule::parse("B0123478/S01234678"))), (Counts{{"xq4_153", 1}}));
    const Rule flashing = Rule::parse("B0/S");
    const Board board = with(block, Board(40, 40));
    EXPECT_EQ(counts_of(take_census(board, flashing)), (Counts{{"xp2_33", 1}}));
}

TEST(Census, ShipsFarBeyondTheTilesAreCounted) {
    Simulation simulation(with(r_pentomino));
    simulation.advance(1'000'000'000'000'000);
    EXPECT_EQ(counts_of(take_census(simulation.board())), r_pentomino_ash);
}

TEST(Census, EveryCellCountsOnceWhereverTheSeamLies) {
    std::mt19937_64 random(seed_or(20));
    for (int round = 0; round < 60; ++round) {
        const Rule rule =
            round % 3 == 0
                ? Rule()
                : random_rule(round % 3 == 1 ? RuleKind::near_life : rule_kinds[round / 3 % 5], random);
        if (rule.next_state(false, 0)) continue;
        const auto side = [&] {
            return static_cast<std::int64_t>(1 + random() % (round % 4 == 0 ? 20 : 330));
        };
        const std::int64_t width = side();
        const Board soup = Board::random(width, side(), round % 5 == 0 ? Boundary::dead : Boundary::torus,
                                         {std::array{0.03, 0.1, 0.4}[random() % 3], random()});
        const Board board = after(soup, rule, std::array{0, 3, 200, 3000}[random() % 4]);
        SCOPED_TRACE(fmt::format("round {}: {}", round, rule.to_string()));
        const Census census = take_census(board, rule);
        EXPECT_EQ(cells_in(census), board.population());
        if (board.boundary() == Boundary::dead) continue;
        Board moved(board.width(), board.height());
        for (const auto [x, y] : board.live_cells())
            moved.set((x + 37) % board.width(), (y + 101) % board.height());
        EXPECT_EQ(take_census(moved, rule), census);
        for (const CensusRow& row : census) {
            if (row.apgcode.starts_with('x')) {
                EXPECT_TRUE(does_what_its_code_says(row.apgcode, rule));
            }
        }
    }
}

TEST(Census, IsTheSameOnAnyThreads) {
    const Board board = after(Board::random(2100, 1100), Rule(), 6000);
    const Census census = take_census(board, Rule(), {.threads = 1});
    EXPECT_EQ(take_census(board, Rule(), {.threads = 2}), census);
    EXPECT_EQ(cells_in(census), board.population());
    EXPECT_THROW(take_census(board, Rule(), {}, [] { return true; }), CancelledError);
}

}  // namespace
}  // namespace life_hpc::test
