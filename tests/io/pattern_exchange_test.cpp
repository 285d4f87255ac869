// What we write, read back by us and by Golly; and what Golly ships, read by us.
#include <gtest/gtest.h>

#include <sstream>

#include "engine/base/stopping.hpp"
#include "engine/io/patterns/writer.hpp"
#include "life_hpc/error.hpp"
#include "life_hpc/patterns.hpp"
#include "life_hpc/simulation.hpp"
#include "life_hpc/simulation_io.hpp"
#include "tests/support/memory_limit.hpp"
#include "tests/support/naive_life.hpp"
#include "tests/support/objects.hpp"
#include "tests/support/process.hpp"
#include "tests/support/random_rules.hpp"
#include "tests/support/seeds.hpp"

namespace life_hpc::test {
namespace {

namespace fs = std::filesystem;

TEST(Writing, RleKeepsPositionGenerationRuleAndGrid) {
    const TempDir dir;
    Board board(200, 9, Boundary::dead);
    draw(board, 2, 1, glider);
    draw(board, 50, 6, {std::string(100, 'O')});
    write_pattern(dir / "a.RLE", board, Rule::parse("B36/S23"), 5000000000);
    EXPECT_EQ(
        read_file(dir / "a.RLE"),
        "#CXRLE Pos=-98,-3 Gen=5000000000\nx = 148, y = 6, rule = B36/S23:P200,9\nbo$2bo$3o3$48b100o!\n");
    write_pattern(dir / "b.rle", Board::open_plane());
    EXPECT_EQ(read_file(dir / "b.rle"), "#CXRLE Pos=0,0 Gen=0\nx = 0, y = 0, rule = B3/S23\n!\n");
}

TEST(Writing, EveryFormatReadsBackTheSame) {
    const TempDir dir;
    for (const Size size : {Size{1, 1}, Size{64, 64}, Size{63, 130}, Size{129, 1}, Size{1100, 700}}) {
        for (const double density : {0.0, 0.002, 0.5, 0.99, 1.0}) {
            const Board board = Board::random(size.width, size.height, Boundary::torus, {density, 7}, 1);
            for (const char* name : {"a.rle", "a.rle.gz", "a.cells"}) {
                write_pattern(dir / name, board);
                const Pattern pattern = read_pattern(dir / name, {.size = size});
                EXPECT_TRUE(same_cells(pattern.board, board)) << name << " at density " << density;
                EXPECT_TRUE(pattern.warnings.empty());
            }
            std::istringstream lines(read_file(dir / "a.rle"));
            for (std::string line; std::getline(lines, line);) {
                ASSERT_LE(line.size(), 70U);
                ASSERT_TRUE(line.find('=') != std::string::npos ||
                            std::string("bo$!").find(line.back()) != std::string::npos)
                    << line;
            }
        }
    }
    EXPECT_TRUE(read_file(dir / "a.rle.gz").starts_with("\x1f\x8b"));
}

TEST(Writing, WhatWeWriteKeepsItsRuleAndBoardOrIsRefused) {
    const TempDir dir;
    Board plane = Board::open_plane();
    draw(plane, -70, 5, glider);
    for (const auto& [board, rule] :
         std::vector<std::pair<Board, std::string>>{{plane, "B3/S23"},
                                                    {plane, "MAPARYXfg"},
                                                    {Board::open_plane(), "B36/S23"},
                                                    {Board::random(70, 9, Boundary::dead), "B2-a/S12"},
                                                    {Board::random(400, 500), "B0123478/S34678"},
                                                    {Board::random(65, 3), "B03/S23"}}) {
        const Simulation simulation(board, Rule::parse(rule), {}, 7);
        for (const std::string name : {"a.rle", "a.mc", "a.cells", "a.pbm", "a.pgm", "a.png", "a.npy"}) {
            SCOPED_TRACE(name + " " + rule);
            if (name == "a.npy" && board.boundary() != Boundary::open) continue;  // it holds only cells
            save_simulation(dir / name, simulation);
            const Pattern pattern = read_pattern(dir / name);
            EXPECT_TRUE(pattern.board == board);
            EXPECT_EQ(pattern.board.boundary(), board.boundary());
            EXPECT_EQ(pattern.rule, simulation.rule());
            EXPECT_TRUE(pattern.warnings.empty());
        }
    }
    write_png(dir / "map.png", Board::random(300, 200), {.image_size = 100});
    EXPECT_TRUE(throws_saying("density map", [&] { read_pattern(dir / "map.png"); }));
    write_png(dir / "part.png", Board::random(300, 200), {Rect{0, 0, 3, 3}});
    EXPECT_EQ(read_pattern(dir / "part.png").board.boundary(), Boundary::open);
}

TEST(Writing, CornersOfThePlaneCostNothing) {
    const TempDir dir;
    Board board = Board::open_plane();
    for (const std::int64_t x : {-Board::max_side / 2, Board::max_side / 2 - 3}) {
        for (const std::int64_t y : {-Board::max_side / 2, Board::max_side / 2 - 3})
            draw(board, x, y, glider);
    }
    write_pattern(dir / "a.rle", board);
    EXPECT_TRUE(same_cells(read_pattern(dir / "a.rle").board, board));

    EXPECT_THROW(write_pattern(dir / "a.cells", board), InputError);
    EXPECT_THROW(write_pattern(dir / "a.txt", board), InputError);
    EXPECT_EQ(dir.names(), std::vector<std::string>{"a.rle"});
    EXPECT_NO_THROW(detail::check_size_for(detail::BoardFile::cells, {65536, 65536}));
    EXPECT_THROW(detail::check_size_for(detail::BoardFile::cells, {65536, 65537}), InputError);
}

TEST(Writing, RowsShowTheBoardOrOnThePlaneTheLiveBox) {
    const auto printed = [](const Board& board) {
        std::ostringstream rows;
        print_rows(rows, board);
        return rows.str();
    };
    Board board(5, 5);
    draw(board, 1, 1, glider);
    EXPECT_EQ(printed(board), ".....\n..O..\n...O.\n.OOO.\n.....\n");
    Board plane = Board::open_plane();
    EXPECT_EQ(printed(plane), "");
    draw(plane, -1, -1, glider);
    EXPECT_EQ(printed(plane), ".O.\n..O\nOOO\n");

    std::ostream closed(nullptr);
    EXPECT_THROW(print_rows(closed, board), ResourceError);
}

TEST(Writing, AnUnfinishedWriterLeavesTheOldFile) {
    const TempDir dir;
    const std::string path = dir.write("a.rle", "old");
    const std::function<bool()> stop = [] { return true; };
    const detail::StopScope scope(stop);
    EXPECT_THROW(write_pattern(path, Board::random(9, 9)), CancelledError);
    EXPECT_EQ(read_file(path), "old");
    EXPECT_EQ(dir.names().size(), 1U);
}

TEST(Classics, DoWhatTheirCommentsSay) {
    const auto after = [](const std::string& name, int generations) {
        Pattern pattern = read_pattern(source_file("data/patterns/" + name + ".rle"));
        Simulation simulation(std::move(pattern.board), pattern.rule);
        simulation.advance(generations);
        return simulation.board();
    };
    EXPECT_EQ(after("glider", 400).live_box(), (Rect{99, 99, 3, 3}));
    EXPECT_EQ(after("lightweight-spaceship", 400).live_box(), (Rect{-202, -2, 5, 4}));
    EXPECT_TRUE(same_cells(after("pulsar", 3), after("pulsar", 0)));
    EXPECT_EQ(after("pulsar", 1).population(), 56U);
    EXPECT_EQ(after("r-pentomino", 1103).population(), 116U);
    EXPECT_EQ(after("acorn", 5206).population(), 633U);
    EXPECT_EQ(after("gosper-glider-gun", 300).population(), 36U + 10 * 5);
    EXPECT_EQ(after("replicator", 12).population(), 24U);
}

class Golly : public testing::Test {
protected:
    void SetUp() override {
        if (!fs::exists(patterns)) GTEST_SKIP() << "the golly package is not installed";
    }

