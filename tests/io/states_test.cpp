// More states and every grid, in the files of patterns.
#include "tests/io/reading.hpp"
#include "tests/support/choices.hpp"
#include "tests/support/naive_life.hpp"

namespace life_hpc::test {
namespace {

class States : public testing::Test, protected Choices {
protected:
    States() : Choices(256) {}

    static std::vector<std::uint8_t> cells_in(const Board& board, const Rect& box) {
        std::vector<std::uint8_t> cells(box.width * box.height);
        board.read_cells(box, cells);
        return cells;
    }

    /// With runs of any length, and a gap of more than a tile.
    Board speckled(Board board, int states, const Rect& box) {
        board.set_states(states);
        std::vector<std::uint8_t> cells;
        while (std::ssize(cells) < box.width * box.height)
            cells.insert(cells.end(), one_of({1, 1, 2, 9, 150}),
                         one_of<std::uint8_t>({0, static_cast<std::uint8_t>(between(0, states - 1))}));
        cells.resize(box.width * box.height);
        cells.front() = cells.back() = static_cast<std::uint8_t>(states - 1);
        board.write_cells(box, cells);
        EXPECT_EQ(cells_in(board, box), cells);
        const std::vector<std::uint64_t> counts = board.state_counts();
        for (int state = 1; state < states; ++state)
            EXPECT_EQ(counts[state - 1], std::ranges::count(cells, state));
        return board;
    }

