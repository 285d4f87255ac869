// --census, identify, search and --stats-columns, as users call them.
#include "engine/base/format.hpp"
#include "tests/cli/command.hpp"
#include "tests/support/naive_life.hpp"

namespace life_hpc::test {
namespace {

class Answers : public Command {
protected:
    const std::string pentomino_ = source_file("data/patterns/r-pentomino.rle");
};

TEST_F(Answers, ACensusListsTheMostCommonFirst) {
    output("life-hpc " + pentomino_ + " --gens 1103 --census c.csv");
    EXPECT_EQ(file("c.csv"),
              "apgcode,name,count\nxs4_33,block,8\nxq4_153,glider,6\nxp2_7,blinker,4\nxs6_696,beehive,4\n"
              "xs5_253,boat,1\nxs6_356,ship,1\nxs7_2596,loaf,1\n");
    EXPECT_EQ(output("life-hpc " + pentomino_ + " --census /dev/stdout --quiet"),
              "apgcode,name,count\nunsettled,,1\n");
    output("cp " + pentomino_ + " in.txt");
    expect_failure("life-hpc in.txt --census in.txt", "would overwrite the INPUT");
    expect_failure("life-hpc --size 9 --census c.csv --stats c.csv", "is named for two outputs");
    expect_failure("life-hpc --size 9 --census c.rle", "will not write CSV");
    expect_failure(mpirun(2) + " --size 200 --census c.csv", "--census is not distributed");
}

TEST_F(Answers, IdentifySpeaksTextAndJson) {
    EXPECT_EQ(
        output("life-hpc identify xq4_6frc --json"),
        R"({"kind":"spaceship","rule":"B3/S23","apgcode":"xq4_6frc","name":"lightweight spaceship","period":4,)"
        R"("dx":0,"dy":2,"speed":"c/2 orthogonal","mod":2,"heat":11.0,"volatility":1.0,)"
        R"("min_population":9,"max_population":12})"
        "\n");
    EXPECT_EQ(output("echo 'oo$o!' | life-hpc identify - --json"),
              R"({"kind":"settles","rule":"B3/S23","lifespan":1,"final_population":4,"census":{"xs4_33":1}})"
              "\n");
    EXPECT_PRED_FORMAT2(testing::IsSubstring, R"("period":30,"dx":0,"dy":0,"emits":{"xq4_153":1})",
                        output("life-hpc identify 'gosper gun' --json"));
    EXPECT_PRED_FORMAT2(testing::IsSubstring, "1  glider (xq4_153)",
                        output("life-hpc identify 'gosper gun'"));
    EXPECT_PRED_FORMAT2(testing::IsSubstring, "48 to 72\nheat        42.67\nvolatility  0.73",
                        output("life-hpc identify pulsar"));
    EXPECT_PRED_FORMAT2(testing::IsSubstring, "lifespan    1,103", output("life-hpc identify " + pentomino_));
    EXPECT_EQ(field(output("life-hpc identify --json --gens 500 " + pentomino_), "kind"), "unknown");
    EXPECT_EQ(field(output("life-hpc identify --json --rule B3/S " + pentomino_), "kind"), "dies");
    for (const char* board : {"b.npy", "b.h5", "b.rle"}) {
        output(fmt::format("life-hpc xp2_7e --size 20 -o {}", board));
        EXPECT_EQ(field(output(fmt::format("life-hpc identify {} --json", board)), "name"), "toad");
    }
    expect_failure("life-hpc identify xq4_153 --rule B0/S", "B0");
    output("life-hpc xq4_153 --size 12 --gens 23 -o seam.rle; printf '011\\n110\\n010\\n' >r.txt");
    expect_failure("life-hpc identify seam.rle", "add --boundary open");
    EXPECT_NE(field(output("life-hpc identify seam.rle --boundary open --json"), "kind"), "spaceship");
    EXPECT_EQ(field(output("life-hpc identify r.txt --json"), "lifespan"), "1103");
}

TEST_F(Answers, AnEndlessSearchForARepeatPointsToIdentify) {
    const Process process(shell("exec life-hpc " + pentomino_ + " --until-stable 2>messages"));
    EXPECT_TRUE(eventually([&] {
        return exists("messages") && file("messages").find("life-hpc identify") != std::string::npos;
    }));
}

TEST_F(Answers, AnObjectIsInItsFirstSoup) {
    output("life-hpc search --seed 'my seed' --soups 100 -o s.csv");
    const std::vector<std::string> rows = lines_of(file("s.csv"));
    EXPECT_EQ(rows[0], "apgcode,name,count,first_soup");
    const std::vector<std::string> rarest = lines_of(rows.back(), ',');
    output("life-hpc search --seed 'my seed' -o x.rle --soup " + rarest[3]);
    EXPECT_EQ(field(output("life-hpc identify x.rle --json"), rarest[0]), rarest[2]);
    expect_failure("life-hpc search --seed a -o s.csv", "--soups N or --soup I");
    expect_failure("life-hpc search --seed a --soups 5 --soup 1 -o s.csv", "--soups");
    expect_failure("life-hpc search --seed a --soups 5 -o s.csv --algorithm hashlife", "--algorithm");
}

TEST_F(Answers, EachRareFindComesWithACommandThatWritesItsSoup) {
    const std::string search = R"(life-hpc search --seed "-it's \$HOME" --rule B38/S23 --symmetry D4_+1 )";
    const std::vector<std::string> lines = lines_of(output(search + "--soups 300 -o s.csv"));
    int commands = 0;
    for (std::size_t i = 1; i < lines.size(); ++i) {
        if (lines[i].find("life-hpc search") == std::string::npos) continue;
        ++commands;
        const std::string soup = lines[i].substr(lines[i].rfind(' '));
        const std::string apgcode(detail::trim(lines[i - 1].substr(lines[i - 1].rfind(' ')), " ()"));
        EXPECT_PRED_FORMAT2(testing::IsSubstring, '"' + apgcode + '"',
                            output(lines[i] + " && life-hpc identify --json" + soup));
    }
    EXPECT_EQ(commands, 5);
    output(search + "--soup 7 -o seven.rle");
    EXPECT_EQ(output(search + "--soup 7 -o -"), file("seven.rle"));
    expect_failure(search + "--soups 7 -o -", "/dev/stdout");
    expect_failure("life-hpc search --seed a --soups 7 -o a.csv --symmetry D6", "--symmetry is C1, C2_1,");
    output("life-hpc search --seed a --soups 7 -o a.csv");
    expect_failure("life-hpc search --seed a --soups 9 -o a.csv --symmetry D2_x --resume", "from other work");
}

TEST_F(Answers, ASweepAddsUpItsSeeds) {
    output("life-hpc sweep --size 4 --density 1 --seeds 1:3 --gens 1 --stats s.csv");
    EXPECT_EQ(file("s.csv"),
              "width,height,rule,boundary,initial_density,generation,runs,mean_density,standard_error\n"
              "4,4,B3/S23,torus,1,0,3,1,0\n4,4,B3/S23,torus,1,1,3,0,0\n");
    output("life-hpc sweep --size 2 --density 1 --boundary dead --seeds 1:3 --until-stable --census c.csv");
    EXPECT_EQ(file("c.csv"),
              "width,height,rule,initial_density,apgcode,name,count\n2,2,B3/S23,1,xs4_33,block,3\n");
    expect_failure("life-hpc sweep --size 9 --until-stable --stats s.csv", "--until-stable");
    expect_failure("life-hpc sweep --size 9 --gens 1e12 --stats t.csv", "raise --stats-every");
    expect_failure("life-hpc sweep --size 9 --stats s.csv -o s.csv", "is named for two outputs");
    EXPECT_EQ(folder_.names(), (std::vector<std::string>{"c.csv", "c.csv.done", "s.csv", "s.csv.done"}));
}

TEST_F(Answers, ActivityIsRightInEveryRowHoweverTheRunEnds) {
    const std::string job = " --size 70x200 --seed 4 --stats s.csv --stats-columns activity,births,deaths ";
    const auto check = [&](const std::string& line) {
        const std::uint64_t last = std::stoull(field(output(line + " --json"), "generation"));
        const std::vector<std::string> rows = lines_of(file("s.csv"));
        ASSERT_EQ(rows[0], "generation,population,density,activity,births,deaths");
        ASSERT_EQ(std::stoull(rows.back()), last);
        NaiveLife life(Board::random(70, 200, Boundary::torus, {0.5, 4}), Rule());
        NaiveActivity naive(life);
        for (const std::string& row : std::span(rows).subspan(1)) {
            while (naive.counts().generation < std::stoull(row)) {
                life.advance(1);
                naive.add(life);
            }
            std::string ending;
            for (const auto& count : {naive.counts().activity, naive.counts().births, naive.counts().deaths})
                ending += "," + (count ? std::to_string(*count) : "");
            ASSERT_TRUE(row.ends_with(ending)) << line << ": " << row << " for " << ending;
        }
    };
    check("life-hpc" + job + "--gens 200");
    check("life-hpc" + job + "--gens 30001 --stats-every log");
    check("life-hpc" + job + "--until-stable --stats-every 1000");
    check(mpirun(3) + job + "--gens 4001 --stats-every 7");
    for (const int last : {1, 2, 60, 61, 61, 100})
        check(fmt::format("life-hpc{}--gens {} --stats-every 3 --checkpoint c.h5 --resume", job, last));
    expect_failure("life-hpc --gens 200 --stats s.csv --stats-every 3 --checkpoint c.h5 --resume",
                   "--stats-columns contradicts");
    expect_failure("life-hpc --size 9 --stats t.csv --stats-columns births,age", "no column 'age'");
    expect_failure("life-hpc --size 9 --stats-columns births", "needs --stats");
    expect_failure("life-hpc xq4_153 --stats t.csv --stats-columns births --algorithm hashlife",
                   "--algorithm hashlife");
}

}  // namespace
}  // namespace life_hpc::test