    static std::uint64_t population_at(const std::string& path, std::uint64_t generation,
                                       const Rule& rule = {}) {
        const char* algorithm = rule.to_string()[0] == 'R'              ? "Larger than Life"
                                : rule.states() > 2                     ? "Generations"
                                : path.find(".mc") != std::string::npos ? "HashLife"
                                                                        : "QuickLife";
        const Outcome outcome = run({"bgolly", "-a", algorithm, "-m", std::to_string(generation), path});
        EXPECT_EQ(outcome.status, 0) << outcome.err;
        std::string digits = outcome.out.substr(outcome.out.rfind(": ") + 2);
        std::erase(digits, ',');
        return std::stoull(digits);
    }

    /// Golly keeps the position and generation only in a macrocell, which is left as golly.mc.
    static Pattern after(const std::string& path, std::uint64_t generation, const TempDir& dir,
                         std::uint64_t step = 1, const std::string& algorithm = "HashLife") {
        const std::string saved = dir / "golly.mc";
        fs::remove(saved);
        EXPECT_EQ(run({"bgolly", "-a", algorithm, "-m", std::to_string(generation), "-i",
                       std::to_string(step), "-o", saved, path})
                      .status,
                  0);
        return read_pattern(saved);
    }

    const fs::path patterns = "/usr/share/golly/Patterns";
};

TEST_F(Golly, OpensOurRleAtTheSamePlaceAndGeneration) {
    const TempDir dir;
    Board plane = Board::open_plane();
    draw(plane, -1000, 77, glider);
    for (const Board& board :
         {plane, Board::random(41, 30, Boundary::torus, {0.3, 3}), Board::random(40, 31, Boundary::dead)}) {
        write_pattern(dir / "ours.rle", board, Rule::parse("B36/S23"), 1000);
        const Pattern theirs = after(dir / "ours.rle", 1016, dir);
        Simulation ours(board, Rule::parse("B36/S23"));
        ours.advance(16);
        EXPECT_GT(ours.board().population(), 0U);
        EXPECT_TRUE(same_cells(theirs.board, ours.board()));
        EXPECT_EQ(theirs.generation, 1016U);
    }
}

TEST_F(Golly, SpellsAndRunsRandomRulesOfEveryKindAsWeDo) {
    const TempDir dir;
    std::mt19937_64 random(seed_or(9));
    for (int round = 0; round < 48; ++round) {
        std::string text;
        // Under B0, Golly's walls are not dead.
        do text = random_rule_text(rule_kinds[round % std::size(rule_kinds)], random);
        while (Rule::parse(text).next_state(false, 0));
        SCOPED_TRACE(text);
        const Rule rule = Rule::parse(text);
        if (text.starts_with("MAP"))
            text = rule.to_string();  // Golly 3 keeps a MAP's spare bits, and 5 clears them
        Simulation ours(
            Board::random(61, 50, round % 4 == 0 ? Boundary::dead : Boundary::torus, {0.5, random()}), rule);
        write_pattern(dir / "ours.rle", ours.board(), rule);
        std::string file = read_file(dir / "ours.rle");
        file.replace(file.find(rule.to_string()), rule.to_string().size(), text);
        ours.advance(3);
        EXPECT_TRUE(same_cells(ours.board(), after(dir.write("typed.rle", file), 3, dir).board));
        EXPECT_PRED_FORMAT2(testing::IsSubstring, "#R " + rule.to_string() + ":",
                            read_file(dir / "golly.mc"));
    }
}

TEST(Writing, OurOwnTextIsRefusedWithoutAnyOfItsLastLines) {
    const TempDir dir;
    for (const std::string name : {"a.mc", "a.cells"}) {
        save_simulation(dir / name, Simulation(Board::random(70, 40)));
        for (std::string text = read_file(dir / name); std::ranges::count(text, '\n') > 1;) {
            text.resize(text.rfind('\n', text.size() - 2) + 1);
            EXPECT_TRUE(refused(text, "cut short")) << text;
        }
    }
}

TEST_F(Golly, HoldsTheSameBoardsUnderB0) {
    const TempDir dir;
    for (const char* text : {"B0123478/S34678", "B03/S23", "B0124/S036H"}) {
        for (const std::uint64_t first : {0, 1}) {
            Simulation ours(Board::random(61, 50), Rule::parse(text), {}, first);
            save_simulation(dir / "ours.rle", ours);
            ours.advance(3);
            save_simulation(dir / "later.rle", ours);
            run({"bgolly", "-m", std::to_string(first + 3), "-o", dir / "golly.rle", dir / "ours.rle"});
            // Under another rule, the cells are read as they are written.
            const auto written = [&](const char* name) {
                return live_rows(read_pattern(dir / name, {.rule = Rule()}).board);
            };
            EXPECT_EQ(written("later.rle"), written("golly.rle")) << text << " from " << first;
        }
    }
}

TEST_F(Golly, GivesOurCellsForItsNonTotalisticPatterns) {
    const TempDir dir;
    int compared = 0;
    for (const auto& entry : fs::recursive_directory_iterator(patterns / "Non-Totalistic")) {
        if (entry.path().extension() != ".rle") continue;
        // Where a file has no position, bgolly does not centre it.
        const bool has_position = read_file(entry.path()).starts_with("#CXRLE");
        Pattern pattern =
            read_pattern(entry.path(), {.at = has_position ? std::nullopt : std::optional(Point{0, 0})});
        Simulation ours(std::move(pattern.board), pattern.rule);
        ours.advance(100);
        EXPECT_TRUE(same_cells(ours.board(), after(entry.path(), pattern.generation + 100, dir).board))
            << entry.path();
        ++compared;
    }
    EXPECT_GE(compared, 14);
}

TEST_F(Golly, OpensOurMacrocellsAtTheSamePlaceAndGeneration) {
    const TempDir dir;
    Board plane = Board::open_plane();
    draw(plane, -1000, 77, glider);
    for (const Board& board : {plane, Board::open_plane(), Board::random(141, 130, Boundary::torus, {0.3, 3}),
                               Board::random(40, 31, Boundary::dead)}) {
        const Rule rule = Rule::parse("B36/S23");
        write_pattern(dir / "ours.mc.gz", board, rule, 1000);
        EXPECT_TRUE(same_cells(read_pattern(dir / "ours.mc.gz").board, board));
        Simulation ours(board, rule);
        ours.advance(16);
        const Pattern theirs = after(dir / "ours.mc.gz", 1016, dir);
        EXPECT_TRUE(same_cells(theirs.board, ours.board()));
        EXPECT_TRUE(theirs.generation == 1016 && theirs.rule == rule);
    }
}

TEST_F(Golly, GivesOurCellsForItsHashLifePatterns) {
    const TempDir dir;
    constexpr std::uint64_t generations = 3 << 12;
    int compared = 0;
    for (const auto& entry : fs::directory_iterator(patterns / "HashLife")) {
        if (entry.path().stem() == "wolfram22") continue;  // not a two-dimensional rule
        Pattern pattern = read_pattern(entry.path());
        write_pattern(dir / "start.mc", pattern.board, pattern.rule);
        Simulation ours(std::move(pattern.board), pattern.rule, {.algorithm = "hashlife"});
        ours.advance(generations);
        // bgolly does not centre RLE.
        const bool is_macrocell = pattern.format == "macrocell";
        const Pattern theirs = after(is_macrocell ? entry.path().string() : dir / "start.mc",
                                     (is_macrocell ? pattern.generation : 0) + generations, dir, generations);
        EXPECT_TRUE(ours.board() == theirs.board) << entry.path();
        ++compared;
    }
    EXPECT_GE(compared, 25);
}

TEST_F(Golly, PlacesPatternsOnAGridWhereWeDo) {
    const TempDir dir;
    for (const char* text :
         {"x = 3, y = 2, rule = B3/S23:T8,6\n3o$o!", "x = 4, y = 3, rule = B3/S23:P9,7\n4o$o$o!",
          "x = 30, y = 2, rule = B3/S23:T9,6\n3o$o!", "#r 23/3:T9,8\n3o$o!\n",
          "#Life 1.05\n#P -3 1\n.**\n*\n", "#Life 1.06\n-3 1\n4 -9\n", "[M2]\n$.**$\n4 0 1 0 0\n"}) {
        const std::string path = dir.write("in", text);
        EXPECT_TRUE(same_cells(read_pattern(path).board, after(path, 0, dir).board)) << text;
    }
}

TEST_F(Golly, RunsOurFilesWithStatesOnEveryGridAsWeDo) {
    const TempDir dir;
    for (const std::string rule :
         {"345/2/4", "12/34/200", "12/2-a/5", "34/2/4H", "1/1/3V", "MAPFgFoF2gXgH5oF4B+gH4A6A/7"}) {
        for (const std::string grid : {"", ":T41-9,30", ":T40,31+7", ":K40*,31", ":K40*+1,31", ":K41,30*+1",
                                       ":C41,30", ":S33", ":T0,30", ":P40,0"}) {
            SCOPED_TRACE(rule + grid);
            Placement placement;
            set_rule_and_grid(placement, rule + grid);
            const Size size =
                is_endless(placement.boundary.value_or(Boundary::open)) ? Size{40, 30} : *placement.size;
            Simulation simulation(
                Board::random(size.width, size.height, placement.boundary.value_or(Boundary::open)),
                *placement.rule);
            simulation.advance(3);
            const std::string ours = dir / (grid.size() % 2 == 0 ? "ours.mc" : "ours.rle");
            write_pattern(ours, simulation.board(), simulation.rule(), 3);
            simulation.advance(37);
            EXPECT_TRUE(after(ours, 40, dir, 1, "Generations").board == simulation.board());
        }
    }
}

TEST_F(Golly, ShipsNoPatternThatWeMisread) {
    const MemoryLimit limit(500 << 20);
    int compared = 0;
    for (const auto& entry : fs::recursive_directory_iterator(patterns)) {
        const std::string path = entry.path();
        if (!entry.is_regular_file() || path.ends_with(".lua") || path.ends_with(".zip")) continue;
        SCOPED_TRACE(path);
        try {
            Pattern pattern = read_pattern(path);
            Simulation simulation(std::move(pattern.board), pattern.rule, {.threads = 1});
            simulation.advance(100);
            // Under LifeHistory Golly counts dead cells that bear a mark.
            if (read_file(path).find("rule = LifeHistory") != std::string::npos) continue;
            EXPECT_EQ(simulation.board().population(),
                      population_at(path, pattern.generation + 100, pattern.rule));
            ++compared;
        } catch (const InputError& error) {
            EXPECT_PRED_FORMAT2(testing::IsSubstring, "not supported", error.what());
        }
    }
    EXPECT_GE(compared, 228);
}

}  // namespace
}  // namespace life_hpc::test
