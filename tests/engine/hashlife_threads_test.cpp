// These run under ThreadSanitizer too.
#include "engine/base/affinity.hpp"
#include "tests/engine/hashlife_under_test.hpp"
#include "tests/support/memory_limit.hpp"

namespace life_hpc::test {
namespace {

class HashLifeThreads : public testing::Test, protected StreamChoices {
protected:
    HashLifeThreads() : StreamChoices(33) {}

    Board soup(std::int64_t side) { return Board::random(side, side, Boundary::open, {0.4, random_()}); }
};

TEST_F(HashLifeThreads, AnyNumberEqualTilesWhileTheTableGrows) {
    for (const auto& [threads, rule] :
         {std::pair{2, "B3/S23"}, {3, "B36/S23"}, {7, "B3/S23"}, {4, "345/2/4"}}) {
        HashLifeBesideTiles both(soup(200), Rule::parse(rule), {.threads = threads});
        both.futures().crew().take_all();
        EXPECT_TRUE(both.agree_after(between(100, 300))) << threads;
        EXPECT_TRUE(both.agree_after(256, 0)) << threads;
        EXPECT_EQ(both.futures().crew().most_used(), threads);
    }
}

TEST_F(HashLifeThreads, CollectGarbageTogether) {
    for (const int threads : {2, 5}) {
        HashLifeBesideTiles both(soup(600), Rule(), {.threads = threads, .memory = 2 << 20});
        both.futures().crew().take_all();
        EXPECT_TRUE(both.agree_after(between(3000, 4000))) << threads;
        EXPECT_GT(both.futures().collections(), 2U);
    }
}

TEST_F(HashLifeThreads, ShareStreamsInLayers) {
    for (const int threads : {2, 3, 4, 6}) {
        Board board = soup(30);
        draw_streams(board, axes[between(0, 3)], 4, 20, 60, 2000);
        HashLifeBesideTiles both(board, Rule(),
                                 {.threads = threads, .memory = threads % 2 == 0 ? 0U : 2 << 20});
        both.futures().crew().take_all();
        both.keep_to_layers();
        EXPECT_TRUE(both.agree_after(2048)) << threads;
        EXPECT_GT(both.futures().steps_in_layers(), 0U);
    }
}

TEST_F(HashLifeThreads, RunOutOfMemoryWithTheBoardWhole) {
    HashLifeBesideTiles both(soup(64), Rule::parse("B2/S"), {.threads = 6, .memory = 1 << 20});
    both.futures().crew().take_all();
    EXPECT_THROW(both.agree_after(1 << 20), OutOfMemoryError);
    EXPECT_TRUE(both.agree_after(0));
}

TEST(HashLifeCrew, SmallPatternsStayOnOneThreadAndLargeOnesTakeEveryCore) {
    const Options options{.threads = 1000, .algorithm = "hashlife"};
    Simulation small(with(r_pentomino), Rule(), options);
    small.advance(1 << 30);
    EXPECT_EQ(small.threads_used(), 1);
    Simulation large(Board::random(2000, 2000, Boundary::open), Rule(), options);
    large.advance(1024);
    EXPECT_EQ(large.threads_used(), std::min(1000, detail::count_cores(detail::usable_cores())));
}

TEST(HashLifeCrew, LeavesALimitOnAddressesToTheSquares) {
    if (!MemoryLimit::works) GTEST_SKIP() << "AddressSanitizer cannot run under a ulimit";
    Simulation large(Board::random(2000, 2000, Boundary::open), Rule(),
                     {.threads = 2, .algorithm = "hashlife"});
    const MemoryLimit limit(200 << 20);
    large.advance(1024);
    EXPECT_EQ(large.threads_used(), 1);
}

TEST(HashLifeCrew, SettlesOnTheFastestNumberAndFollowsIt) {
    detail::Crew crew;
    crew.ignore_machine();
    for (const int best : {2, 16, 1, 8}) {
        double seconds_at_best = 0;
        for (double seconds = 0; seconds < 20;) {
            const int size = crew.size_for_round(16);
            const double length = std::min(0.1, crew.seconds_to_verdict());
            const double rate = 1e6 * std::min<double>(size, best * 0.8 + best * 0.2 * best / size);
            const auto futures = static_cast<std::uint64_t>(rate * length);
            crew.note({.futures = futures, .repeated = size > best ? futures : 0}, length, false);
            seconds += length;
            seconds_at_best += size == best ? length : 0;
        }
        EXPECT_GT(seconds_at_best, 17) << best;
    }
}

}  // namespace
}  // namespace life_hpc::test
