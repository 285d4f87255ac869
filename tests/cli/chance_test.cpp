// Models with chance and sweeps over rules, as users meet them.

#include "engine/base/format.hpp"
#include "tests/cli/command.hpp"
#include "tests/support/naive_chance.hpp"

namespace life_hpc::test {
namespace {

class ChanceCommand : public Command {
protected:
    const std::string all_four = " --synchrony 0.9 --chance B2=0.02,S2=0.985 --noise 1e-4 --seed 7";
    const Randomness randomness{0.9, Chance::parse("B2=0.02,S2=0.985"), 1e-4, 7};

    static std::string digest_after(const Board& board, const Randomness& draws, std::uint64_t generations) {
        NaiveChance naive(board, {}, draws);
        naive.advance(generations);
        return detail::format_digest(naive.life().board().digest());
    }
};

TEST_F(ChanceCommand, TheSummaryAndTheCheckpointRecordAllFour) {
    const std::string summary = output("life-hpc --size 100x70 --gens 30 -o run.h5 --json" + all_four);
    EXPECT_EQ(field(summary, "digest"),
              digest_after(Board::random(100, 70, Boundary::torus, {0.5, 7}), randomness, 30));
    const std::string recorded = R"("synchrony":0.9,"chance":"B2=0.02,S2=0.985","noise":0.0001,"seed":7)";
    EXPECT_PRED_FORMAT2(testing::IsSubstring, recorded, summary);
    EXPECT_PRED_FORMAT2(testing::IsSubstring, recorded, output("life-hpc info run.h5 --json"));
    EXPECT_PRED_FORMAT2(testing::IsSubstring, "B2=0.02,S2=0.985", output("life-hpc run.h5"));
    EXPECT_PRED_FORMAT2(testing::IsSubstring, "(0): 4\n", output("h5dump -a format_version run.h5"));
    output("life-hpc --size 9 --synchrony 1 --noise 0 -o plain.h5");
    EXPECT_PRED_FORMAT2(testing::IsSubstring, "(0): 1\n", output("h5dump -a format_version plain.h5"));
}

TEST_F(ChanceCommand, AVersion4CheckpointGoesOnWithItsDrawsForGood) {
    std::filesystem::copy(source_file("tests/fixtures/checkpoint-v4.h5"), folder_ / "run.h5");
    const std::string digest =
        field(output("life-hpc --checkpoint run.h5 --resume --gens 100 --json"), "digest");
    EXPECT_EQ(digest, digest_after(Board::random(100, 70, Boundary::torus, {0.5, 7}), randomness, 100));
    EXPECT_EQ(digest, "510459227c6e698e");
}

TEST_F(ChanceCommand, ResumingSamplingAndRanksChangeNothing) {
    for (const std::string& start :
         {"--size 200x330" + all_four,
          std::string("xq4_153 --size 130x400 --synchrony 0.6 --rule B23/S23 --seed 3")}) {
        const std::string whole = result_of("life-hpc --gens 200 --threads 1 " + start);
        const std::string counted = " --stats-columns births,deaths,activity --stats-every 7 --stats ";
        EXPECT_EQ(result_of("life-hpc --gens 200 " + start + counted + "whole.csv"), whole);
        output("life-hpc --gens 77 --checkpoint run.h5 --overwrite " + start + counted + "parts.csv");
        EXPECT_EQ(result_of("life-hpc run.h5 --gens 123"), whole);
        EXPECT_EQ(result_of(mpirun(3) + " --gens 200 --checkpoint run.h5 --resume " + start + counted +
                            "parts.csv"),
                  whole);
        EXPECT_EQ(file("parts.csv"), file("whole.csv"));
    }
}

TEST_F(ChanceCommand, RanksWakeForANeighbourThatHasNotChangedYet) {
    folder_.write("edge.rle", "x = 3, y = 1\n3o!\n");
    const std::string run =
        " edge.rle --size 70x400 --at 30,190 --rule B123/S012345678 --synchrony 0.003 --gens 9000";
    EXPECT_EQ(result_of(mpirun(2) + run), result_of("life-hpc" + run));
}

TEST_F(ChanceCommand, ASearchForAFrozenBoardIsResumedOrReplayed) {
    for (const std::string start : {"life-hpc --size 40 --synchrony 0.95 --seed 2",
                                    "life-hpc xp15_4r4z4r4 --size 40 --synchrony 0.95 --seed 2"}) {
        const std::string whole = result_of(start + " --until-stable");
        for (const char* earlier : {" --until-stable --gens 9", " --gens 9", " --gens 1e6"}) {
            output(start + " --checkpoint run.h5 --overwrite" + earlier);
            EXPECT_EQ(result_of(start + " --checkpoint run.h5 --resume --until-stable"), whole) << earlier;
        }
    }
}

TEST_F(ChanceCommand, WhatDoesNotCombineIsRefusedByName) {
    output("life-hpc --size 20 --gens 5 --checkpoint run.h5" + all_four);
    for (const auto& [options, cause] : std::vector<std::pair<std::string, std::string>>{
             {"--size 9 --synchrony 1.5", "--synchrony: '1.5' is not a number from 0 to 1"},
             {"--size 9 --noise -1e-3", "--noise: '-1e-3' is not a number from 0 to 1"},
             {"--size 9 --noise nan", "from 0 to 1"},
             {"--size 9 --chance B2=2", "--chance needs a number from 0 to 1 for B2, not '2'"},
             {"--size 9 --chance B9=0.1", "one count from 0 to 8"},
             {"--size 9 --chance S23=0.1", "one count from 0 to 8"},
             {"--size 9 --chance B2=0,5", "such as B2=0.02"},
             {"--size 9 --chance B2=0.1,b2=0.2", "has b2 twice"},
             {"--size 9 --chance B2=0.1 --rule B2/S34H", "needs a Life-like rule"},
             {"xq4_153 --noise 0.1", "--noise needs a finite board"},
             {"--size 9 --boundary open --synchrony 0.5", "--synchrony needs a finite board"},
             {"--size 9 --noise 0.1 --until-stable", "--until-stable cannot go with --noise"},
             {"--size 9 --chance B3=0.9 --until-stable", "--until-stable cannot go with --chance"},
             {"run.h5 --until-stable", "--until-stable cannot go with --noise"},
             {"--size 9 --synchrony 0.5 --algorithm gpu", "--synchrony runs on tiles"},
             {"--size 9 --synchrony 0.5 --algorithm hashlife", "needs the open plane"},
             {"--size 2e9 --density 0 --noise 1e-9 --gens 1", "life can be born all over"},
             {"xq4_153 --size 9 --seed 2", "--seed cannot be used with INPUT, unless"},
             {"--checkpoint run.h5 --resume --synchrony 0.8", "--synchrony contradicts"},
             {"--checkpoint run.h5 --resume --chance none", "--chance contradicts"},
             {"--checkpoint run.h5 --resume --noise 0", "--noise contradicts"},
             {"--checkpoint run.h5 --resume --seed 8", "--seed contradicts"},
             {"identify run.h5", "is a run with --noise"},
             {"sweep --size 9 -o a.csv --noise 0,0.1 --until-stable",
              "--until-stable cannot go with --noise"},
             {"sweep --size 9 -o a.csv --synchrony 1,0.5 --boundary open",
              "--synchrony needs a finite board"},
             {"sweep --size 9 -o a.csv --rules 2:9 --boundary open --census c.csv",
              "B0 rule B01/S on the open plane"},
             {"sweep --size 9 -o a.csv --rules 0:262144", "not a rule's number"},
             {"sweep --size 9 -o a.csv --rules 9:3", "empty range"},
             {"sweep --size 9 -o a.csv --rules B3/S23", "takes all, FIRST:LAST or @FILE"},
             {"sweep --size 9 -o a.csv --rules @absent", "cannot read absent"},
             {"sweep --size 9 -o a.csv --rules all --rule Life", "--rule"},
             {"sweep --size 9 -o a.csv --columns births", "takes activity and damage"},
             {"sweep --size 9 --stats a.csv --columns damage", "--columns needs"}})
        expect_failure("life-hpc " + options, cause);
    EXPECT_EQ(folder_.names(), std::vector<std::string>{"run.h5"});
}

TEST_F(ChanceCommand, ASweepGivesColumnsToWhatItNamesAndResumesOnlyItself) {
    const std::string sweep =
        "life-hpc sweep --size 30 --gens 20 --seeds 7 --chance 'S2 = 0.985; b2=0.02' --noise 1e-4 --columns "
        "damage";
    output(sweep + " --synchrony 0.8:0.9:0.1 -o runs.csv --stats means.csv");
    const std::vector<std::string> rows = lines_of(file("runs.csv"));
    ASSERT_EQ(rows.size(), 3);
    EXPECT_TRUE(rows[0].ends_with(",digest,synchrony,chance,noise,damage"));
    const std::string digest = field(output("life-hpc --size 30 --gens 20 --json" + all_four), "digest");
    EXPECT_PRED_FORMAT2(testing::IsSubstring, digest + ",0.9,B2=0.02 S2=0.985,0.0001,", rows[2]);
    EXPECT_TRUE(file("means.csv").ends_with(",0.9,B2=0.02 S2=0.985,0.0001\n"));

    output(sweep + " --synchrony 0.8 -o parts.csv");
    expect_failure(sweep + " --synchrony 0.7,0.9 -o parts.csv --resume", "from another sweep");
    expect_failure(sweep + " --synchrony 0.7,0.9 --stats means.csv -o parts.csv --resume", "cannot resume");
    output(sweep + " --synchrony 0.8,0.9 -o parts.csv --resume");
    EXPECT_EQ(file("parts.csv"), file("runs.csv"));
}

TEST_F(ChanceCommand, ASweepTakesRulesByNumberOrFromAFile) {
    const std::string sweep = "life-hpc sweep --size 12 --gens 9 --overwrite --columns activity -o ";
    output(sweep + "named.csv --rule B3/S23 --rule B03/S23 --rule B2/S34H");
    folder_.write("rules.txt", "\xef\xbb\xbfRule\r\n# mine\r\n\"Life\",,\r\n\r\n 6153 # odd\r\nB2/S34H");
    output(sweep + "listed.csv --rules @rules.txt");
    EXPECT_EQ(file("listed.csv"), file("named.csv"));
    output(sweep + "numbered.csv --rules 6152:6153");
    EXPECT_TRUE(file("named.csv").starts_with(file("numbered.csv")));
    folder_.write("rules.txt", "Life\nB9/S\n");
    expect_failure(sweep + "listed.csv --rules @rules.txt", "rules.txt: line 2");
    for (const char* line : {"B3/S23\t1", "B36/S23 57", "1\t23/3", "B3S23 1"}) {
        folder_.write("rules.txt", line);
        expect_failure(sweep + "listed.csv --rules @rules.txt", "may be two columns");
    }
    folder_.write("rules.txt", "B3 / S23\nDay & Night\n");
    output(sweep + "listed.csv --rules @rules.txt");
}

TEST_F(ChanceCommand, ARangeOfFaintNoiseKeepsItsDigits) {
    output("life-hpc sweep --size 1 --noise 1e-16:3e-15:1.4e-15,1e-20:0.2:0.1 -o runs.csv");
    EXPECT_EQ(output("cut -d , -f 13 runs.csv | xargs"), "noise 1e-16 1.5e-15 2.9e-15 1e-20 0.1 0.2\n");
}

TEST_F(ChanceCommand, SumsThatWouldNotFitAreRefusedBeforeAnyRun) {
    if (sanitized) GTEST_SKIP() << "it cannot start under that limit";
    expect_failure("ulimit -v 400000; life-hpc sweep --size 16 --gens 16 --rules all --stats means.csv",
                   "the table of --stats");
    EXPECT_TRUE(folder_.names().empty());
}

TEST_F(ChanceCommand, AllRulesTakeNoMoreMemoryThanAFew) {
    if (sanitized) GTEST_SKIP() << "the sanitizer has memory of its own";
    const auto peak_kib = [&](const std::string& options) {
        return std::stol(
            output("/usr/bin/time -f %M life-hpc sweep --threads 2 --quiet --overwrite -o runs.csv " +
                   options + " 2>&1"));
    };
    const long few = peak_kib("--size 8 --gens 8 --rules 0:9999");
    EXPECT_LT(peak_kib("--size 8 --gens 8 --rules all"), few + 6000);
    EXPECT_EQ(output("wc -l <runs.csv"), "262145\n");
    EXPECT_LT(peak_kib("--size 8 --gens 8 --until-stable --rules 0:9999"), few + 6000);
}

}  // namespace
}  // namespace life_hpc::test
