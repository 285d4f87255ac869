// Animations that loop, and the options of pictures.
#include <set>

#include "engine/base/format.hpp"
#include "tests/cli/command.hpp"
#include "tests/support/gif_player.hpp"

namespace life_hpc::test {
namespace {

class Showing : public Command {
protected:
    using Pixels = std::vector<int>;
    static constexpr int side = 64;
    static constexpr int cream = 0xfffacd;

    std::vector<Pixels> film(const std::string& options) const {
        output("life-hpc " + options + " --animate a.gif --image-size " + std::to_string(side));
        std::vector<Pixels> frames;
        for (const GifFrame& frame : play_gif(folder_ / "a.gif")) frames.push_back(frame.colours);
        return frames;
    }
    static std::size_t distinct(const std::vector<Pixels>& frames) {
        return std::set(frames.begin(), frames.end()).size();
    }
    /// Of the live pixels.
    static std::pair<int, int> top_left(const Pixels& frame) {
        std::pair corner{side, side};
        for (int i = 0; i < side * side; ++i) {
            if (frame[i] == cream)
                corner = {std::min(corner.first, i % side), std::min(corner.second, i / side)};
        }
        return corner;
    }
};

TEST_F(Showing, WhatComesRoundLoopsWithNoFrameTwice) {
    for (const auto& [pattern, period] :
         std::vector<std::pair<std::string, std::size_t>>{{"pulsar", 3},
                                                          {"pentadecathlon", 15},
                                                          {"pulsar --size 20", 3},
                                                          {"glider --follow", 4},
                                                          {"lwss --follow --grid", 4},
                                                          {"loafer --follow", 7},
                                                          {"glider --size 8", 32},
                                                          {"glider --size 30x20 --at 26,16 --follow", 4},
                                                          {"lwss --rule B3/S23:T12,0 --follow", 4}}) {
        SCOPED_TRACE(pattern);
        const std::vector<Pixels> loop = film(fmt::format("{} --gens {}", pattern, period));
        ASSERT_EQ(loop.size(), period);
        EXPECT_EQ(distinct(loop), period);
        const std::vector<Pixels> several = film(fmt::format("{} --gens {}", pattern, 9 * period));
        ASSERT_EQ(several.size(), 9 * period);
        for (std::size_t i = 0; i < several.size(); ++i) ASSERT_TRUE(several[i] == loop[i % period]) << i;
        EXPECT_TRUE(film(pattern) == loop);
        EXPECT_TRUE(film(fmt::format("{} --gens {}", pattern, 1000 * period)) == loop);
    }
    EXPECT_EQ(film("pulsar --until-stable").size(), 3);
    EXPECT_EQ(film("gosper-gun --view -19,-6,40x10 --gens 30").size(), 30);  // its gliders leave the view
    EXPECT_EQ(film("'x = 2, y = 2, rule = /2/3 2A$2B!' --follow --gens 3").size(), 3);
}

TEST_F(Showing, WhatDoesNotComeRoundKeepsItsLastFrame) {
    EXPECT_EQ(film("pulsar --gens 4").size(), 5);
    EXPECT_EQ(film("glider --gens 4").size(), 5);
    EXPECT_EQ(film("glider --gens 6 --follow").size(), 7);
    EXPECT_EQ(film("r-pentomino --gens 10 --animate-every 4").size(), 4);
}

TEST_F(Showing, WithoutGensTheRunStaysWhereItIs) {
    EXPECT_TRUE(film("pulsar --animate-every 2") == film("pulsar --gens 6 --animate-every 2"));
    EXPECT_TRUE(film("glider") == film("glider --gens 4 --follow"));
    EXPECT_EQ(result_of("life-hpc glider --animate a.gif"), result_of("life-hpc glider"));
    EXPECT_PRED_FORMAT2(testing::IsSubstring, "give --gens", attempt("life-hpc acorn --animate a.gif").err);
    output(mpirun(2) + " pulsar --size 130 --animate many.gif; life-hpc pulsar --size 130 --animate one.gif");
    EXPECT_EQ(play_gif(folder_ / "many.gif").size(), 3);
    EXPECT_TRUE(file("many.gif") == file("one.gif"));
}

TEST_F(Showing, AnOscillatorsFrameHoldsStillHoweverItSwells) {
    // From its smallest phase, with a block that must stay in place.
    output("life-hpc 'x = 1, y = 1 2o$2o9$8b10o!' --gens 2 -o small.rle");
    for (const char* follow : {"", " --follow"}) {
        const std::vector<Pixels> frames = film(std::string("small.rle --gens 15") + follow);
        ASSERT_EQ(frames.size(), 15);
        for (const Pixels& frame : frames) EXPECT_EQ(top_left(frame), top_left(frames[0]));
    }
}

TEST_F(Showing, FollowingGoesAtTheShipsOwnSpeed) {
    // A cell is 4 pixels, so the view goes one a generation. The glider's box goes down in the first, and
    // right in the third.
    const std::vector<Pixels> frames = film("glider --gens 4 --follow");
    const auto [x, y] = top_left(frames.at(0));
    EXPECT_EQ(top_left(frames.at(1)), std::pair(x - 1, y + 3));
    EXPECT_EQ(top_left(frames.at(2)), std::pair(x - 2, y + 2));
    EXPECT_EQ(top_left(frames.at(3)), std::pair(x + 1, y + 1));
    // It ends as a block at the wall.
    for (const Pixels& frame : film("glider --size 40 --boundary dead --gens 200 --follow"))
        ASSERT_GT(std::ranges::count(frame, cream), 0);
}

TEST_F(Showing, ALoopThatIsResumedEndsAsAnUnbrokenOne) {
    for (const std::string job :
         {"life-hpc pulsar --image-size 64", "life-hpc glider --image-size 64 --follow --grid --fps 5"}) {
        output("rm -f c.h5; " + job + " --gens 36 --animate whole.gif");
        for (const int gens : {12, 12, 17, 24, 36, 36})
            EXPECT_EQ(
                attempt(fmt::format("{} --gens {} --animate a.gif --checkpoint c.h5 --resume", job, gens))
                    .err,
                "");
        EXPECT_TRUE(file("a.gif") == file("whole.gif")) << job;
    }
    const std::string job = "life-hpc toad --image-size 64 --animate a.gif --checkpoint c.h5 ";
    for (const std::string change : {"--fps 5", "--grid", "--colors white,black", "--follow"}) {
        output(job + "--gens 4 --overwrite");
        EXPECT_PRED_FORMAT2(testing::IsSubstring, "the earlier frames are in",
                            attempt(job + "--gens 8 --resume " + change).err);
    }
}

TEST_F(Showing, ColoursGridAndRateReachTheFiles) {
    const Pixels frame = film("blinker --size 8 --grid --colors 'White, #00f' --fps 25").at(0);
    EXPECT_EQ(std::ranges::count(frame, 0x0000ff), 3 * 7 * 7);
    EXPECT_EQ(std::ranges::count(frame, 0xffffff), 61 * 7 * 7);
    EXPECT_EQ(std::ranges::count(frame, frame[7]), side * side - 64 * 7 * 7);
    EXPECT_EQ(
        output("/usr/bin/python3 -c \"from PIL import Image; print(Image.open('a.gif').info['duration'])\""),
        "40\n");
    const Pixels states =
        film("'x = 3, y = 1, rule = /2/4 ABC!' --size 4 --gens 0 --colors black,red,0000fe").at(0);
    EXPECT_EQ(std::set(states.begin(), states.end()), (std::set{0, 0x00007f, 0x0000fe, 0xff0000}));
}

TEST_F(Showing, APictureReadsBackInAnyStyle) {
    const std::string soup = "life-hpc --size 30x20 --rule B36/S23 ";
    for (const std::string style :
         {"--grid", "--colors white,black", "--colors navy,black --grid --image-size 120"})
        EXPECT_EQ(result_of(soup + style + " -o a.png --quiet; life-hpc a.png"), result_of(soup)) << style;
    EXPECT_EQ(output("life-hpc glider --size 9000 --follow --grid -o a.png --quiet; life-hpc a.png --print"),
              ".O.\n..O\nOOO\n");
}

TEST_F(Showing, AnOptionThatCanHaveNoEffectIsRefused) {
    for (const auto& [options, cause] : std::vector<std::pair<std::string, std::string>>{
             {"-o a.png --fps 9", "--fps needs --animate or --watch"},
             {"-o a.rle --grid", "--grid needs a picture"},
             {"--colors red,blue", "--colors needs a picture"},
             {"--follow", "--follow needs a picture"},
             {"--animate a.gif --follow --view 0,0,9x9", "--follow cannot be used with --view"},
             {"--animate a.gif --fps 60", "--fps must be from 0.01 to 50"},
             {"--animate a.gif --fps 0", "is not a rate"},
             {"--animate a.gif --size 999 --grid", "--grid needs 4 pixels a cell"},
             {"-o a.png --size 999 --grid", "--grid needs 4 pixels a cell"},
             {"-o a.png --colors red", "one for dead cells, and another"},
             {"-o a.png --colors red,f00", "the same for dead cells"},
             {"-o a.png --colors red,blue,tan", "'tan', which is neither hex"},
             {"-o a.png --colors red,blue,teal", "3 colours, and the rule only 2 states"}})
        expect_failure("life-hpc glider " + options, cause);
    expect_failure(mpirun(2) + " glider --size 130 --follow -o a.png", "--follow is not distributed");
    EXPECT_TRUE(folder_.names().empty());
}

}  // namespace
}  // namespace life_hpc::test
