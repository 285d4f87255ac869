// More states, a longer range and every grid, through the command.
#include "engine/base/format.hpp"
#include "life_hpc/pictures.hpp"
#include "tests/cli/command.hpp"
#include "tests/support/gif_player.hpp"
#include "tests/support/naive_automaton.hpp"

namespace life_hpc::test {
namespace {

class StatesCommand : public Command {
protected:
    const NaiveRule star_wars = NaiveRule::generations(Rule::parse("B2/S345"), 4);
    const Board soup = Board::random(100, 70, Boundary::klein_x, {0.5, 7});
    const std::string start = "life-hpc --rule '345/2/4:K100*,70' --seed 7";
    const std::string bosco = " --rule R5,C0,M1,S34..58,B34..45,NM";

    std::vector<std::uint8_t> cells_after(std::uint64_t generations) const {
        NaiveAutomaton naive(soup, star_wars, soup.area());
        naive.advance(generations);
        return naive.cells();
    }
    std::string digest_after(std::uint64_t generations) const {
        Board board = soup;
        board.set_states(4);
        board.write_cells(board.area(), cells_after(generations));
        return detail::format_digest(board.digest());
    }
};

TEST_F(StatesCommand, AVersion5CheckpointGoesOnWithItsStatesAndGridForGood) {
    std::filesystem::copy(source_file("tests/fixtures/checkpoint-v5.h5"), folder_ / "run.h5");
    EXPECT_PRED_FORMAT2(testing::IsSubstring, "(0): 5\n", output("h5dump -a format_version run.h5"));
    const std::string digest =
        field(output("life-hpc --checkpoint run.h5 --resume --gens 100 --json"), "digest");
    EXPECT_EQ(digest, digest_after(100));
    EXPECT_EQ(digest, "e6acd75ef780083b");
    output("life-hpc --size 99 -o plain.h5" + bosco);
    EXPECT_PRED_FORMAT2(testing::IsSubstring, "(0): 2\n", output("h5dump -a format_version plain.h5"));
}

TEST_F(StatesCommand, StatisticsFramesAndPicturesShowEachStateHoweverOftenARunIsResumed) {
    const std::string job = start +
                            " --stats s.csv --stats-columns states --stats-every 7 --frames f.h5 "
                            "--frames-every 10 --animate a.gif "
                            "--animate-every 25 --image-size 100 --checkpoint run.h5 --resume --gens ";
    output(job + "13; " + job + "25");
    const std::vector<std::string> rows = lines_of(file("s.csv"));
    ASSERT_EQ(rows.size(), 6);
    EXPECT_EQ(rows[0], "generation,population,density,state_1,state_2,state_3");
    for (const std::string& row : std::span(rows).subspan(1)) {
        const std::vector<std::uint8_t> cells = cells_after(std::stoi(row));
        EXPECT_TRUE(row.ends_with(fmt::format(",{},{},{}", std::ranges::count(cells, 1),
                                              std::ranges::count(cells, 2), std::ranges::count(cells, 3))))
            << row;
    }

    folder_.write("show.py", R"(
import h5py, numpy
f = h5py.File('f.h5')
planes = [numpy.unpackbits(f[name], axis=2, bitorder='little')[..., :100] for name in ('frames', 'frames_1', 'frames_2')]
for frame in planes[0] + planes[1] + 2 * planes[2]:
    print(*frame.ravel(), sep='')
)");
    std::string frames;
    for (const int generation : {0, 10, 20, 25}) {
        for (const std::uint8_t state : cells_after(generation)) frames += static_cast<char>('0' + state);
        frames += '\n';
    }
    EXPECT_EQ(output("/usr/bin/python3 show.py"), frames);

    std::vector<int> colours;
    for (const std::uint8_t state : cells_after(25)) {
        const auto [red, green, blue] = colour_of_state(state, 4);
        colours.push_back(red << 16 | green << 8 | blue);
    }
    EXPECT_EQ(play_gif(folder_ / "a.gif").back().colours, colours);
    EXPECT_EQ(std::set(colours.begin(), colours.end()).size(), 4);
    output("life-hpc run.h5 -o a.png");
    EXPECT_EQ(
        output("/usr/bin/python3 -c \"from PIL import Image; print(len(Image.open('a.png').getcolors()))\""),
        "4\n");
    expect_failure("life-hpc a.png", "it shows states in colour");
    EXPECT_PRED_FORMAT2(
        testing::IsSubstring, "38;5;208",
        output("printf q | script -qec 'life-hpc run.h5 --view 0,0,40x30 --watch --gens 0' /dev/null"));
}

TEST_F(StatesCommand, HashLifeTakesStatesFarAndSavesThemAsATree) {
    folder_.write("rake.rle", "x = 4, y = 4, rule = /2/3\n2A$2B!");
    folder_.write("soup.rle", "x = 2, y = 2, rule = /2/3\n2A$2A!");
    EXPECT_EQ(
        output("life-hpc rake.rle --gens 1e15 -o far.h5 --quiet; life-hpc far.h5 --at 0,0 --gens 1 --print"),
        "AA\nBB\n");
    EXPECT_PRED_FORMAT2(testing::IsSubstring, "tree_root", output("h5ls -r far.h5"));
    const std::string tiles = result_of(
        "life-hpc soup.rle --gens 700 --algorithm tiles --stats t.csv --stats-columns states --stats-every "
        "99");
    EXPECT_EQ(result_of("life-hpc soup.rle --gens 700 --algorithm hashlife --stats h.csv --stats-columns "
                        "states --stats-every 99 -o h.png"),
              tiles);
    EXPECT_EQ(file("h.csv"), file("t.csv"));
    EXPECT_EQ(result_of("life-hpc soup.rle --gens 700 -o auto.png"), tiles);
    EXPECT_EQ(file("h.png"), file("auto.png"));
}

TEST_F(StatesCommand, ARepeatIsOfAllStates) {
    // Cells that are not 0 stay the same for three generations, as they die.
    folder_.write("dot.rle", "x = 1, y = 1, rule = /2/5:T9,9\nA!");
    const std::string dot = output("life-hpc dot.rle --until-stable --json");
    EXPECT_EQ(field(dot, "settled_at") + " " + field(dot, "period"), "4 1");
    folder_.write("ship.rle", "x = 2, y = 2, rule = /2/3:K10*,7\n#CXRLE\n2A$2B!");
    const std::string ship = output("life-hpc ship.rle --at 1,1 --until-stable --json");
    EXPECT_EQ(field(ship, "settled_at") + " " + field(ship, "period"), "0 14");
    EXPECT_EQ(field(output("life-hpc ship.rle --at 1,1 --gens 1400000000000 --json"), "digest"),
              field(ship, "digest"));
}

TEST_F(StatesCommand, ABackgroundStaysAliveBetweenEndlessAndFiniteBoards) {
    output("life-hpc xq4_153 --rule AntiLife --gens 8 -o plane.h5; life-hpc plane.h5 --size 20 -o torus.h5");
    EXPECT_EQ(field(output("life-hpc info torus.h5 --json"), "population"), "395");
    EXPECT_EQ(result_of("life-hpc torus.h5 --boundary open"), result_of("life-hpc plane.h5"));
}

TEST_F(StatesCommand, RanksShareALongRangeAndTwistedEnds) {
    for (const std::string& model :
         {bosco, std::string(" --rule R70,C0,M1,S9000..10000,B9800..9950,NM --boundary dead"),
          std::string(" --boundary klein-x+1"), std::string(" --boundary torus-x-9 --rule B2/S34H")}) {
        const std::string job =
            " --size 150x330 --gens " + std::string(model.find("R70") == model.npos ? "130" : "2") + model;
        EXPECT_EQ(result_of(mpirun(3) + job), result_of("life-hpc" + job)) << model;
    }
    expect_failure(mpirun(2) + " --size 99 --rule /2/3", "life-hpc-mpi runs two states");
    expect_failure(mpirun(2) + " --size 99 --boundary sphere", "whose sides are twisted");
}

TEST_F(StatesCommand, ASweepQuotesCommasAndResumes) {
    const std::string sweep =
        "life-hpc sweep --size 100x70 --boundary klein-x --seeds 7 --rule 345/2/4 --rule B2/S34H" + bosco +
        " --gens 30 --columns activity -o s.csv";
    output(sweep);
    const std::vector<std::string> rows = lines_of(file("s.csv"));
    ASSERT_EQ(rows.size(), 4);
    const std::vector<std::uint8_t> last = cells_after(30), earlier = cells_after(28);
    const int activity =
        std::transform_reduce(last.begin(), last.end(), earlier.begin(), 0, std::plus(), std::not_equal_to());
    EXPECT_TRUE(rows[1].ends_with(fmt::format("{},{}", digest_after(30), activity))) << rows[1];
    EXPECT_TRUE(rows[3].starts_with("100,70,\"R5,C0,M1,S34..58,B34..45,NM\",klein-x,")) << rows[3];
    output(sweep + " --resume");
    EXPECT_EQ(lines_of(file("s.csv")), rows);
}

TEST_F(StatesCommand, WhatDoesNotCombineIsRefusedByNameBeforeTheRun) {
    for (const auto& [line, cause] : std::vector<std::pair<std::string, std::string>>{
             {"--size 99 --rule /2/3 --algorithm gpu", "--algorithm gpu cannot run /2/3, which has 3 states"},
             {"--size 99 --algorithm gpu" + bosco, "which has a range of 5"},
             {"--size 99 --boundary klein --algorithm gpu", "this board is klein-y"},
             {"xs4_33 --algorithm hashlife" + bosco, "--algorithm hashlife cannot run R5"},
             {"xs4_33 --memory 1G" + bosco, "--memory is for HashLife, which cannot run R5"},
             {"xs4_33 --rule B3/S23:T0,9 --algorithm hashlife", "not a tube-x board"},
             {"--size 99 --rule /2/3 --noise 0.1", "--noise cannot go with /2/3"},
             {"--size 99 --synchrony 0.5" + bosco, "--synchrony cannot go with R5"},
             {"--size 99 --boundary sphere --noise 0.1",
              "--noise needs a torus or dead edges, not a sphere board"},
             {"--size 99 --rule /2/3 --census c.csv", "objects cannot be counted or identified under /2/3"},
             {"--size 99 --boundary cross-surface --census c.csv",
              "objects cannot be counted on a cross-surface board"},
             {"--size 99 --rule /2/3 --stats s.csv --stats-columns births",
              "can count states, but not births"},
             {"xs4_33 --rule /2/3 --stats s.csv --stats-columns activity",
              "can count states, but not births"},
             {"--size 99 --rule /2/3 -o a.cells", "it holds two states, and the rule has 3"},
             {"--size 99 --rule /2/30 --print", "--print has letters for 25 states"},
             {"xs4_33 --rule B03/S23 --until-stable", "whose background strobes"},
             {"xs4_33 --rule R2,C2,S3,B0", "would fill the open plane"},
             {"--size 30x20 --boundary sphere", "cannot be 30x20"},
             {"--rule B3/S23:T0,9", "needs --size"},
             {"--rule B3/S23:T0,9 --size 30", "a soup's --size is WIDTHx9"},
             {"--rule r5b34t45s34t58 --size 30", "its parts need commas"},
             {"--rule JvN29 --size 9", "rule 'JvN29': unknown or not supported, as rule tables are"}}) {
        expect_failure("life-hpc --gens 1e15 " + line, cause);
    }
    expect_failure("life-hpc sweep --rule B3/S23:K9 --rule B3/S23:C9 -o o.csv", "names a second grid");
    expect_failure("life-hpc identify xs4_33" + bosco, "objects cannot be counted or identified under R5");
    expect_failure("life-hpc search --seed a --soups 9 -o o.csv --rule /2/3",
                   "objects cannot be counted or identified under /2/3");
    EXPECT_TRUE(folder_.names().empty());
}

}  // namespace
}  // namespace life_hpc::test
