// Commands that worked in a release still give its answers, and what it stored still resumes.

#include <nlohmann/json.hpp>

#include "tests/cli/command.hpp"

namespace life_hpc::test {
namespace {

namespace fs = std::filesystem;
using Promises = Command;

/// These follow the machine or the tuning, so only their presence and type are promised.
bool describes_speed(const std::string& key) {
    return key == "seconds" || key == "cell_updates_per_second" || key == "kernel" || key == "threads" ||
           key == "threads_used" || key == "awake_share";
}

TEST_F(Promises, TheCommandsAndFilesOfRelease1GiveItsSummaries) {
    const fs::path fixtures = source_file("tests/fixtures/release-1.0");
    const std::vector<std::string> lines = lines_of(read_file(fixtures / "summaries.txt"));
    ASSERT_EQ(lines.size(), 50);
    for (std::size_t i = 0; i < lines.size(); i += 2) {
        SCOPED_TRACE(lines[i]);
        const std::string copy = folder_ / std::to_string(i);
        fs::copy(fixtures, copy);
        const auto released = nlohmann::json::parse(lines[i + 1]);
        const auto present = nlohmann::json::parse(output("cd " + copy + " && " + lines[i]));
        for (const auto& [key, value] : released.items()) {
            ASSERT_TRUE(present.contains(key)) << key;
            EXPECT_EQ(present[key].type(), value.type()) << key;
            EXPECT_TRUE(describes_speed(key) || present[key] == value) << key << " is " << present[key];
        }
    }
}

TEST_F(Promises, StatisticsAndFramesThatAnEarlierReleaseLeftUnfinishedEndAsUnbrokenOnes) {
    fs::copy(source_file("tests/fixtures/release-1.1"), folder_.path());
    const std::string job =
        "life-hpc --size 40x30 --seed 5 --gens 400 --frames frames.h5 --frames-every 5 --stats stats.csv "
        "--stats-every 7 --stats-columns births,activity";
    output(job + " --checkpoint run.h5 --resume; mkdir whole; cd whole; " + job);
    EXPECT_EQ(read_file(folder_ / "stats.csv"), read_file(folder_ / "whole/stats.csv"));
    EXPECT_EQ(output("h5diff frames.h5 whole/frames.h5"), "");
}

TEST_F(Promises, AnAnimationOfAnEarlierReleaseGoesOn) {
    fs::copy(source_file("tests/fixtures/early-animation"), folder_.path());
    const std::string job = "life-hpc xq4_153 --gens 200 --animate-every 3 --image-size 64 --animate ";
    output(job + "a.gif --checkpoint run.h5 --resume; " + job + "whole.gif");
    EXPECT_TRUE(file("a.gif") == file("whole.gif"));
}

TEST_F(Promises, ACensusOnStandardOutputComesBeforeTheRows) {
    EXPECT_EQ(output("life-hpc xs4_33 --print --census /dev/stdout"),
              "apgcode,name,count\nxs4_33,block,1\nOO\nOO\n");
}

}  // namespace

}  // namespace life_hpc::test
