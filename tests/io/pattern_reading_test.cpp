#include <gtest/gtest.h>

#include <cstdio>
#include <map>
#include <sstream>

#include "engine/base/format.hpp"
#include "life_hpc/error.hpp"
#include "life_hpc/patterns.hpp"
#include "tests/io/reading.hpp"
#include "tests/support/memory_limit.hpp"
#include "tests/support/naive_life.hpp"

namespace life_hpc::test {
namespace {

/// A macrocell whose root, at `level`, has every cell alive.
std::string full_macrocell(int level) {
    std::string text = "[M2]\n" + repeated("********$", 8) + "\n";
    for (int k = 4; k <= level; ++k)
        text += std::to_string(k) + repeated(" " + std::to_string(k - 3), 4) + "\n";
    return text;
}

TEST(Reading, GivesEachCaseItsExpectedResult) {
    const std::map<std::string, std::string> causes{
        {"grid_O_on_X.txt", "'X' and 'O' could each be the live symbol: say which with --alive"},
        {"grid_star_on_o.txt", "'o' and '*' could each be the live symbol"},
        {"rle_stray_byte.rle", "line 2: unexpected byte 0xc2"},
        {"points_bare.txt", "put a line 'x,y' or 'row,column' above"},
        {"grid_pos_outside.rle", "outside the 10x10 board"},
        {"grid_too_small.rle", "6x5 pattern does not fit the 4x4 board"},
        {"gz_truncated.rle.gz", "truncated gzip stream"},
        {"mc_forward_ref.mc", "line 4: macrocell node 3 is not defined"},
        {"not_a_pattern.rle", "not a recognised pattern format"},
        {"rle_count_overflow.rle", "line 2: run count too large"},
        {"rle_junk_char.rle", "rle_junk_char.rle: line 2: unexpected character '?'"},
        {"rle_state_B.rle", "cell state B is not two-state"},
        {"rule_digit9.rle", "neighbour count 9"},
        {"life105_rule_then_N.lif", "line 3: #N means B3/S23, but #R on line 2 names B36/S23"},
        {"two_patterns.rle", "line 3: a second pattern begins here"},
        {"size_then_points.txt", "and below any line that is a size"},
        {"size_offset_rows.txt", "line 2: this and line 3 are neither a row"},
        {"hex_rows.txt", "is neither 0 (dead) nor 1 (alive)"},
        {"cut_short.rle", "cut short: it has no '!', and ends after 2 of its 4 rows"},
        {"cut_short.mc", "cut short: macrocell node 5 is never used"},
    };
    std::istringstream index(read_file(source_file("tests/cases/INDEX.tsv")));
    int cases = 0;
    std::string line;
    for (std::getline(index, line); std::getline(index, line); ++cases) {
        const std::string name = line.substr(0, line.find('\t'));
        SCOPED_TRACE(name);
        const std::string path = source_file("tests/cases/" + name);
        const std::string expected = read_file(path + ".expected");
        if (expected.starts_with("REFUSE")) {
            EXPECT_TRUE(throws_saying(causes.at(name), [&] { read_pattern(path); }));
            continue;
        }
        const auto noted = [&](const std::string& key, const std::string& otherwise) {
            const std::size_t start = line.find(key) + key.size();
            return line.find(key) == std::string::npos
                       ? otherwise
                       : line.substr(start, line.find_first_of(":;\t", start) - start);
        };
        const Pattern pattern = read_pattern(path);
        const Rect box = pattern.board.live_box();
        const std::string corner = std::to_string(box.x) + "," + std::to_string(box.y);
        EXPECT_EQ(live_rows(pattern.board), expected);
        EXPECT_EQ(pattern.rule.to_string(), noted("; rule=", "B3/S23"));
        EXPECT_EQ(std::to_string(pattern.generation), noted("; generation=", "0"));
        if (const std::string size = noted("; size=", ""); !size.empty()) {
            EXPECT_EQ(fmt::format("{}x{}", pattern.board.width(), pattern.board.height()), size);
            EXPECT_EQ(pattern.board.boundary(), Boundary::torus);
        } else if (pattern.board.boundary() != Boundary::open) {
            EXPECT_EQ(corner, noted("column,row ", ""));
        }
        EXPECT_EQ(pattern.warnings.size(),
                  name == "rle_missing_bang.rle" || name == "no_final_mark.rle" ? 1U : 0U);
    }
    EXPECT_EQ(cases, 94);
}

TEST(Reading, TakesAGliderHoweverItWasSavedOrPasted) {
    const std::string rle = "x = 3, y = 3, rule = B3/S23\nbo$2bo$3o!\n";
    std::string utf16 = "\xff\xfe";
    std::string big_endian;
    for (const char c : rle) {
        utf16 += {c, '\0'};
        big_endian += {'\0', c};
    }
    for (const std::string& text : std::vector<std::string>{
             utf16,
             "\xfe\xff" + std::string("\0#\0C\xd8\x3d\xde\x00\0\n", 10) + big_endian,
             "#C caf\xe9 \xc2\xa0 \xe2\x96\xa0\nx = 3, y = 3\nbo$2bo$3o!",
             "```text\n.O.\r\r\n..O\r\r\nOOO\r\r\n```\nand a remark",
             ".O\n2.O\n3O\x1a\x1a",
             gzipped(rle.substr(0, 33)) + gzipped(rle.substr(33)) + std::string(9, '\0'),
             "x = 3, y = 3\rbo$2bo$\r3o!\r",
             "\n   x = 3, y = 3\n   bo$2bo$\n   #C note\n   3o!",
             "x\xc2\xa0= 3, y = 3\nbo$2bo$3o!",
             "x = 3, y = 3, rule = B3/S23 bo$2bo$ 3o!",
             "X=3 Y=3 Rule=B3 / S23, skip = 10\nbo$2bo$003o!",
             "x = 3, y = 3, fps = 5, rule = B3/S23:T0,0\nbx$2by$3o!",
             "#P 5 5\n" + rle,
             "#C " + std::string(200000, 'o') + "\n" + rle,
             "  .O\n  ..O  \n  OOO\n\n",
             "#P 1 1\n.*\n\n..*\n***\n",
             "#Life 1.06\n1 0\n\n2\t1\n 0 2\n+1 2\n2, 2",
             "[M2]\n#R LifeHistory\n1 2 1 0 4\n1 0 0 3 0\n1 1 5 0 0\n1 1 0 0 0\n2 1 2 3 4\n",
         }) {
        EXPECT_EQ(live_rows(read(text).board), ".O.\n..O\nOOO\n") << text.substr(0, 80);
    }
}

TEST(Reading, RepairsNoBytes) {
    EXPECT_TRUE(refused(std::string("\xfe\xff\0o\xd8\x3d\0!", 8), "in: its byte-order mark declares UTF-16"));
    EXPECT_TRUE(refused(std::string("\xff\xfeo\0!", 5), "damaged or cut short"));
    EXPECT_TRUE(
        refused("x = 3, y = 3\nbo$\xa0"
                "2bo$3o!",
                "line 2: unexpected byte 0xa0"));
}

TEST(Reading, FindsARuleWithNoBlankBeforeIt) {
    for (const char* text : {"#rb36/s23\no!", "#rs23/b36\no!", "#rHighLife\no!", "[M2]\n#Rb36/s23\n*$\n",
                             "[M2]\n#RHighLife\n*$\n", "#Life 1.05\n#N\n#Rb36s23\n*\n",
                             "#Life 1.05\n#R 23/36\n#N Replicator\n*\n"})
        EXPECT_EQ(read(text).rule.to_string(), "B36/S23") << text;
    EXPECT_EQ(read("#rotated by a quarter\n#Remark\no!").rule, Rule());
}

TEST(Reading, TakesAPipe) {
    FILE* pipe = popen("printf 'x = 3, y = 1\\n2o'; sleep 0.1; echo 'o!'", "r");
    EXPECT_EQ(live_rows(read_pattern("/dev/fd/" + std::to_string(fileno(pipe))).board), "OOO\n");
    pclose(pipe);
}

TEST(Reading, JoinsWhatFallsAcrossTwoBlocks) {
    const std::string cells = "\r\nx = 15, y = 2\r\n12o$\r\n13b2o?";
    for (std::size_t back = 0; back <= cells.size(); ++back) {
        const std::string comment = "#C" + std::string(65534 - back, ' ');
        EXPECT_TRUE(refused(comment + cells, "line 4: unexpected character '?'")) << back;
        EXPECT_EQ(live_rows(read(comment + cells.substr(0, cells.size() - 1)).board),
                  "OOOOOOOOOOOO...\n.............OO\n");
    }
}

TEST(Reading, RefusesRatherThanGuesses) {
    std::string corrupt = gzipped("x = 3, y = 1\n3o!" + std::string(100000, ' '));
    corrupt[corrupt.size() - 6] ^= 1;
    for (const auto& [text, cause] : std::vector<std::pair<std::string, std::string>>{
             {"", "empty"},
             {"#C only words\n", "only comments"},
             {"hello world\n", "line 1: not a recognised"},
             {"x = 3, y = 1, rule = LifeSuper\nAGA!", "state G is not two-state"},
             {"#rb2-a/s12/c300\n3o!", "count of states"},
             {"#Life 1.05\n#R 23/36\n***\n#N\n", "line 4: the rule must come before"},
             {"x = 12, y = 1\n1\x1a"
              "2o!",
              "byte 0x1a"},
             {"x = 12, y = 1\n1\xef\xbb\xbf"
              "2o!",
              "byte 0xef"},
             {"1k@!\n3O2\n", "line 2: a dblife count"},
             {"3O\n2h@!\nO\n", "line 2: a dblife offset"},
             {"\x89HDF\r\n\x1a\n", "checkpoint must be a plain file"},
             {"#MCell 4.20\n#GAME Margolus\n#L 3A\n", "line 2: MCell's game 'Margolus'"},
             {corrupt, "corrupt gzip"},
             {"x = 3, y = 1, B36/S23\n3o!", "cannot read the header"},
             {"x = 3, y = 1, law = B36/S23\n3o!", "cannot read the header"},
             {"x = 3, y = 1\n0o!", "count cannot be 0"},
             {"x = 3, y = 1\nopAo!", "state pA"},
             {"x = 3, y = 1\no$\n#r 23/36\no!", "line 3: the rule must come before"},
             {"x = 3, y = 1, rule = LifeHistory\nAFA!", "kills its neighbours"},
             {"x = 3, y = 1, rule = B3/S23:T30+7,20+1\n3o!", "only one pair of edges can be shifted"},
             {"x = 3, y = 1, rule = B3/S23:C9,0\n3o!", "only :T and :P"},
             {"x = 3, y = 1, rule = B3/S23:S9,8\n3o!", "a sphere is a square"},
             {"x = 3, y = 1, rule = B3/S23:T9x9\n3o!", "cannot read the grid"},
             {"#CXRLE Gen=18446744073709551616\no!", "generation"},
             {"#CXRLE Pos=1.5,2\no!", "Pos"},
             {"#CXRLE Pos=1073741823,0\n2o!", "outside"},
             {"o2147483648bo!", "too large"},
             {"!c\n.O.\n.?.\n", "line 3: unexpected character '?'"},
             {"!c\n O\n  O\n", "line 3: this row is indented"},
             {"!c\nO O\n", "unexpected character ' '"},
             {"#Life 1.06\n1 2\n3\n", "line 3: expected two whole numbers"},
             {"#Life 1.06\n1 99999999999999999999999\n", "too large"},
             {"[M2]\n*$\n5 1 0 0 0\n", "has level 3, not 4"},
             {"[M2]\n.........*$\n", "larger than 8x8"},
             {"[M2]\n1 0 2 0 0\n", "not two-state"},
             {"xs6_69", "promises 6 cells but holds 4"},
             {"xp2_7y", "cut short"},
             {"yl144_1_16_afb5f3db909e60548f086e22ee3353ac", "only xs, xp and xq"},
             {"xs4_33\nxs4_33\n", "line 2"},
         }) {
        EXPECT_TRUE(refused(text, cause));
    }
    const TempDir dir;
    EXPECT_TRUE(throws_saying("Is a directory", [&] { read_pattern(dir.path()); }));
    EXPECT_TRUE(throws_saying("No such file", [] { read_pattern("xs4_33.rle"); }));
}

TEST(Reading, HeedsWhatCommentsSay) {
    for (const char* text :
         {"#C first\n#CXRLE Pos=5,-7\no!", "#R 5 -7\n#N\nx = 1, y = 1\no!", "#R 1 1\n#CXRLE Pos=5,-7\no!"})
        EXPECT_EQ(read(text).board.live_box(), (Rect{5, -7, 1, 1})) << text;
    for (const char* text :
         {"#R 23/36\n#N\nx = 1, y = 1\no!", "#R 23/3\nx = 1, y = 1, rule = B36/S23\no!",
          "!rule = HighLife (B36/S23).\nO", "# Rule: HighLife\n010\n110\n", "Rule: 23/36\n010\n110\n",
          "Look:\n\n-- Ann\n```\nx = 1, y = 1, rule = B36/S23\no!\n```"}) {
        EXPECT_EQ(read(text).rule, Rule::parse("B36/S23")) << text;
        EXPECT_TRUE(read(text).warnings.empty()) << text;
    }
    EXPECT_EQ(read("!Rule: two or three neighbours\nO").rule, Rule());
    EXPECT_TRUE(refused("!Rule: 345/2/400\nO", "count of states"));
    EXPECT_EQ(read("#Life 1.05\n#R 23/36\n#N\n*", {.rule = Rule()}).rule, Rule());
}

TEST(Reading, RefusesWhatIsCutShortOrDoubled) {
    for (const auto& [text, cause] : std::vector<std::pair<std::string, std::string>>{
             {"x = 1, y = 2\no$", "after 1 of its 2 rows"},
             {"x = 9, y = 1\no3", "ends in a count"},
             {"[M2]\n*$\n.*$\n", "cut short"},
             {"[M2]\n#FRAMES 2 0 2^0\n*$\n4 1 0 0 0\n#FRAME 0 2\n", "1 of its 2 frames"},
             {"o!x = 1, y = 1\no!", "line 1: a second pattern"},
             {"bo!\n\n#N Next\nx=1,y=1\no!", "line 4: a second pattern"},
             {"x = 2, y = 1\n\x1b[1m2o!", "colour codes"}})
        EXPECT_TRUE(refused(text, cause)) << text;
}

TEST(Reading, KnowsATimelinesLastFrameAndTheReleasesB0Macrocells) {
    const Pattern last =
        read("[M2]\n#G 7\n#FRAMES 3 5 2^3\n*$\n4 1 0 0 0\n#FRAME 0 2\n4 1 1 0 0\n#FRAME 1 3\n#FRAME 2 2\n");
    EXPECT_EQ(last.board.population(), 1U);
    EXPECT_EQ(last.generation, 21U);
    EXPECT_EQ(read("[M2] (life-hpc)\n#R B0/S8:T20,20\n*$\n4 1 0 0 0\n").board.population(), 1U);
    EXPECT_EQ(read("[M2] (golly 3.3)\n#R B0/S8:T20,20\n*$\n4 1 0 0 0\n").board.population(), 399U);
}

TEST(Reading, DecodesEveryLetterOfAnApgcode) {
    EXPECT_EQ(live_rows(read_pattern("xp2_1w1x1y01zg").board),
              "O..O...O....O\n" + repeated(".............\n", 8) + "O............\n");
    EXPECT_EQ(read_pattern("xs4_33/b36s23").rule, Rule::parse("HighLife"));
}

TEST(Reading, FindsASmallPatternInADeepMacrocell) {
    std::string text = "[M2]\n**$\n";
    for (int level = 4; level < 200; ++level)
        text += std::to_string(level) + " " + std::to_string(level - 3) + " 0 0 0\n";
    EXPECT_EQ(read(text + "200 0 0 0 197\n").board.live_box(), (Rect{0, 1, 2, 1}));
    EXPECT_TRUE(refused(text + "200 197 0 0 197\n", "too large"));
}

TEST(Placement, FollowsTheFileUnlessOverridden) {
    const auto corner = [](const std::string& text, const Placement& placement = {}) {
        const Rect box = read(text, placement).board.live_box();
        return Point{box.x, box.y};
    };
    const Placement ten{.size = Size{10, 10}};
    EXPECT_EQ(corner("x = 3, y = 1, rule = B3/S23:T10,8\n3o!"), (Point{4, 4}));
    EXPECT_EQ(corner("x = 0, y = 0, rule = B3/S23:P10,8\n3o!"), (Point{0, 0}));
    EXPECT_EQ(corner("#r 23/3:T10,8\n3o!"), (Point{5, 4}));
    EXPECT_EQ(corner("x = 0, y = 0, rule = B3/S23:T90,90\n3o!", ten), (Point{4, 5}));
    EXPECT_EQ(corner("x = 7, y = 3\n3o!", ten), (Point{2, 4}));
    EXPECT_EQ(corner("x = 1, y = 1\n5o!", ten), (Point{3, 5}));
    EXPECT_EQ(corner("x = 99, y = 99\n5o!", ten), (Point{3, 5}));
    EXPECT_EQ(corner("x = 99, y = 99\n50$50b5o!", ten), (Point{3, 5}));
    EXPECT_EQ(corner("O.........\n" + repeated("..........\n", 9), ten), (Point{0, 0}));
    EXPECT_EQ(corner("x = 2000000000, y = 2000000000\n5o!"), (Point{-2, 0}));
    EXPECT_EQ(corner("#CXRLE Pos=-5,2\nbo!", ten), (Point{1, 7}));
    EXPECT_EQ(corner("#Life 1.06\n-5 2\n", ten), (Point{0, 7}));
    EXPECT_EQ(corner("#CXRLE Pos=-5,2\nbo!", {.size = ten.size, .at = Point{3, 4}}), (Point{4, 4}));
    EXPECT_EQ(corner("#Life 1.06\n9000000000 7\n8999999999 8\n", {.size = ten.size, .at = Point{3, 4}}),
              (Point{3, 4}));
    EXPECT_EQ(corner("[M2]\n$..*$\n", {.at = Point{-3, 4}}), (Point{-3, 4}));

    const std::string plane = "x = 1, y = 1, rule = B3/S23:P4,6\no!";
    EXPECT_EQ(read("o!", ten).board.boundary(), Boundary::torus);
    EXPECT_EQ(read(plane, ten).board.boundary(), Boundary::dead);
    EXPECT_EQ(read(plane, {.boundary = Boundary::torus}).board.height(), 6);
    EXPECT_EQ(read(plane, {.boundary = Boundary::open}).board.width(), Board::max_side);
    EXPECT_EQ(read("x = 1, y = 1, rule = B3/S23:K4*,6\no!", {.boundary = Boundary::torus}).board.height(), 6);
    EXPECT_TRUE(refused("o!", "needs a size", {.boundary = Boundary::dead}));
    EXPECT_EQ(read("#CXRLE Pos=50,50\nx = 7, y = 3\n$bo!", {.boundary = Boundary::dead}).board.live_box(),
              (Rect{1, 1, 1, 1}));
    EXPECT_TRUE(refused("o!", "no size", {.size = ten.size, .boundary = Boundary::open}));
    EXPECT_TRUE(refused("3o!", "at 8,0 lies outside", {.size = ten.size, .at = Point{8, 0}}));
    EXPECT_TRUE(refused("o!", "outside", {.at = Point{INT64_MAX, INT64_MIN}}));
}

TEST(Placement, ARulesSuffixIsASizeAndABoundary) {
    Placement placement;
    set_rule_and_grid(placement, "HighLife:P30,20");
    EXPECT_EQ(placement.rule, Rule::parse("B36/S23"));
    EXPECT_EQ(placement.size, (Size{30, 20}));
    EXPECT_EQ(placement.boundary, Boundary::dead);
    EXPECT_TRUE(
        throws_saying("contradicts --boundary", [&] { set_rule_and_grid(placement, "B3/S23:T30,20"); }));
    EXPECT_TRUE(throws_saying("contradicts --size", [&] { set_rule_and_grid(placement, "B3/S23:P30"); }));
    EXPECT_TRUE(throws_saying("Klein", [&] { set_rule_and_grid(placement, "B3/S23:K30*,20*"); }));
}

TEST(Placement, ARuleReplacesAnUnsupportedOneOnlyForTwoStateCells) {
    const Placement high_life{.rule = Rule::parse("B36/S23")};
    const Pattern pattern = read("x = 2, y = 1, rule = WireWorld\n2o!", high_life);
    EXPECT_EQ(pattern.rule, high_life.rule);
    EXPECT_EQ(pattern.warnings.size(), 1U);
    EXPECT_TRUE(refused("x = 2, y = 1, rule = WireWorld\nAC!", "not two-state", high_life));
}

TEST(Reading, StoresOnlyThePartAskedForButChecksAll) {
    const TempDir dir;
    const Placement placement{.size = Size{300, 200}};
    const std::string cells = repeated("100ob" + repeated("2o3b", 20) + "$", 150);
    for (const std::string& text : {cells + "!", "#CXRLE Pos=-99,-70\n" + cells + "!", full_macrocell(7)}) {
        Board expected = read(text, placement).board;
        for (int y = 0; y < 200; ++y) {
            for (int x = 0; x < 300; ++x) {
                if (y < 64 || y >= 128) expected.set(x, y, false);
            }
        }
        EXPECT_TRUE(same_cells(read_band(dir.write("p", text), placement, 1, 4), expected));
    }
    EXPECT_THROW(read_band(dir.write("p", cells + "301o!"), placement, 1, 4), InputError);
}

TEST(Limits, RefuseWhatExpandsTooFar) {
    EXPECT_TRUE(refused(full_macrocell(30), "too large", {.size = Size{1 << 30, 1 << 30}, .at = Point{}}));
    EXPECT_TRUE(refused(full_macrocell(100), "too large"));
    EXPECT_TRUE(
        refused(gzipped("#C") + repeated(gzipped(std::string(1 << 20, 'x')), 65), "expands past the limit"));
}

TEST(Limits, RefuseWhatDoesNotFitUnderAUlimit) {
    if (!MemoryLimit::works) GTEST_SKIP() << "AddressSanitizer cannot run under a ulimit";
    const std::string sparse =
        gzipped("x = 1, y = 1\n") + repeated(gzipped(repeated("o2000b", 1000) + "2000$"), 1000);
    const MemoryLimit limit(200 << 20);
    EXPECT_TRUE(refused(full_macrocell(16), "too large", {.size = Size{1 << 17, 1 << 17}}));
    EXPECT_TRUE(refused("2000000000o!", "too large"));
    EXPECT_TRUE(refused(sparse, "too large"));
    EXPECT_EQ(
        read("x = 2000000000, y = 2000000000, rule = B3/S23:T2000000000\no1999999999$o!").board.population(),
        2U);
}

}  // namespace
}  // namespace life_hpc::test
