// Known answers, the values that no release may change, the search for a repeat, and the library's refusals.

#include <map>
#include <random>

#include "engine/analysis/cycle_search.hpp"
#include "engine/backends/pacer.hpp"
#include "engine/base/cgroups.hpp"
#include "engine/base/format.hpp"
#include "engine/base/memory.hpp"
#include "life_hpc/error.hpp"
#include "tests/engine/stepper_under_test.hpp"
#include "tests/support/files.hpp"
#include "tests/support/naive_life.hpp"
#include "tests/support/objects.hpp"
#include "tests/support/random_rules.hpp"
#include "tests/support/runs.hpp"
#include "tests/support/seeds.hpp"

namespace life_hpc::test {
namespace {

const Picture acorn{".O", "...O", "OO..OOO"};

double density_of(const Board& board) {
    return static_cast<double>(board.population()) / static_cast<double>(board.width() * board.height());
}

TEST(KnownAnswers, Methuselahs) {
    Simulation diehard(with({"......O", "OO", ".O...OOO"}));
    EXPECT_EQ(until_stable(diehard), (Cycle{130, 1}));
    EXPECT_EQ(diehard.board().population(), 0);
    Simulation r_pentomino(with({".OO", "OO", ".O"}));
    r_pentomino.advance(1103);
    EXPECT_EQ(r_pentomino.board().population(), 116);
    for (const bool tracking : {true, false}) {
        Simulation simulation(with(acorn), Rule(), {.tracking = tracking});
        simulation.advance(5206);
        EXPECT_EQ(simulation.board().population(), 633);
    }
}

TEST(KnownAnswers, DensityOfASoup) {
    Simulation simulation(Board::random(2048, 2048));
    for (const auto& [generation, density] :
         std::map<int, double>{{1, 35.0 / 128}, {10, 0.200}, {100, 0.094}, {1000, 0.0434}, {15000, 0.0287}}) {
        simulation.advance(generation - simulation.generation());
        EXPECT_NEAR(density_of(simulation.board()), density, 0.02 * density) << "at " << generation;
    }
}

TEST(Soup, DependsOnSeedDensityAndPlaceAlone) {
    for (const double density : {0.5, 0.37}) {
        const Board big = Board::random(3000, 2100, Boundary::torus, {density, 9}, 3);
        EXPECT_TRUE(same_cells(big, Board::random(3000, 2100, Boundary::torus, {density, 9}, 1)));
        EXPECT_NEAR(density_of(big), density, 0.001);
        const Board small = Board::random(131, 77, Boundary::dead, {density, 9});
        const Board open = Board::random(131, 77, Boundary::open, {density, 9});
        EXPECT_EQ(open.population(), small.population());
        for (int i = 0; i < 131 * 77; ++i) {
            const int x = i % 131;
            const int y = i / 131;
            ASSERT_EQ(small.get(x, y), big.get(x, y));
            ASSERT_EQ(small.get(x, y), open.get(x - 65, y - 38));
        }
    }
    EXPECT_EQ(Board::random(70, 70, Boundary::torus, {1, 1}).population(), 4900);
    EXPECT_EQ(Board::random(Board::max_side, Board::max_side, Boundary::torus, {0, 1}).population(), 0);
}

TEST(Soup, AndDigestAreTheSameInEveryRelease) {
    // With seed 0 the first row is the complement of Philox4x64-10's published first output for all-zero
    // input.
    const Board board = Board::random(64, 1, Boundary::torus, {0.5, 0});
    for (int x = 0; x < 64; ++x) EXPECT_EQ(board.get(x, 0), (0x16554d9eca36314c >> x & 1) == 0);
    EXPECT_EQ(Board::random(200, 100).digest(), 0x20b8a3523046f830);
    EXPECT_EQ(Board::random(200, 100, Boundary::dead, {0.37, 42}).digest(), 0x0449419a6db6c735);
}

TEST(OpenPlane, CoordinatesAreSignedAroundTheMiddle) {
    constexpr std::int64_t half = Board::max_side / 2;
    Simulation simulation(Board::open_plane());
    EXPECT_EQ(simulation.board().area(), (Rect{-half, -half, 2 * half, 2 * half}));
    simulation.advance(24);
    for (const int x : {-1, 0, 1}) simulation.set(x, 0);
    simulation.advance(13);
    EXPECT_EQ(simulation.board().live_box(), (Rect{0, -1, 1, 3}));
    EXPECT_TRUE(simulation.board().get(0, -1));
    EXPECT_FALSE(simulation.board().get(-half, half - 1));
    EXPECT_THROW(simulation.set(half, 0), InputError);
    EXPECT_THROW(simulation.set(0, -half - 1), InputError);
    EXPECT_EQ(Board::open_plane().live_box(), Rect{});
}

TEST(Sampling, Logarithmic) {
    const Sampling sampling{.logarithmic = true, .first = 1000};
    std::vector<std::uint64_t> ages;
    for (std::uint64_t at = 0; at < 1126; ages.push_back(at - 1000)) at = sampling.next_after(at);
    EXPECT_EQ(ages, (std::vector<std::uint64_t>{0,  1,  2,  3,  4,  5,  6,  8,  10,  13,
                                                16, 20, 25, 32, 40, 50, 63, 79, 100, 126}));
}

TEST(UntilStable, KnownPeriods) {
    EXPECT_EQ(until_stable(Simulation(Board(5, 5))), (Cycle{0, 1}));
    EXPECT_EQ(until_stable(Simulation(with({"..O....O..", "OO.OOOO.OO", "..O....O.."}))), (Cycle{0, 15}));
    EXPECT_EQ(until_stable(Simulation(with(glider, Board(20, 20)))), (Cycle{0, 80}));
    EXPECT_EQ(until_stable(Simulation(with(glider, Board(101, 103)), Rule(), {}, 7)),
              (Cycle{7, 4 * 101 * 103}));
    EXPECT_EQ(until_stable(Simulation(with(glider)), 5000), std::nullopt);
}

TEST(UntilStable, AgreesWithRememberingEveryBoard) {
    std::mt19937_64 random(seed_or(3));
    int long_periods = 0;
    for (int round = 0; round < 400; ++round) {
        const RuleKind kind =
            round % 5 == 0 ? rule_kinds[random() % std::size(rule_kinds)] : RuleKind::life_like;
        const Rule rule = round % 3 != 0 ? Rule() : random_rule(kind, random);
        const std::int64_t most = round % 3 != 0 ? 30 : 5;
        const std::int64_t width = 2 + static_cast<std::int64_t>(random() % most);
        const std::int64_t height = 2 + static_cast<std::int64_t>(random() % most);
        const Board board =
            Board::random(width, height, round % 4 != 0 ? Boundary::torus : Boundary::dead, {0.3, random()});
        const std::optional<Cycle> truth = naive_cycle(board, rule, 3000);
        const std::uint64_t end = truth ? truth->settled_at + truth->period : 3000;
        long_periods += truth && 60 % truth->period != 0;
        SCOPED_TRACE(fmt::format("round {}", round));
        for (const std::uint64_t cap : {end - 1, end, std::uint64_t{3000}}) {
            Simulation simulation(board, rule);
            ASSERT_EQ(until_stable(simulation, cap), cap < end ? std::nullopt : truth);
            ASSERT_EQ(simulation.generation(), std::min(cap, end));
            NaiveLife naive(board, rule);
            naive.advance(simulation.generation());
            ASSERT_TRUE(same_cells(simulation.board(), naive.board()));
        }
    }
    EXPECT_GT(long_periods, 10);
}

TEST(UntilStable, SurvivesThinnedLandmarksInterruptionsAndResuming) {
    std::mt19937_64 random(seed_or(4));
    for (int round = 0; round < 20; ++round) {
        const Board board = round % 2 == 0 ? Board::random(40, 36, Boundary::torus, {0.4, random()})
                                           : with(glider, Board(17 + round, 11));
        const auto first_board = [&] { return Board(board); };
        const auto cancelled = [&] { return random() % 400 == 0; };
        detail::Universe universe(board, 0, {detail::model_of(board, {})}, detail::make_algorithm);
        detail::CycleSearch first(universe, first_board, 5);
        first.advance(random() % 700, nullptr, cancelled);
        std::vector<std::uint64_t> state = first.state();
        std::optional<Cycle> found;
        while (!found) {
            universe.restart(universe.board(), universe.generation());
            detail::CycleSearch search(universe, first_board, state);
            search.advance(random() % 500, nullptr, cancelled);
            search.conclude(cancelled);
            state = search.state();
            found = search.cycle();
        }
        ASSERT_EQ(found, naive_cycle(board, Rule(), 20'000)) << "round " << round;
    }
}

TEST(Pacer, KeepsWholePassesUnlessTheyTakeTooLong) {
    const auto settled_slice = [](double seconds_a_generation) {
        const Board board = Board::random(1000, 1000);
        detail::Pacer pacer(
            0.7, detail::Universe(board, 0, {detail::model_of(board, {})}, detail::make_algorithm));
        for (int i = 0; i < 30; ++i)
            pacer.record(pacer.slice(), static_cast<double>(pacer.slice()) * seconds_a_generation);
        return pacer.slice();
    };
    EXPECT_EQ(settled_slice(1e-5), 9960);
    EXPECT_EQ(settled_slice(0.005), 120);
    EXPECT_EQ(settled_slice(0.01), 60);
    EXPECT_EQ(settled_slice(0.025), 24);
    EXPECT_EQ(settled_slice(5), 6);
}

TEST(Threads, StartOnlyForLongWorkAndRestWhenTheyLoseTime) {
    detail::ThreadGovernor governor(8);
    EXPECT_EQ(governor.allowed(1e6, 1e6), 1);
    EXPECT_EQ(governor.allowed(1e6, 1e12), 8);
    governor.record(100);
    governor.record(-0.01);
    EXPECT_EQ(governor.allowed(1e9, 0), 8);
    governor.record(-0.5);
    EXPECT_EQ(governor.allowed(1e9, 0), 1);
    EXPECT_EQ(governor.allowed(1e12, 0), 8);
}

TEST(Threads, ManyGiveWhatOneGivesOnABoardWithThousandsOfScatteredChanges) {
    const Board board = Board::random(9000, 8000, Boundary::torus, {0.02, 1});
    Simulation one(board, Rule(), {.threads = 1, .tracking = false});
    SteppedSimulation many(board, Rule(), detail::find_kernel(""), {.threads = 64}, {.all_threads = true});
    int most_threads = 0;
    for (const int generations : {1, 2, 12, 120}) {
        EXPECT_EQ(many.advance_sampling(generations), one.advance_sampling(generations));
        many.advance(generations);
        one.advance(generations);
        most_threads = std::max(most_threads, many.threads_used());
        ASSERT_TRUE(same_cells(many.board(), one.board()));
    }
    EXPECT_GT(most_threads, 32);
}

TEST(Memory, TheTightestCgroupLimitCountsAndPageCacheIsFree) {
    const TempDir root;
    root.write("proc/meminfo", "MemTotal: 9000 kB\nMemAvailable:    8000 kB\n");
    EXPECT_EQ(detail::available_memory(root.path()), 8000 * 1024);
    root.write("proc/self/cgroup", "3:cpu,cpuacct:/old\n0::/job/task\n");
    root.write("sys/fs/cgroup/job/task/cpu.max", "max 100000\n");
    root.write("sys/fs/cgroup/cpu/cpu.cfs_quota_us", "-1\n");
    EXPECT_EQ(detail::cores_in_quota(root.path()), INT_MAX);
    root.write("sys/fs/cgroup/job/cpu.max", "250000 100000\n");
    EXPECT_EQ(detail::cores_in_quota(root.path()), 3);
    root.write("sys/fs/cgroup/cpu/old/cpu.cfs_quota_us", "50000\n");
    root.write("sys/fs/cgroup/cpu/old/cpu.cfs_period_us", "50000\n");
    EXPECT_EQ(detail::cores_in_quota(root.path()), 1);
    root.write("sys/fs/cgroup/job/task/memory.max", "max\n");
    root.write("sys/fs/cgroup/job/memory.max", "5000\n");
    root.write("sys/fs/cgroup/job/memory.current", "3000\n");
    root.write("sys/fs/cgroup/job/memory.stat", "anon 2300\ninactive_file 500\nactive_file 200\n");
    EXPECT_EQ(detail::available_memory(root.path()), 2700);
    EXPECT_EQ(detail::available_memory(root.path(), 3), 900);
    root.write("sys/fs/cgroup/job/memory.high", "4000\n");
    EXPECT_EQ(detail::available_memory(root.path()), 1700);
    root.write("proc/self/cgroup", "5:cpu:/other\n4:memory:/old\n");
    root.write("sys/fs/cgroup/memory/old/memory.limit_in_bytes", "900\n");
    root.write("sys/fs/cgroup/memory/old/memory.usage_in_bytes", "100\n");
    EXPECT_EQ(detail::available_memory(root.path()), 800);
}

TEST(Refusals, BadArgumentsThrowInputError) {
    EXPECT_THROW(Board(0, 5), InputError);
    EXPECT_THROW(Board(Board::max_side + 1, 5), InputError);
    EXPECT_THROW(Board(5, 5).set(5, 0), InputError);
    EXPECT_THROW(Board::random(5, 5, Boundary::torus, {1.5, 1}), InputError);
    EXPECT_THROW(Board::random(1 << 24, 1 << 24), InputError);
    EXPECT_THROW(Simulation(Board(5, 5), Rule(), {.kernel = "abacus"}), InputError);
    EXPECT_THROW(Simulation(Board(5, 5), Rule(), {.threads = -1}), InputError);
    EXPECT_THROW(Simulation(Board::open_plane(), Rule::parse("23/03/3")), InputError);
    EXPECT_THROW(Simulation(Board(1 << 24, 1 << 24), Rule::parse("B03/S23")).advance(1), InputError);
    EXPECT_THROW(Simulation(Board(5, 5)).advance_sampling(1, {.every = 0}), InputError);
}

}  // namespace
}  // namespace life_hpc::test
