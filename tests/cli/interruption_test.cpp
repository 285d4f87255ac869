// What a cluster does to a job: signals, kills, full disks, second runs, and MPI.

#include <csignal>
#include <random>
#include <thread>

#include "engine/base/format.hpp"
#include "life_hpc/checkpoint.hpp"
#include "tests/cli/command.hpp"
#include "tests/support/runs.hpp"
#include "tests/support/seeds.hpp"

namespace life_hpc::test {
namespace {

/// A rule that never settles, for more generations than any test waits.
constexpr auto endless = " --size 300 --rule B34/S34 --gens 1e15 --checkpoint c.h5 --resume";

class Interruption : public Command {
protected:
    std::uint64_t saved_generation() const {
        return exists("c.h5") ? load_board(folder_ / "c.h5", 1).generation : 0;
    }

    /// Kills and restarts a job at seeded moments until it ends by itself, and returns its result.
    std::string survive_kills(const std::string& job) {
        int kills = 0;
        for (;; ++kills) {
            const std::uint64_t before = saved_generation();
            Process process(
                shell(fmt::format("exec {} --checkpoint c.h5 --resume --json --threads {} --tracking {}", job,
                                  1 + kills % 3, kills % 2 == 0 ? "auto" : "off")));
            if (kills < 25) {
                // Mostly in mid-run, but also while it starts and loads.
                if (kills % 4 != 0)
                    eventually([&] { return saved_generation() != before || exists("s.csv"); });
                std::this_thread::sleep_for(std::chrono::microseconds(random_() % 15'000));
                process.send(SIGKILL);
            }
            const Outcome outcome = process.wait();
            EXPECT_LE(folder_.names().size(), 10) << "files pile up";
            if (outcome.status == -SIGKILL) continue;
            EXPECT_EQ(outcome.status, 0) << outcome.err;
            EXPECT_GE(kills, 3);
            return result_in(outcome.out);
        }
    }

    std::mt19937_64 random_{seed_or(7)};
};

TEST_F(Interruption, KillsAtAnyMomentChangeNeitherTheResultNorTheStats) {
    const std::string job = "life-hpc --size 500x300 --gens 3001 --stats-every 3 ";
    const std::string whole = result_of(job + "--stats whole.csv");
    EXPECT_EQ(survive_kills(job + "--stats s.csv --checkpoint-every 17"), whole);
    EXPECT_EQ(file("s.csv"), file("whole.csv"));
    EXPECT_EQ(folder_.names(), (std::vector<std::string>{"c.h5", "s.csv", "whole.csv"}));
}

TEST_F(Interruption, KillsDoNotChangeTheFrames) {
    for (const char* run : {"--size 300x130 --gens 1001 --frames-every 3",
                            "--size 90 --seed 3 --until-stable --frames-every 5"}) {
        const std::string job = fmt::format("life-hpc {} --frames ", run);
        const std::string whole = result_of(job + "whole.h5");
        EXPECT_EQ(survive_kills(job + "f.h5 --stats s.csv --checkpoint-every 17"), whole);
        EXPECT_EQ(output("h5diff -c f.h5 whole.h5"), "");
        output("rm c.h5 s.csv");
    }
}

TEST_F(Interruption, KillsDoNotChangeTheAnswerOfUntilStable) {
    for (const char* board : {"--size 90 --seed 3", "xq4_153 --size 23x29"}) {
        const std::string job = fmt::format("life-hpc {} --until-stable ", board);
        const std::string whole = result_of(job + "--stats whole.csv");
        EXPECT_EQ(survive_kills(job + "--stats s.csv --checkpoint-every 13"), whole);
        EXPECT_EQ(result_of(job + "--stats s.csv --checkpoint c.h5 --resume"), whole);
        EXPECT_EQ(file("s.csv"), file("whole.csv"));
        // A checkpoint from long after the board settled, saved without the search.
        output(fmt::format("rm s.csv; life-hpc {} --gens 20000 --checkpoint c.h5 --overwrite", board));
        EXPECT_EQ(result_of(job + "--checkpoint c.h5 --resume"), whole);
        output("rm c.h5");
    }
}

TEST_F(Interruption, SignalsSaveAndASecondRunIsRefused) {
    for (const int signal : {SIGTERM, SIGINT}) {
        const std::uint64_t before = saved_generation();
        Process process(shell(fmt::format("exec life-hpc{} --json -o out.rle", endless)));
        ASSERT_TRUE(eventually([&] { return exists("c.h5.lock"); }));
        process.send(SIGUSR1);
        ASSERT_TRUE(eventually([&] { return saved_generation() > before; }));
        const std::uint64_t asked = saved_generation();
        expect_failure(fmt::format("life-hpc{}", endless), "delete c.h5.lock");
        expect_failure("life-hpc --size 9 -o c.h5", "another run");
        process.send(signal);
        const Outcome outcome = process.wait();
        EXPECT_EQ(outcome.status, 128 + signal);
        EXPECT_EQ(field(outcome.out, "stopped_by"), "signal");
        EXPECT_GT(saved_generation(), asked);
        EXPECT_EQ(result_in(outcome.out), result_of("life-hpc info c.h5"));
        EXPECT_EQ(folder_.names(), std::vector<std::string>{"c.h5"});
    }
    EXPECT_EQ(result_of("life-hpc info c.h5"),
              result_of(fmt::format("life-hpc --size 300 --rule B34/S34 --gens {}", saved_generation())));
}

TEST_F(Interruption, ALargerCountExtendsTheRunAndItsStats) {
    folder_.write("r.rle", "#CXRLE Gen=1000\nx = 3, y = 3\nb2o$2o$bo!");
    const std::string job = "life-hpc r.rle --stats-every 10 --stats ";
    output(job + "s.csv --gens 55 --checkpoint c.h5 --resume");
    EXPECT_EQ(result_of(job + "s.csv --gens 123 --checkpoint c.h5 --resume --kernel reference"),
              result_of(job + "whole.csv --gens 123"));
    EXPECT_EQ(saved_generation(), 1123);
    EXPECT_EQ(file("s.csv"), file("whole.csv"));
    expect_failure("life-hpc xq4_153 --gens 200 --checkpoint c.h5 --resume", "another board");
    expect_failure(job + "other.csv --gens 200 --checkpoint c.h5 --resume", "cannot resume --stats");
}

TEST_F(Interruption, RepeatingAFinishedRunLosesNothing) {
    const std::string job = "life-hpc --size 64 --checkpoint c.h5 --resume ";
    const std::string first = result_of(job + "--gens 20 --animate a.gif --stats s.csv");
    const std::string files = file("a.gif") + file("s.csv") + file("c.h5");
    EXPECT_EQ(result_of(job), first);
    EXPECT_EQ(result_of(job + "--gens 20 --animate a.gif --stats s.csv"), first);
    EXPECT_EQ(file("a.gif") + file("s.csv") + file("c.h5"), files);
}

TEST_F(Interruption, AReplayDoesNotSetTheCheckpointBack) {
    output("life-hpc xq4_153 --size 9999x9998 --gens 300000 --checkpoint c.h5");
    Process replay(
        shell("exec life-hpc xq4_153 --until-stable --checkpoint c.h5 --resume --stats s.csv "
              "--checkpoint-every 60"));
    ASSERT_TRUE(eventually([&] { return exists("s.csv.partial") && file("s.csv.partial").size() > 10'000; }));
    replay.send(SIGTERM);
    EXPECT_EQ(replay.wait().status, 128 + SIGTERM);
    EXPECT_GE(saved_generation(), 300'000);
}

TEST_F(Interruption, NothingOverwritesACheckpointByMistake) {
    output("life-hpc --size 400 --gens 10 --checkpoint c.h5");
    const std::string saved = file("c.h5");
    expect_failure("life-hpc --size 400 --gens 20 --checkpoint c.h5", "--resume");
    expect_failure("life-hpc --size 400 --gens 20 --checkpoint c.h5 --overwrite=false", "--resume");
    for (const char* option :
         {"--size 401", "--seed 2", "--density 0.4", "--rule B36/S23", "--boundary dead", "--stats s.csv"}) {
        expect_failure(fmt::format("life-hpc --gens 20 --checkpoint c.h5 --resume {}", option),
                       "contradicts");
    }
    expect_failure("life-hpc --gens 9 --checkpoint c.h5 --resume", "has done 10 generations");
    expect_failure("ulimit -f 8; life-hpc --gens 20 --checkpoint c.h5 --resume --quiet", "c.h5", 1);
    EXPECT_EQ(file("c.h5"), saved);
    for (const std::string& damaged : {saved.substr(0, saved.size() / 2), std::string(), "x" + saved}) {
        folder_.write("c.h5", damaged);
        expect_failure("life-hpc --size 400 --gens 20 --checkpoint c.h5 --resume", "c.h5");
        EXPECT_EQ(file("c.h5"), damaged);
    }
    output("life-hpc --size 9 --gens 3 --checkpoint c.h5 --overwrite");
    EXPECT_EQ(saved_generation(), 3);
    EXPECT_EQ(folder_.names(), std::vector<std::string>{"c.h5"});
}

class Mpi : public Interruption {
protected:
    /// The last rank's process.
    pid_t a_rank_of(const Process& launcher) const {
        return std::stoi(output(fmt::format("pgrep -n -P {}", launcher.pid())));
    }

    void expect_same_as_one_process(int ranks, const std::string& job) {
        SCOPED_TRACE(fmt::format("{} ranks: {}", ranks, job));
        constexpr auto outputs =
            "{0} {1} --stats {2}.csv -o {2}.rle -o {2}.png -o {2}.h5 -o {2}.npy --image-size 100";
        const std::string expected = result_of(fmt::format(outputs, "life-hpc", job, "one"));
        EXPECT_EQ(result_of(fmt::format(outputs, mpirun(ranks), job, "many")), expected);
        EXPECT_EQ(result_of("life-hpc info many.h5"), expected);
        output(
            "cmp one.csv many.csv && cmp one.rle many.rle && cmp one.png many.png && cmp one.npy many.npy");
    }
};

TEST_F(Mpi, AnyNumberOfRanksGivesTheSameResultAndFiles) {
    for (const int ranks : {1, 2, 3, 5}) {
        expect_same_as_one_process(ranks, "--size 333x707 --gens 131 --threads 2");
        expect_same_as_one_process(
            ranks, "--size 200x1030 --boundary dead --rule B013/S2 --gens 75 --stats-every 70");
    }
    expect_same_as_one_process(3, "--size 150x330 --rule MAPARYXfhZofugWaH7oaIDogA --gens 70");
    expect_same_as_one_process(5, "--size 100x65 --gens 200");
    expect_same_as_one_process(3, "--size 3x2 --gens 5");
    expect_same_as_one_process(2, "--size 300x400 --gens 130 --tracking off");
    output(mpirun(2) + " --size 99x200 -o ranks.mc; life-hpc --size 99x200 -o alone.mc");
    EXPECT_EQ(file("ranks.mc"), file("alone.mc"));
}

TEST_F(Mpi, RanksAgreeOnCyclesAndOnWhatToCount) {
    for (const std::string job : {" xq4_153 --size 130x200 --gens 1e15 --stats-every log",
                                  " --size 1100x2100 --density 0.06 --gens 2500 --stats-every 7"}) {
        EXPECT_EQ(result_of(mpirun(3) + job + " --stats many.csv"),
                  result_of("life-hpc" + job + " --stats one.csv"));
        EXPECT_EQ(file("many.csv"), file("one.csv"));
    }
}

TEST_F(Mpi, ShipsWakeSleepingRanks) {
    expect_same_as_one_process(3, "--size 512x449 --density 0.06 --gens 4003");
    expect_same_as_one_process(5, "xq4_153 --size 1000x1025 --gens 4200");
    const std::string job = " --size 512x449 --density 0.06 --gens 4003";
    EXPECT_EQ(result_of(mpirun(3) + job), result_of("life-hpc" + job));
}

TEST_F(Mpi, EdgesLongerThanOneMessage) {
    const std::string job = " --size 2,200,000x128 --gens 2";
    EXPECT_EQ(result_of(mpirun(2) + job), result_of("life-hpc" + job));
}

TEST_F(Mpi, PrintsAndAnimates) {
    const std::string job = " --size 50x200 --gens 6 --print --animate ";
    EXPECT_EQ(output(mpirun(3) + job + "many.gif"), output("life-hpc" + job + "one.gif"));
    EXPECT_EQ(file("many.gif"), file("one.gif"));
}

TEST_F(Mpi, CheckpointsPassBetweenAnyNumbersOfRanks) {
    const std::string job = " --size 5000x400 --checkpoint c.h5 --resume --stats s.csv --gens ";
    output(mpirun(3) + job + "50");
    output("life-hpc" + job + "70");
    EXPECT_EQ(result_of(mpirun(5) + job + "140"),
              result_of("life-hpc --size 5000x400 --gens 140 --stats whole.csv"));
    EXPECT_EQ(file("s.csv"), file("whole.csv"));
}

TEST_F(Mpi, ARankThatIsSignalledOrKilledLeavesACheckpointToResume) {
    for (const int signal : {SIGKILL, SIGTERM}) {
        const std::uint64_t before = saved_generation();
        Process job(shell("exec " + mpirun(3) + endless + " --json --checkpoint-every 500"));
        ASSERT_TRUE(eventually([&] { return saved_generation() > before; }));
        kill(a_rank_of(job), signal);
        const Outcome outcome = job.wait();
        EXPECT_EQ(outcome.status, 128 + signal) << outcome.err;
        if (signal == SIGTERM) {
            EXPECT_EQ(result_in(outcome.out), result_of("life-hpc info c.h5"));
        }
    }
    const std::string rest = fmt::format(" --size 300 --rule B34/S34 --gens {}", saved_generation() + 100);
    EXPECT_EQ(result_of(mpirun(2) + rest + " --checkpoint c.h5 --resume"), result_of("life-hpc" + rest));
}

TEST_F(Mpi, AnErrorOnAnyRankEndsAllWithOneMessage) {
    expect_failure(mpirun(3) + " --size 0", "--size");
    expect_failure(mpirun(3) + " --size 99 --until-stable", "--until-stable is not distributed");
    expect_failure(mpirun(2) + " xq4_153", "--boundary open is not distributed");
    expect_failure(mpirun(3) + " --size 99 -o no/a.rle", "cannot write");
    // Only the second rank is sent to a file that is not there.
    expect_failure(
        mpirun(1) + " xq4_153 --size 200 --gens 9 : -n 1 life-hpc-mpi missing.rle --size 200 --gens 9",
        "on rank 1");
    EXPECT_EQ(output("ldd " + program("life-hpc")).find("libmpi"), std::string::npos);
}

}  // namespace
}  // namespace life_hpc::test
