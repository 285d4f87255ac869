// What patterns are called: the names that stand for them, and the notes that their files hold.
#include "engine/model/object_names.hpp"
#include "life_hpc/census.hpp"
#include "life_hpc/simulation.hpp"
#include "tests/io/reading.hpp"
#include "tests/support/process.hpp"

namespace life_hpc::test {
namespace {

TEST(Names, AreThoseOfTheCensusHoweverTheyAreTyped) {
    for (const std::string name : {"block",
                                   "tub",
                                   "boat",
                                   "beehive",
                                   "ship",
                                   "barge",
                                   "aircraft carrier",
                                   "snake",
                                   "loaf",
                                   "long boat",
                                   "eater 1",
                                   "long snake",
                                   "pond",
                                   "mango",
                                   "long barge",
                                   "long ship",
                                   "shillelagh",
                                   "tub with tail",
                                   "canoe",
                                   "integral sign",
                                   "trans-boat with tail",
                                   "hat",
                                   "very long boat",
                                   "boat-tie",
                                   "very long ship",
                                   "boat tie ship",
                                   "ship-tie",
                                   "table on table",
                                   "half-bakery",
                                   "paperclip",
                                   "big S",
                                   "bipond",
                                   "blinker",
                                   "toad",
                                   "beacon",
                                   "clock",
                                   "bipole",
                                   "pulsar",
                                   "mold",
                                   "octagon 2",
                                   "figure eight",
                                   "tumbler",
                                   "pentadecathlon",
                                   "cis-queen bee shuttle",
                                   "trans-queen bee shuttle",
                                   "glider",
                                   "lightweight spaceship",
                                   "middleweight spaceship",
                                   "heavyweight spaceship"})
        EXPECT_EQ(identify(parse_pattern(name).board).name, name);
    for (const auto& [name, code] :
         std::vector<std::pair<std::string, std::string>>{{"LWSS", "xq4_6frc"},
                                                          {"mwss", "xq4_27dee6"},
                                                          {"Hwss", "xq4_27deee6"},
                                                          {"Eater", "xs7_178c"},
                                                          {"Long_Boat", "xs7_25ac"},
                                                          {"halfbakery", "xs14_g88m952z121"},
                                                          {"carrier", "xs6_39c"},
                                                          {"integral", "xs9_31ego"},
                                                          {"Kok's galaxy", "xp8_4b23021eaz57840c4d2"},
                                                          {"queen-bee-shuttle", "xp30_w33z8kqrqk8zzzw33"},
                                                          {"copperhead", "xq10_o5995ozes88sezw33"},
                                                          {"loafer", "xq7_3nw17862z6952"}})
        EXPECT_EQ(identify(read_pattern(name).board).apgcode, code) << name;
    EXPECT_EQ(detail::name_of("yl144_1_16_afb5f3db909e60548f086e22ee3353ac"), "block-laying switch engine");
    EXPECT_EQ(detail::name_of("xs4_34"), "");
}

TEST(Names, OfWhatDoesNotRepeatGiveTheKnownLifespansAndGrowth) {
    for (const auto& [name, lifespan] :
         std::vector<std::pair<std::string, std::uint64_t>>{{"r-pentomino", 1103},
                                                            {"B heptomino", 148},
                                                            {"pi_heptomino", 173},
                                                            {"Herschel", 128},
                                                            {"T-tetromino", 9},
                                                            {"acorn", 5206},
                                                            {"Die Hard", 130},
                                                            {"rabbits", 17331},
                                                            {"thunderbird", 243},
                                                            {"switch engine", 3911}})
        EXPECT_EQ(identify(parse_pattern(name).board).lifespan, lifespan) << name;
    for (const auto& [name, period, gain] : std::vector<std::tuple<std::string, int, std::uint64_t>>{
             {"Gosper glider gun", 30, 5},
             {"Simkin glider gun", 120, 5},
             {"block-laying switch engine", 288, 32},
             {"glider-producing switch engine", 384, 59}}) {
        Simulation simulation(parse_pattern(name).board);
        simulation.advance(6000);
        const std::uint64_t before = simulation.population();
        simulation.advance(period);
        EXPECT_EQ(simulation.population(), before + gain) << name;
    }
    for (const std::string name :
         {"glider", "acorn", "pulsar", "lightweight-spaceship", "gosper-glider-gun", "replicator"}) {
        const Pattern stored = read_pattern(source_file("data/patterns/" + name + ".rle"));
        EXPECT_TRUE(parse_pattern(name).board == stored.board && parse_pattern(name).rule == stored.rule)
            << name;
    }
}

TEST(KeptNotes, AreReadFromEachFormat) {
    const Notes notes{"Blinker", "John Conway", {"Small", "", "  and quick"}};
    for (const char* text :
         {"#N Blinker\n#O John Conway\n#C Small\n#C\n#c   and quick\nx = 3, y = 1\n3o!",
          "#CXRLE Pos=0,0\r\n#N Blinker \r\nSmall\r\nx = 3, y = 1\r\n2o\r\n#C\r\no!\r\n\r\n#O John "
          "Conway\r\n#C   and quick",
          "#N Blinker\n#O John Conway\n3o! Small\n#C\n#   and quick\n",
          "!Name: Blinker\n!Author: John Conway\n!Rule: B3/S23\n!Small\n!\nOOO\n!   and quick\n",
          "#Life 1.05\n#D Name: Blinker\n#D Author: John Conway\n#D Small\n#D\n#D   and quick\n#N\n#P 0 "
          "0\n***\n",
          "[M2] (golly 4.2)\n#R B3/S23\n#N Blinker\n#O John Conway\n#C Small\n#C\n#C   and quick\n***$\n4 1 "
          "0 0 0\n",
          "#MCell 4.20\n#GAME Life\n#SPEED 9\n#D Name: Blinker\n#D Author: John Conway\n#D Small\n#D\n#D   "
          "and quick\n#L 3A\n"})
        EXPECT_EQ(read(text).notes, notes) << text;
    EXPECT_EQ(read("#N One\n#N Two\n#Note\no!").notes, (Notes{"One", "", {"Two", "Note"}}));
    const Pattern wordy = read("#N Kept\n#C " + std::string(17 << 20, 'a') + "\no!");
    EXPECT_EQ(wordy.notes, Notes{"Kept"});
    EXPECT_EQ(wordy.warnings.size(), 1);
}

TEST(KeptNotes, AreNeverReadBackAsAnythingElse) {
    const TempDir dir;
    const Pattern glider = parse_pattern("glider");
    const Notes notes{
        "Rule: B2/S",
        "x = 1, y = 1",
        {"Rule: B36/S23", "Generation 9 of B2/S at 5,5", "rule = 99/x", "#CXRLE Pos=9,9 Gen=9",
         "XRLE Pos=1,1", "#R B2/S", "Name: other", "Author: other", "Comment: one",
         "x = 9, y = 9, rule = B2/S", "3o$3o!", "OO.O", "", " indented", "x,y", "```", "caf\xe9"}};
    for (const char* name : {"a.rle", "a.rle.gz", "a.mc", "a.cells"}) {
        SCOPED_TRACE(name);
        write_pattern(dir / name, glider.board, {}, 7, notes);
        const Pattern again = read_pattern(dir / name);
        EXPECT_EQ(again.notes, notes);
        EXPECT_TRUE(again.board == glider.board && again.rule == Rule() && again.generation == 7 &&
                    again.warnings.empty());

        write_pattern(dir / name, glider.board, {}, 0,
                      {"two\nlines", "", {repeated("3o$ é", 9000), "a\r3o$"}});
        const std::string once = read_file(dir / name);
        write_pattern(dir / name, glider.board, {}, 0, read_pattern(dir / name).notes);
        EXPECT_TRUE(read_file(dir / name) == once);
        if (!std::filesystem::exists("/usr/share/golly")) continue;
        EXPECT_TRUE(run({"bgolly", "-a", "HashLife", "-m", "4", dir / name}).out.ends_with("\n4: 5\n"));
    }
}

}  // namespace
}  // namespace life_hpc::test
