// life-hpc and its sweep, through real processes.

#include <csignal>

#include "engine/base/format.hpp"
#include "life_hpc/simulation.hpp"
#include "tests/cli/command.hpp"
#include "tests/support/naive_life.hpp"

namespace life_hpc::test {
namespace {

using Cli = Command;
using Sweep = Command;

TEST_F(Cli, TheSummaryHasEveryPromisedKey) {
    const std::string json = output(
        "life-hpc --size 130x70 --boundary bounded --rule 23/36 --density 0.37 --seed 5 --gens 1e2 --threads "
        "3 --kernel reference --json");
    NaiveLife naive(Board::random(130, 70, Boundary::dead, {0.37, 5}), Rule::parse("B36/S23"));
    naive.advance(100);
    EXPECT_EQ(result_in(json), fmt::format("130 70 B36/S23 dead 100 {} {:016x}   ", naive.population(),
                                           naive.board().digest()));
    EXPECT_EQ(field(json, "kernel") + field(json, "threads") + field(json, "stopped_by"),
              "reference3generations");
    EXPECT_NEAR(std::stod(field(json, "cell_updates_per_second")) * std::stod(field(json, "seconds")),
                130 * 70 * 100, 1);
    EXPECT_EQ(output("life-hpc --size 9 --json | /usr/bin/python3 -c 'import json,sys; "
                     "print(json.load(sys.stdin)[\"width\"])'"),
              "9\n");
}

TEST_F(Cli, SpeedOptionsNeverChangeTheResult) {
    const std::vector<std::string> kernels = lines_of(output("life-hpc --list-kernels"));
    ASSERT_EQ(kernels, available_kernels());
    EXPECT_EQ(kernels.back(), "reference");
    const std::string job = "life-hpc --size 300x200 --gens 130 ";
    for (const std::string& kernel : kernels) {
        EXPECT_EQ(result_of(fmt::format("{}--threads 5 --kernel {}", job, kernel)),
                  result_of(job + "--threads 1 --tracking off"));
    }
    EXPECT_EQ(field(output("OMP_NUM_THREADS=3 life-hpc --size 9 --json"), "threads"), "3");
}

TEST_F(Cli, CountsAsPeopleWriteThem) {
    for (const char* count : {"2500000", "2.5e6", "25E5", "2.50e+6", "2,500,000"}) {
        EXPECT_EQ(field(output(fmt::format("life-hpc xs4_33 --json --gens {}", count)), "generation"),
                  "2500000");
    }
    EXPECT_EQ(field(output("life-hpc xp2_7 --json --gens 18446744073709551615"), "generation"),
              "18446744073709551615");
}

TEST_F(Cli, PrintsAndPlacesPatterns) {
    EXPECT_EQ(output("echo 'bo$2bo$3o!' | life-hpc - --size 6x5 --at 0,0 --gens 4 --print"),
              "......\n..O...\n...O..\n.OOO..\n......\n");
    EXPECT_EQ(output("life-hpc xp2_7 --gens 1 --print"), "OOO\n");
    output("echo 'bo$2bo$3o!' | life-hpc - --at -5,-7 --gens 4 -o g.rle");
    EXPECT_EQ(lines_of(file("g.rle"))[0], "#CXRLE Pos=-4,-6 Gen=4");
    EXPECT_NE(output("life-hpc").find("Examples:"), std::string::npos);
    EXPECT_EQ(output("life-hpc --size 8 --quiet"), "");
}

TEST_F(Cli, EveryOutputContinuesTheRun) {
    output(
        "life-hpc --size 201x133 --gens 70 -o a.rle -o a.rle.gz -o a.h5 -o a.cells -o a.png --animate a.gif "
        "--image-size 50");
    const std::string whole = result_of("life-hpc --size 201x133 --gens 100");
    for (const char* name : {"a.rle", "a.rle.gz", "a.h5"}) {
        EXPECT_EQ(result_of(fmt::format("life-hpc {} --gens 30", name)), whole);
        EXPECT_EQ(result_of(fmt::format("life-hpc info {}", name)),
                  result_of("life-hpc --size 201x133 --gens 70"));
    }
    EXPECT_EQ(output("life-hpc a.cells --size 201x133 --gens 30 --print"),
              output("life-hpc a.h5 --gens 30 --print"));
    EXPECT_EQ(file("a.png").substr(1, 3) + file("a.gif").substr(0, 3), "PNGGIF");
}

TEST_F(Cli, BoardsGoOutAndComeBackAsArrays) {
    const std::string whole =
        result_of("life-hpc --rule HighLife:T100,70 --gens 9 -o a.npy -o a.PBM -o a.pgm -o a.cells");
    EXPECT_EQ(whole, result_of("life-hpc --rule B36/S23 --size 100x70 --gens 9"));
    const std::string expected =
        field(output("life-hpc --size 100x70 --rule HighLife --gens 20 --json"), "digest");
    output("tr .O XO <a.cells >drawn");
    for (const char* input :
         {"a.npy", "- <a.PBM", "a.pgm", "a.cells --boundary torus", "drawn --alive O --boundary torus"})
        EXPECT_EQ(field(output(fmt::format("life-hpc {} --rule HighLife --gens 11 --json", input)), "digest"),
                  expected)
            << input;
    EXPECT_EQ(field(output("life-hpc info drawn --alive O --json"), "format"), "drawing");
    expect_failure("life-hpc --size 9 --alive O", "--alive needs INPUT");
    expect_failure("life-hpc xq4_153 --size 300000 -o a.npy", "too many");
    expect_failure("life-hpc --size 9 --rule B3/S23:T8", "contradicts --size");
}

TEST_F(Cli, OptionsOverrideACheckpointGivenAsInput) {
    output("life-hpc --size 70x66 -o a.h5 -o a.cells");
    for (const char* options : {"--size 70x66 --boundary dead --rule B36/S23", "--size 201x99",
                                "--size 300 --at 3,130", "--boundary open"}) {
        EXPECT_EQ(result_of(fmt::format("life-hpc a.h5 --gens 9 {}", options)),
                  result_of(fmt::format("life-hpc a.cells --gens 9 {}", options)))
            << options;
    }
    expect_failure("life-hpc a.h5 --size 64", "does not fit");
}

TEST_F(Cli, AgreesWithBgollyOnATorusAndWithDeadEdges) {
    for (const char* boundary : {"torus", "dead"}) {
        output(
            fmt::format("life-hpc --size 301x203 --boundary {} -o start.rle && bgolly -q -q -m 500 -o "
                        "golly.rle start.rle",
                        boundary));
        output("life-hpc start.rle --gens 500 -o ours.rle");
        // bgolly's file has lost its position, so compare the cells within their box.
        const std::string cells = output("life-hpc ours.rle --boundary open --print");
        EXPECT_GT(cells.size(), 50'000);
        EXPECT_EQ(output("life-hpc golly.rle --boundary open --print"), cells);
    }
}

TEST_F(Cli, BadInputIsRefusedWithItsCause) {
    folder_.write("wide.rle", "9o!");
    const std::vector<std::pair<const char*, const char*>> cases{
        {"--size 0", "--size: '0' is too small"},
        {"--size -4", "'-4' is negative"},
        {"--size 5x", "not a size"},
        {"--size 640,480", "write 640x480, or 640480"},
        {"--size 3e9", "the limit is 2147483648"},
        {"--size 5 --gens 1O", "'1O' is not a whole number"},
        {"--size 5 --gens 1.5", "not a whole number"},
        {"--size 5 --gens 1.25e1", "not a whole number"},
        {"--size 5 --gens 10,00", "not a whole number"},
        {"--size 5 --gens 18446744073709551616", "too large"},
        {"--size 5 --gens 1e99999999999", "too large"},
        {"--size 5 --gens", "--gens needs a value"},
        {"--size 5 --threads 0", "--threads"},
        {"--size 5 --density nan", "from 0 to 1"},
        {"--size 5 --rule B9/S", "9"},
        {"--size 5 --kernel abacus", "no kernel 'abacus'"},
        {"--size 5 --boundary moebius", "unknown boundary"},
        {"--size 5 --tracking on", "neither auto nor off"},
        {"--size 5 --gnes 5", "unknown option '--gnes'"},
        {"--size 5 --size 6", "more than once"},
        {"--size 5 --resume", "--resume needs --checkpoint"},
        {"--size 5 --checkpoint c.h5 --checkpoint-every 5x", "30s, 10m or 2h"},
        {"--size 5 --print --json", "cannot be used with"},
        {"--size 5 --watch", "needs a terminal"},
        {"--size 5 --view 9,9,2x2 -o a.png", "outside"},
        {"--size 5 -o a.txt", "must end in"},
        {"--size 5 -o a.h5 --checkpoint ./a.h5", "two outputs"},
        {"--gens 5", "needs --size"},
        {"--size 5 --image-size 9", "needs a picture"},
        {"--size 5 --image-size 1024", "needs a picture"},
        {"--size 5 --stats c.h5", "will not write CSV"},
        {"--checkpoint typo.h5 --resume", "no checkpoint typo.h5"},
        {"wide.rle --checkpoint wide.rle --overwrite", "overwrite the INPUT"},
        {"wide.rle --seed 4", "--seed cannot be used with INPUT"},
        {"wide.rle --size 8", "does not fit"},
        {"wide.rle --stats wide.rle", "overwrite the INPUT"},
        {"wide.rle --rule 23/03/3", "open plane"},
        {"wide.rle --size 1e6 --gens 1 --print", "too many to write as rows"},
        {"missing.rle", "missing.rle"},
        {"--size 1e7", "needs about 13.9 TiB"},
        // These would run for days if the path were tried only afterwards.
        {"xq4_153 --size 999 --gens 1e15 -o no/a.rle", "cannot write no/a.rle"},
        {"xq4_153 --size 999 --gens 1e15 --stats no/a.csv", "cannot write no/a.csv"},
        {"xq4_153 --size 999 --gens 1e15 --checkpoint no/a.h5", "no/a.h5"},
    };
    for (const auto& [arguments, cause] : cases) expect_failure(fmt::format("life-hpc {}", arguments), cause);
    EXPECT_EQ(folder_.names(), std::vector<std::string>{"wide.rle"});
    expect_failure("life-hpc --size 5 >/dev/full", "standard output", 1);
    expect_failure("printf '###\\n.O.\\n' | life-hpc -", "line 1");
    expect_failure("life-hpc xq4_153 --size 9 --view 1,1,2x2", "needs a picture");
}

TEST_F(Cli, MemoryLimitsEndInAnErrorNotAKill) {
    if (sanitized) GTEST_SKIP();
    expect_failure("ulimit -v 400000; life-hpc --size 65536", "needs about 657.9 MiB");
    expect_failure(
        "ulimit -d 70000; echo 'o!' | life-hpc - --rule B1357/S012345678 --gens 1e6 --threads 1 --algorithm "
        "tiles",
        "out of memory", 1);
}

TEST_F(Cli, UntilStableReportsTheFirstRepeatAndItsStatsEndThere) {
    const std::string json =
        output("echo '6bo$2o$bo3b3o!' | life-hpc - --until-stable --stats s.csv --stats-every 50 --json");
    EXPECT_EQ(field(json, "stopped_by") + field(json, "settled_at") + "+" + field(json, "period"),
              "stable130+1");
    const std::vector<std::string> rows = lines_of(file("s.csv"));
    ASSERT_EQ(rows.size(), 5);
    EXPECT_EQ(rows.back(), "131,0,0");
    EXPECT_EQ(field(output("life-hpc xq4_153 --size 20 --until-stable --gens 80 --json"), "period"), "80");
    EXPECT_EQ(field(output("life-hpc xq4_153 --size 20 --until-stable --gens 79 --json"), "stopped_by"),
              "generations");
}

TEST_F(Cli, StatsHoldEverySampleFromFirstToLast) {
    output(
        "life-hpc --size 200x100 --gens 250 --stats all.csv && life-hpc --size 200x100 --gens 250 --stats "
        "log.csv --stats-every log");
    NaiveLife naive(Board::random(200, 100), Rule());
    std::vector<std::string> expected{"generation,population,density"};
    for (int generation = 0; generation <= 250; ++generation, naive.advance(1)) {
        expected.push_back(fmt::format("{},{},{}", generation, naive.population(),
                                       static_cast<double>(naive.population()) / 20000));
    }
    EXPECT_EQ(lines_of(file("all.csv")), expected);
    const std::vector<std::string> sparse = lines_of(file("log.csv"));
    ASSERT_EQ(sparse.size(), 24);
    for (std::size_t i = 1; i < sparse.size(); ++i) EXPECT_EQ(sparse[i], expected[1 + std::stoi(sparse[i])]);
    EXPECT_EQ(sparse.back(), expected.back());
    EXPECT_EQ(folder_.names(), (std::vector<std::string>{"all.csv", "log.csv"}));
}

TEST_F(Cli, StatsOnStandardOutputKeepWhatElseGoesThere) {
    output("(echo earlier; life-hpc xs4_33 --size 4 --stats /dev/stdout --quiet; echo later) >log");
    EXPECT_EQ(file("log"), "earlier\ngeneration,population,density\n0,4,0.25\nlater\n");
}

TEST_F(Cli, WatchAndTheProgressBarUseATerminalAndRestoreIt) {
    // `script` runs its command on a new terminal.
    const std::string screen = output(
        "(sleep 1; printf q) | script -qec 'stty rows 12 cols 70; stty -g >before; life-hpc xq4_153 --size 9 "
        "--watch --json; stty -g >after' /dev/null");
    EXPECT_EQ(field(screen, "stopped_by"), "quit");
    EXPECT_NE(screen.find("population 5  q quit"), std::string::npos);
    EXPECT_NE(screen.find("\x1b[?25h\x1b[?1049l"), std::string::npos);
    EXPECT_EQ(file("before"), file("after"));
    const std::string steered = output(
        "(sleep 1; printf 'o\\033[Cif'; sleep 1; printf q) | script -qec 'stty rows 12 cols 70; life-hpc "
        "xq4_153 --watch --gens 0 "
        "--quiet' /dev/null");
    std::vector<std::string> frames = lines_of(steered, 'H');  // ESC [ H begins each
    ASSERT_EQ(frames.size(), 6);
    EXPECT_TRUE(frames[1] != frames[2] && frames[2] != frames[3] && frames[3] != frames[4]);
    EXPECT_TRUE(frames[5].starts_with(frames[1]));
    const Outcome bar = attempt(
        "script -qec 'stty cols 99; timeout --foreground 2 life-hpc xq4_153 --gens 1e12 --algorithm tiles' "
        "/dev/null");
    EXPECT_NE(bar.out.find(" left  generation "), std::string::npos) << bar.out;
}

TEST_F(Sweep, RowsEqualSingleRunsInOrderWhateverTheThreads) {
    for (const char* length : {"--gens 77", "--gens 3100 --boundary dead", "--until-stable --gens 300"}) {
        const std::string job = fmt::format(
            "life-hpc sweep --size 20,70x33 --rule B3/S23 --rule B36/S23 --density 0.1:0.3:0.2 --seeds 4,8:9 "
            "{}",
            length);
        output(fmt::format("rm -f *.csv; {0} --threads 1 -o a.csv && {0} --threads 3 -o b.csv", job));
        EXPECT_EQ(file("a.csv"), file("b.csv"));
        const std::vector<std::string> rows = lines_of(file("a.csv"));
        ASSERT_EQ(rows.size(), 25);
        EXPECT_EQ(rows[0],
                  "width,height,rule,boundary,initial_density,seed,generation,population,density,settled_at,"
                  "period,digest");
        for (std::size_t i = 0; i < 24; i += 5) {
            const std::vector<std::string> row = lines_of(rows[i + 1], ',');
            const char* density = i / 3 % 2 == 0 ? "0.1" : "0.3";
            const int seed = std::array{4, 8, 9}[i % 3];
            EXPECT_EQ(row[4] + row[5], fmt::format("{}{}", density, seed));
            EXPECT_EQ(fmt::format("{} {} {} {} {} {} {} {} {} ", row[0], row[1], row[2], row[3], row[6],
                                  row[7], row[11], row[9], row[10]),
                      result_of(fmt::format("life-hpc --size {} --rule {} --density {} --seed {} {}",
                                            i < 12 ? "20" : "70x33", i / 6 % 2 == 0 ? "B3/S23" : "B36/S23",
                                            density, seed, length)));
        }
    }
}

TEST_F(Sweep, BigBoardsRunInTurn) {
    output("life-hpc sweep --size 2100 --seeds 1:2 --gens 20 --threads 3 -o a.csv");
    EXPECT_TRUE(file("a.csv").ends_with(
        field(output("life-hpc --size 2100 --seed 2 --gens 20 --json"), "digest") + "\n"));
}

TEST_F(Sweep, TheTableHasMeansAndStandardErrors) {
    const std::string table = output("life-hpc sweep --size 10 --seeds 1:2 -o a.csv");
    const double first =
        static_cast<double>(Board::random(10, 10, Boundary::torus, {0.5, 1}).population()) / 100;
    const double second =
        static_cast<double>(Board::random(10, 10, Boundary::torus, {0.5, 2}).population()) / 100;
    EXPECT_NE(table.find(fmt::format("{:.6f} +- {:.6f}", (first + second) / 2, std::abs(first - second) / 2)),
              std::string::npos)
        << table;
}

TEST_F(Sweep, ResumesAfterAKillToTheSameFileAndTable) {
    const std::string job =
        fmt::format("life-hpc sweep --size 64 --seeds 1:{} --gens 1000 ", sanitized ? 600 : 6000);
    const std::string table = output(job + "-o whole.csv");
    Process killed(shell("exec " + job + "--threads 1 -o a.csv"));
    ASSERT_TRUE(eventually([&] { return exists("a.csv.partial") && file("a.csv.partial").size() > 1000; }));
    killed.send(SIGKILL);
    ASSERT_EQ(killed.wait().status, -SIGKILL);
    EXPECT_FALSE(exists("a.csv"));
    output("truncate -s -7 a.csv.partial");
    expect_failure(job + "-o a.csv", "continue that with --resume");
    expect_failure(job + "--density 0.4 -o a.csv --resume", "line 3");
    expect_failure(job + "--until-stable -o a.csv --resume", "line 1");
    EXPECT_EQ(output(job + "-o a.csv --resume"), table);
    EXPECT_EQ(file("a.csv"), file("whole.csv"));
    EXPECT_EQ(output("head -n 500 whole.csv >a.csv && " + job + "-o a.csv --resume"), table);
    EXPECT_EQ(file("a.csv"), file("whole.csv"));
    EXPECT_EQ(folder_.names(), (std::vector<std::string>{"a.csv", "whole.csv"}));
}

TEST_F(Sweep, ResumingRedoesRowsThatMayNotHaveLookedForARepeat) {
    const std::string job = "life-hpc sweep --size 4 --seeds 1:9 --gens 50 ";
    output(fmt::format("{0} -o a.csv && {0} --until-stable -o a.csv --resume && {0} --until-stable -o b.csv",
                       job));
    EXPECT_EQ(file("a.csv"), file("b.csv"));
}

TEST_F(Sweep, TakesOneCountAndARulesGrid) {
    for (const char* list : {"100,200,300", "10,20", "100:300:100"})
        expect_failure(fmt::format("life-hpc sweep --size 8 --gens {} -o a.csv", list), "is ambiguous");
    output("life-hpc sweep --rule B3/S23:P8,6 --gens 1,000 -o a.csv");
    EXPECT_TRUE(lines_of(file("a.csv")).at(1).starts_with("8,6,B3/S23,dead,0.5,1,1000,"));
    expect_failure("life-hpc sweep --rule B3/S23:P8,6 --size 8,9 -o a.csv", "contradicts --size");
}

TEST_F(Sweep, BadRangesAreRefusedBeforeAnyWork) {
    const std::vector<std::pair<const char*, const char*>> cases{
        {"--size 8 --seeds 5:1", "empty range"},
        {"--size 8 --seeds 1:", "not a whole number"},
        {"--size 8 --seeds 1:9:0", "step of 0"},
        {"--size 8 --seeds 1:1,000", "not thousands"},
        {"--size 8 --seeds 0:1e19", "more than"},
        {"--size 8 --density 0.1:0.9", "with a step"},
        {"--size 8 --density 0.5:1.5:0.5", "from 0 to 1"},
        {"--size 8,,9", "not a size"},
        {"--size 8,1e7", "needs about"},
        {"--size 8 --boundary open --until-stable", "needs --gens"},
        {"--seeds 1", "needs --size"}};
    for (const auto& [arguments, cause] : cases)
        expect_failure(fmt::format("life-hpc sweep -o a.csv {}", arguments), cause);
    EXPECT_TRUE(folder_.names().empty());
}

}  // namespace
}  // namespace life_hpc::test