    TempDir dir_;
};

TEST_F(States, ComeBackFromEachFormatThatHoldsThem) {
    for (const int states : {3, 4, 25, 26, 130, 256}) {
        const Rule rule = Rule::parse(states % 2 == 0 ? "345/2/" + std::to_string(states)
                                                      : "R2,C" + std::to_string(states) + ",S6-9,12,B7");
        for (const Board& board :
             {speckled(Board::open_plane(), states, {between(-99, 99), between(-99, 99), 170, 75}),
              speckled(Board(171, 90, Boundary::klein_x), states, {between(0, 9), between(0, 9), 160, 75}),
              speckled(Board(1, 90, Boundary::tube_x), states, {between(-99, 99), between(0, 9), 160, 75})}) {
            for (const std::string name : {"a.rle", "a.mc", "a.npy"}) {
                SCOPED_TRACE(rule.to_string() + " in " + name + ", " +
                             std::string(to_string(board.boundary())));
                write_pattern(dir_ / name, board, rule, 7);
                const bool is_bare = name == "a.npy" && !is_endless(board.boundary());
                const Pattern again =
                    read_pattern(dir_ / name, is_bare ? Placement{.boundary = board.boundary(), .rule = rule}
                                                      : Placement{});
                EXPECT_EQ(again.rule, rule);
                EXPECT_TRUE(again.board == board);
                EXPECT_EQ(again.board.digest(), board.digest());
                // A macrocell of the open plane stays a tree, which is written in its own way.
                write_pattern(dir_ / "again.rle", again.board, rule, 7);
                EXPECT_EQ(read_file(dir_ / "again.rle"), read_file(dir_ / "a.rle"));
            }
        }
    }
}

TEST_F(States, HaveTheirLettersInRleAndInRows) {
    const Pattern pattern = read("x = 9, y = 2, rule = /2/256\n.AXpA2yO$bo2B!");
    EXPECT_EQ(cells_in(pattern.board, pattern.board.live_box()),
              (std::vector<std::uint8_t>{1, 24, 25, 255, 255, 1, 2, 2, 0, 0}));
    write_pattern(dir_ / "a.rle", pattern.board, pattern.rule);
    EXPECT_TRUE(read_file(dir_ / "a.rle").ends_with("rule = /2/256\nAXpA2yO$A2B!\n"));
    std::ostringstream rows;
    print_rows(rows, read("x = 3, y = 2, rule = /2/25\nA.X$.B!").board);
    EXPECT_EQ(rows.str(), "A.X\n.B.\n");
    EXPECT_TRUE(throws_saying("--print has letters for 25 states", [&] { print_rows(rows, pattern.board); }));
}

TEST_F(States, ThatTheRuleLacksAreNamed) {
    EXPECT_TRUE(refused("x = 2, y = 1, rule = /2/3\nAC!",
                        "line 2: cell state C, which is 3, is not one of the 3 states of the rule /2/3"));
    EXPECT_TRUE(refused("x = 2, y = 1, rule = /2/256\nyP!", "yP, which is 256"));
    EXPECT_TRUE(refused("x = 2, y = 1, rule = /2/3\nAB!", "cell state B is not two-state", {.rule = Rule()}));
    EXPECT_TRUE(refused("[M2]\n#R /2/3\n1 0 3 0 0\n", "line 3: cell state 3 is not one of the 3 states"));

    Board board = speckled(Board(9, 9), 5, {0, 0, 9, 9});
    const Board before = board;
    const std::array<std::uint8_t, 2> cells{0, 5};
    EXPECT_TRUE(throws_saying("cell state 5", [&] { board.write_cells({0, 0, 2, 1}, cells); }));
    EXPECT_TRUE(throws_saying("cell state 4", [&] { board.set_states(4); }));
    EXPECT_TRUE(throws_saying("cell state", [&] { write_pattern(dir_ / "a.rle", board); }));
    EXPECT_TRUE(board == before);
    write_pattern(dir_ / "a.npy", board, Rule::parse("/2/5"));
    EXPECT_TRUE(refused(read_file(dir_ / "a.npy"), "the value 4 at [0, 0] is not one of the 4 states",
                        {.rule = Rule::parse("/2/4")}));
    EXPECT_TRUE(refused(read_file(dir_ / "a.npy"), "run it under a --rule with more states"));
    for (const char* name : {"b.cells", "b.pbm", "b.pgm"})
        EXPECT_TRUE(throws_saying("it holds two states",
                                  [&] { write_pattern(dir_ / name, board, Rule::parse("/2/5")); }));
}

TEST_F(States, LeaveTheDigestOfLiveCellsAsItWas) {
    Board board = Board::random(100, 70);
    const std::uint64_t digest = board.digest();
    board.set_states(9);
    EXPECT_EQ(board.digest(), digest);
    std::set<std::uint64_t> digests;
    for (std::uint8_t state = 0; state < 9; ++state) {
        board.write_cells({70, 65, 1, 1}, {&state, 1});
        EXPECT_EQ(board.state(70, 65), state);
        digests.insert(board.digest());
    }
    EXPECT_EQ(digests.size(), 9);
    board.set(70, 65, true);
    EXPECT_EQ(board.state(70, 65), 1);
}

TEST(B0, MeansTheSameInEveryFormatAndOnEitherKindOfBoard) {
    const TempDir dir;
    for (const std::string rule : {"B013/S12", "B0123478/S01234678"}) {
        for (const int generation : {1, 2}) {
            SCOPED_TRACE(fmt::format("{} in generation {}", rule, generation));
            Simulation endless(Board::random(9, 7, Boundary::open), Rule::parse(rule));
            Simulation finite(Board::random(9, 7), Rule::parse(rule));
            const auto read_back = [&](const Simulation& saved, const std::string& ending,
                                       const Placement& placement) {
                save_simulation(dir / ("a." + ending), saved, {}, true);
                Simulation loaded =
                    start_simulation({.input = dir / ("a." + ending), .placement = placement});
                loaded.advance(1);
                return Board(loaded.board());
            };
            endless.advance(generation);
            finite.advance(generation);
            EXPECT_EQ(endless.is_inverted(), rule != "B013/S12" || generation == 1);
            EXPECT_FALSE(finite.is_inverted());
            for (const Placement& placement : {Placement{}, Placement{Size{40, 30}}}) {
                for (const std::string ending : {"rle", "mc", "cells", "npy", "pbm", "pgm", "png"})
                    EXPECT_TRUE(read_back(endless, ending, placement) == read_back(endless, "h5", placement))
                        << ending;
            }
            const Placement opened{.boundary = Boundary::open};
            for (const std::string ending : {"rle", "mc", "cells"})
                EXPECT_EQ(read_back(finite, ending, opened).population(),
                          read_back(finite, "h5", opened).population())
                    << ending;
        }
    }
}

TEST(LongRules, FitEveryHeaderOrAreRefused) {
    const TempDir dir;
    const auto with_counts = [](int most) {
        std::string text = "R30,C2,S1,B1";
        for (int count = 3; count < most; count += 2) text += fmt::format(",{}", count);
        return text;
    };
    const Rule rule = Rule::parse(with_counts(3000));
    for (const char* name : {"a.rle", "a.mc", "a.npy", "a.cells", "a.pbm"}) {
        write_pattern(dir / name, read("2o!").board, rule);
        EXPECT_EQ(read_pattern(dir / name).rule, rule) << name;
    }
    EXPECT_TRUE(throws_saying("the limit is 8000", [&] { Rule::parse(with_counts(3720)); }));
}

TEST(Mcell, CentresItsCellsAndMakesUnknownStatesLive) {
    const std::string head =
        "#MCell 4.20\r\n#GAME Larger than Life\r\n#RULE R2,C27,M1,\r\n#RULE S3..5,B4..4,NN\r\n";
    const Pattern pattern = read(head + "#BOARD 9 x 6\r\n#L AaB\r\n#L $aCB\r\n");
    EXPECT_EQ(pattern.format, "MCell");
    EXPECT_EQ(pattern.rule.to_string(), "R2,C27,M1,S3..5,B4..4,NN");
    EXPECT_EQ(pattern.board.boundary(), Boundary::dead);
    EXPECT_EQ(pattern.board.live_box(), (Rect{4, 2, 2, 2}));
    EXPECT_EQ(pattern.board.state(5, 2), 26);
    EXPECT_EQ(pattern.board.state(4, 3), 1);
    ASSERT_EQ(pattern.warnings.size(), 1);
    EXPECT_NE(pattern.warnings[0].find("lacks cell state 27"), std::string::npos);
    const Pattern aged = read("#MCell 2.0\n#L 2AC\n");
    EXPECT_EQ(aged.board.live_box(), (Rect{-1, 0, 3, 1}));
    EXPECT_TRUE(aged.warnings.empty());
    EXPECT_EQ(read("#MCell 4.0\n#DIV #SYSTEM,act=1\n#L A").warnings.size(), 1);
    EXPECT_EQ(read("#MCell 4.0\n#GAME Cyclic CA\n#L A", {.rule = Rule()}).warnings.size(), 1);

    EXPECT_TRUE(refused(head + "#BOARD 2x2\n#L 3A", "3x1 pattern does not fit the 2x2 board"));
    EXPECT_TRUE(refused(head + "#BOARD large\n#L A", "line 5: #BOARD is a size"));
    EXPECT_TRUE(refused(head + "#L A\n#BOARD 9x9", "line 6: #BOARD must come before the cells"));
    EXPECT_TRUE(refused(head + "#L Aa.", "line 5: unexpected character '.'"));
    EXPECT_TRUE(refused(head + "#L AC", "line 5: cell state 3 is not two-state", {.rule = Rule()}));
    EXPECT_TRUE(refused("#MCell 4.0\n#GAME Margolus\nloose text", "line 2: MCell's game"));
    EXPECT_TRUE(refused(head + "#L A$12", "cut short"));
}

TEST(Grids, HaveANameAndASuffixEach) {
    const TempDir dir;
    for (const auto& [suffix, name] : std::map<std::string, std::string>{{"K30*,20", "klein-x"},
                                                                         {"K30,20*", "klein-y"},
                                                                         {"K30*+1,20", "klein-x+1"},
                                                                         {"K30,20*+1", "klein-y+1"},
                                                                         {"C30,20", "cross-surface"},
                                                                         {"S30", "sphere"},
                                                                         {"T30+7,20", "torus-x+7"},
                                                                         {"T30,20-3", "torus-y-3"},
                                                                         {"T0,20", "tube-x"},
                                                                         {"T30,0", "tube-y"},
                                                                         {"P0,20", "strip-x"},
                                                                         {"P30,0", "strip-y"}}) {
        const Board board = read("x = 3, y = 2, rule = B3/S23:" + suffix + "\n3o$o!").board;
        EXPECT_EQ(to_string(board.boundary()), name);
        EXPECT_EQ(parse_boundary(name), board.boundary());
        for (const char* file : {"a.rle", "a.mc", "a.cells"}) {
            write_pattern(dir / file, board);
            EXPECT_PRED_FORMAT2(testing::IsSubstring, "B3/S23:" + suffix, read_file(dir / file));
            EXPECT_TRUE(read_pattern(dir / file).board == board) << suffix << " in " << file;
        }
    }
    const auto grid_of = [](const std::string& suffix, const Placement& placement = {}) {
        return to_string(read("x = 1, y = 1, rule = B3/S23:" + suffix + "\no!", placement).board.boundary());
    };
    EXPECT_EQ(grid_of("k30,20"), "klein-y");
    EXPECT_EQ(grid_of("K31*+1,20"), "klein-x");
    EXPECT_EQ(grid_of("T30+30,20"), "torus");
    EXPECT_EQ(grid_of("T0,20", {.size = Size{50, 20}}), "torus");
    for (const char* suffix :
         {"T30*,20", "K30+1,20*", "P30+1,20", "T0+1,20", "S0", "T30,20,5", "Q9", "T-4", "T3x4"})
        EXPECT_TRUE(throws_saying(suffix, [&] { grid_of(suffix); }));
}

TEST(Grids, OfTheInputsOwnSizeHoldItWhole) {
    for (const char* text : {"x = 4, y = 2\nobo$3bo!", "#CXRLE Pos=5,-9\nx = 4, y = 2\nobo$3bo!",
                             "1 0 1 0\n0 0 0 1\n", "!A board\nO.O.\n...O\n"}) {
        Placement placement;
        set_rule_and_grid(placement, "B3/S23:K4*,2");
        const Board board = read(text, placement).board;
        EXPECT_EQ(board.boundary(), Boundary::klein_x) << text;
        EXPECT_EQ(board.live_cells(), (std::vector<Point>{{0, 0}, {2, 0}, {3, 1}})) << text;
    }
}

}  // namespace
}  // namespace life_hpc::test
