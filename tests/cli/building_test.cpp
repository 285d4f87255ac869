// Patterns as text and by name, RLE on standard output, and the notes that a pattern keeps.
#include "tests/cli/command.hpp"

namespace life_hpc::test {
namespace {

using Building = Command;

constexpr auto glider_rows = ".O.\n..O\nOOO\n";

TEST_F(Building, InputMayBeRleAsItIsPasted) {
    for (const std::string& text : std::vector<std::string>{
             "bo$2bo$3o!", " bo$2bo$\n3o!\n", "x=3,y=3 bo$2bo$3o!", "bo$2bo$3o! and so on",
             "#N Glider\r\n#C Wow!\r\nx = 3, y = 3, rule = B3/S23\r\nbo$2bo$3o!\r\n",
             "Code: Select all\nx = 3, y = 3\nbo$2bo$3o!\nBy me",
             "#N Glider #O Guy #C See a/b. x = 3, y = 3, rule = B3/S23 bo$2bo$3o!",
             "#C " + std::string(70000, 'a') + "\nbo$2bo$3o!"}) {
        const Outcome outcome = run({program("life-hpc"), text, "--print"});
        EXPECT_EQ(outcome.out + outcome.err, glider_rows) << text.substr(0, 99);
    }
    EXPECT_EQ(output("life-hpc 'x = 13, y = 2, rule = B3/S23 1 2 b o$3o!' -o -"),
              output("life-hpc '12bo$3o!' -o -"));
    EXPECT_EQ(output("life-hpc 'Kok’s galaxy' --print"), output("life-hpc koks-galaxy --print"));
    EXPECT_EQ(output("life-hpc '3o!' --gens 1 --print"), "O\nO\nO\n");
    EXPECT_EQ(output("life-hpc 'x = 2, y = 2, rule = /2/3 2A$2B!' --print"), "AA\nBB\n");
    EXPECT_EQ(field(output("life-hpc info 'bo$2bo$3o!' --json"), "format"), "RLE");
    EXPECT_EQ(field(output("life-hpc identify 'bo$2bo$3o!' --json"), "name"), "glider");
    EXPECT_EQ(output(mpirun(2) + " 'bo$2bo$3o!' --size 130 --gens 8 -o -"),
              output("life-hpc glider --size 130 --gens 8 -o -"));
}

TEST_F(Building, AMistypedFileNameIsNeverRun) {
    for (const std::string& text :
         std::vector<std::string>{"bob", "2o", "o", "b.o", "glider.rle", "data/glider", "./glider", "glider/",
                                  "gliders", "3o$3o", "bo!.rle", "o$o!.rle", "bob! copy.rle", "hello!",
                                  "x=3,y=0", "a.rle\nb.rle", "", std::string(5000, 'o')})
        expect_failure("life-hpc '" + text + "'",
                       "no file, nor a pattern (RLE text that ends in '!', or an apgcode), nor the name");
    expect_failure("life-hpc 'bo$2bz$3o!'", "line 1: unexpected character 'z'");
    expect_failure("life-hpc 'x = 3, y = 3\nbo$2bo'", "cut short");
}

TEST_F(Building, AFileComesBeforeANameButAFolderDoesNot) {
    output("echo '2o$2o!' >glider; echo '3o!' >'o!'; mkdir block; ln -s nowhere toad");
    EXPECT_EQ(output("life-hpc glider --print; life-hpc 'o!' --print; life-hpc block --print"),
              "OO\nOO\nOOO\nOO\nOO\n");
    expect_failure("life-hpc toad", "cannot read toad");
}

TEST_F(Building, RleOnStandardOutputIsAllThatGoesThere) {
    const std::string rle = output("life-hpc glider --gens 4 -o - -o a.rle");
    EXPECT_EQ(rle, "#CXRLE Pos=0,0 Gen=4\nx = 3, y = 3, rule = B3/S23\nbo$2bo$3o!\n");
    EXPECT_EQ(file("a.rle"), rle);
    EXPECT_EQ(result_of("life-hpc --size 70x50 --gens 9 -o - | life-hpc - --gens 9"),
              result_of("life-hpc --size 70x50 --gens 18"));
    expect_failure("life-hpc glider -o - --json", "-o - cannot be used with --json");
    expect_failure("life-hpc glider -o - --print", "-o - cannot be used with --print");
    EXPECT_EQ(folder_.names(), std::vector<std::string>{"a.rle"});
}

TEST_F(Building, NotesAndTextGoThroughACheckpoint) {
    const std::string job = "life-hpc '#N Acorn\n#O Charles\n#C Grows\n#C\n#C   slowly\nbo$3bo$2o2b3o!' ";
    const std::string whole = output(job + "--gens 90 -o -");
    EXPECT_PRED_FORMAT2(testing::IsSubstring,
                        "Gen=90\n#N Acorn\n#O Charles\n#C Grows\n#C\n#C   slowly\nx = ", whole);
    output(job + "--gens 30 --checkpoint c.h5");
    EXPECT_EQ(output("life-hpc c.h5 --gens 60 -o -"), whole);
    EXPECT_EQ(output(job + "--gens 90 --checkpoint c.h5 --resume -o -"), whole);
    EXPECT_EQ(output("life-hpc --gens 90 --checkpoint c.h5 --resume -o -"), whole);
    expect_failure("life-hpc '3o$\n2o!' --checkpoint c.h5 --resume", "'3o$?2o!' contradicts the checkpoint");
    expect_failure("life-hpc --until-stable --checkpoint c.h5 --resume",
                   "needs the run's INPUT, '#N Acorn?#O");
}

}  // namespace
}  // namespace life_hpc::test
