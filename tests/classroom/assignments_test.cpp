#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <cstdlib>
#include <random>
#include <sstream>

#include "engine/base/format.hpp"
#include "tests/classroom/classroom.hpp"
#include "tests/support/seeds.hpp"

namespace life_hpc::test {
namespace {

const std::string example_file = source_file("data/classroom/LifeInput");
const std::string prompt = "(C)ontinue or (Q)uit [C]: \n";

const std::vector<RowsAndColumns> biospheres{{},
                                             {{4, 4}},
                                             {{3, 4}, {4, 4}, {5, 4}},
                                             {{4, 4}, {4, 5}, {5, 4}, {5, 5}},
                                             {{2, 3}, {2, 7}, {3, 4}, {4, 4}, {4, 6}, {6, 5}, {6, 6}, {6, 7}},
                                             required_case};

/// What a terminal of 24 by 80 shows, with `keys` typed ahead.
std::string on_terminal(const std::string& arguments, const std::string& keys = "",
                        const std::string& environment = "") {
    const int terminal = posix_openpt(O_RDWR | O_NOCTTY);
    EXPECT_TRUE(terminal >= 0 && grantpt(terminal) == 0 && unlockpt(terminal) == 0);
    EXPECT_EQ(write(terminal, keys.data(), keys.size()), std::ssize(keys));
    Process process(
        {"sh", "-c",
         fmt::format("exec <{0} >{0}; stty rows 24 cols 80 -onlcr; TERM=xterm NO_COLOR= {1} \"$0\" {2}",
                     ptsname(terminal), environment, arguments),
         program("life-classroom")});
    std::string screen;
    std::array<char, 4096> block{};
    for (ssize_t size = 0; (size = read(terminal, block.data(), block.size())) > 0;)
        screen.append(block.data(), size);
    EXPECT_EQ(process.wait().status, 0);
    close(terminal);
    return screen;
}

/// The boards in the output, each without its heading.
Words boards_in(const std::string& output) {
    Words boards;
    std::istringstream lines(output);
    for (std::string line; std::getline(lines, line);) {
        if (line.starts_with("Turn")) boards.emplace_back();
        if (line.starts_with('|')) boards.back() += line;
    }
    return boards;
}

TEST(Biosphere, EveryCaseAtEveryLevelAndSizeMatchesTheOracle) {
    for (int number = 1; number <= 6; ++number) {
        for (const int size : {10, 20}) {
            for (const std::string level : {"B", "B+"}) {
                const Words arguments{"biosphere",
                                      "--case",
                                      std::to_string(number),
                                      "--size",
                                      std::to_string(size),
                                      "--level",
                                      level,
                                      "--turns",
                                      "70"};
                EXPECT_EQ(classroom(arguments).out,
                          joined(biosphere_frames(biospheres[number - 1], size, level, 70)))
                    << joined(arguments, " ");
            }
        }
    }
}

TEST(Biosphere, CasesFiveAndSixEndWhenTheManualSays) {
    struct Ending {
        const char *number, *size, *level;
        int turn, critters;
    };
    for (const auto& [number, size, level, turn, critters] :
         {Ending{"5", "10", "B", 37, 0}, Ending{"5", "10", "B+", 44, 0}, Ending{"5", "20", "B", 40, 0},
          Ending{"5", "20", "B+", 44, 0}, Ending{"6", "10", "B", 17, 4}, Ending{"6", "10", "B+", 21, 4},
          Ending{"6", "20", "B", 57, 4}, Ending{"6", "20", "B+", 61, 4}}) {
        SCOPED_TRACE(joined({number, size, level}, " "));
        const Words boards = boards_in(
            classroom({"biosphere", "--case", number, "--size", size, "--level", level, "--turns", "70"})
                .out);
        ASSERT_EQ(boards.size(), 71U);
        EXPECT_NE(boards[turn - 1], boards[turn]);
        EXPECT_EQ(boards[turn], boards[turn + 1]);
        EXPECT_EQ(occurrences(boards[turn], "*"), critters);
    }
}

TEST(Biosphere, AsksBeforeEachTurn) {
    const Words frames = biosphere_frames(required_case, 10, "B+", 3);
    for (const char* keys : {"c\nC\n\nq\nc\n", " c \r\n\r\nc\r\nQ\r\n", "c\nc\nc"}) {
        const Outcome outcome = classroom({"biosphere"}, keys);
        EXPECT_EQ(outcome.status, 0);
        EXPECT_EQ(outcome.out, joined(frames, prompt)) << keys;
    }
    EXPECT_EQ(classroom({"biosphere"}, "x\ncq\nc\nq\n").out,
              joined({frames[0], prompt, prompt, prompt, frames[1], prompt}));
}

TEST(Biosphere, ATerminalOffersOnlyTheMissingChoices) {
    std::string screen = on_terminal("biosphere", "7\n3\n20\nb\nq\n");
    EXPECT_EQ(occurrences(screen, "Biosphere 1 to 6"), 2);
    EXPECT_EQ(occurrences(screen, "a stand-in"), 2);
    EXPECT_TRUE(contains(screen, biosphere_frames(biospheres[2], 20, "B", 0)[0]));

    screen = on_terminal("biosphere --case 6 --level b", "\nq\n");
    EXPECT_EQ(occurrences(screen, "Biosphere") + occurrences(screen, "Level"), 0);
    EXPECT_TRUE(contains(screen, biosphere_frames(required_case, 10, "B", 0)[0]));

    EXPECT_TRUE(contains(on_terminal("biosphere", "r\n\n\nq\n"), "Seed: "));
    EXPECT_EQ(occurrences(on_terminal("biosphere", "1\nq\n"), "Turn"), 0);
    EXPECT_EQ(on_terminal("biosphere --turns 1"), joined(biosphere_frames(required_case, 10, "B+", 1)));
}

TEST(Biosphere, RandomBoardsDifferAndTheirSeedRepeatsThem) {
    Words arguments{"biosphere", "--random", "--level", "B", "--turns", "4"};
    const std::string first = classroom(arguments).out;
    EXPECT_NE(boards_in(first), boards_in(classroom(arguments).out));

    ASSERT_TRUE(first.starts_with("Seed: "));
    const std::string seed = first.substr(6, first.find('\n') - 6);
    arguments.insert(arguments.end(), {"--seed", seed});
    EXPECT_EQ(classroom(arguments).out, first);

    RowsAndColumns critters;
    const std::string board = boards_in(first).at(0);
    for (int i = 0; i < 120; ++i) {
        if (board.at(i) == '*') critters.emplace_back(i / 12, i % 12 - 1);
    }
    EXPECT_EQ(first, "Seed: " + seed + "\n" + joined(biosphere_frames(critters, 10, "B", 4)));
}

TEST(Torus, TheHandoutsExampleIsABeehiveFromGenerationThree) {
    const std::string beehive = "-XX---\nX--X--\n-XX---\n------\n------\n------\n";
    TempDir folder;
    folder.write("LifeInput", read_file(example_file));
    const std::string out =
        run({"sh", "-c", "cd \"$1\" && \"$0\" torus text", program("life-classroom"), folder.path()}).out;
    EXPECT_EQ(out, joined(torus_frames(handout_example, 6, 6, 9)));
    EXPECT_TRUE(contains(out, "Generation number: 3\n" + beehive));
    EXPECT_EQ(occurrences(out, beehive), 7);
}

TEST(Torus, EveryAlgorithmMatchesTheOracleOnEveryShape) {
    std::mt19937_64 random(seed_or(5));
    for (const auto& [rows, columns] :
         RowsAndColumns{{1, 1}, {1, 9}, {8, 1}, {2, 2}, {2, 7}, {3, 3}, {9, 14}, {67, 130}}) {
        for (const unsigned percent : {0, 30, 60, 100}) {
            RowsAndColumns cells;
            std::string input = fmt::format("20\n{} {}\n", rows, columns);
            for (int i = 0; i < rows * columns; ++i) {
                if (random() % 100 >= percent) continue;
                cells.emplace_back(i / columns, i % columns);
                input += fmt::format("{} {}\n", i / columns, i % columns);
            }
            const std::string expected = joined(torus_frames(cells, rows, columns, 20));
            for (const char* algorithm : {"scan", "cell-info", "engine"}) {
                EXPECT_TRUE(
                    classroom({"torus", "text", "--input", "-", "--algorithm", algorithm}, input).out ==
                    expected)
                    << algorithm << " on " << rows << "x" << columns << " at " << percent << "%";
            }
        }
    }
}

TEST(Torus, APipeGetsNoEscapeCodesAndNoDelay) {
    // With a delay, these 1000 generations would outlast the test's time limit.
    const std::string blinker = "1000\n5 5\n2 1\n2 2\n2 3\n";
    const std::string pretty = classroom({"torus", "pretty", "--input", "-"}, blinker).out;
    EXPECT_TRUE(contains(pretty, "Generation 1000\n · · · · ·\n · · · · ·\n ·░░██░░ ·\n"));
    EXPECT_EQ(occurrences(pretty, "\033") + occurrences(pretty, "X"), 0);
    EXPECT_EQ(classroom({"torus", "nodelay", "--input", "-"}, blinker).out, pretty);

    const std::string both = classroom({"torus", "--input", "-"}, blinker).out;
    EXPECT_TRUE(both.starts_with("Generation number: 0\n-----\n-----\n-XXX-\n-----\n-----\n · · · · ·\n"));
    EXPECT_EQ(occurrences(both, "\033"), 0);
}

TEST(Torus, NonePrintsOnlyTheMilliseconds) {
    const std::string out = classroom({"torus", "none", "--input", example_file}).out;
    EXPECT_EQ(out, fmt::format("{:.3f}\n", std::stod(out)));
}

TEST(Torus, ATerminalGetsColoursThatDarkenWithAge) {
    TempDir folder;
    const std::string blinker = " --input " + folder.write("blinker", "1\n5 5\n2 1\n2 2\n2 3\n");
    const std::string white = "\033[48;5;231m  ", pale = "\033[48;5;153m  ", darker = "\033[48;5;111m  ";
    for (const std::string mode : {"nodelay", ""}) {
        const std::string screen = on_terminal(joined({"torus ", mode, blinker}));
        EXPECT_TRUE(contains(screen, joined({white, pale, pale, pale, white, "\033[0m\n"})));
        EXPECT_TRUE(contains(screen, joined({white, white, darker, white, white, "\033[0m\n"})));
        EXPECT_EQ(occurrences(screen, "-XXX-"), mode.empty() ? 1 : 0);
    }
    EXPECT_EQ(occurrences(on_terminal("torus nodelay" + blinker, "", "NO_COLOR=1"), "\033"), 0);

    const std::string screen = on_terminal("torus pretty --input " + folder.write("large", "0\n50 50\n"));
    EXPECT_EQ(occurrences(screen, white), 21 * 40);
    EXPECT_TRUE(contains(screen, "Top left 21x40"));
}

TEST(Compare, TabulatesThreeAlgorithmsOverSizesAndDensities) {
    const Outcome outcome = classroom({"compare"});
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_TRUE(contains(outcome.out, "size  density       scan  cell-info     engine"));
    EXPECT_EQ(occurrences(outcome.out, "wins,") + occurrences(outcome.out, "loses,"), 12);
    EXPECT_EQ(occurrences(outcome.out, "128x128"), 4);
    EXPECT_EQ(occurrences(outcome.out, "40.0%"), 3);
}

}  // namespace
}  // namespace life_hpc::test
