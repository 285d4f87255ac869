// Every way of stepping against NaiveLife, in seeded property tests.

#include <numeric>
#include <random>
#include <thread>

#include "engine/backends/tiles/dense/abreast.hpp"
#include "engine/backends/tiles/together.hpp"
#include "engine/base/format.hpp"
#include "tests/engine/emulated_avx512.hpp"
#include "tests/engine/stepper_under_test.hpp"
#include "tests/support/choices.hpp"
#include "tests/support/naive_life.hpp"
#include "tests/support/objects.hpp"
#include "tests/support/random_rules.hpp"
#include "tests/support/seeds.hpp"

namespace life_hpc::test {
namespace {

class Stepping : public testing::TestWithParam<const kernels::Kernel*>, protected Choices {
protected:
    Stepping() : Choices(20261225) {}

    Rule any_rule() { return between(0, 1) == 0 ? Rule() : life_like(random_() % 512, random_() % 512); }
    Board soup(std::int64_t width, std::int64_t height, Boundary boundary) {
        return Board::random(width, height, boundary, {one_of({0.2, 0.37, 0.5}), random_()});
    }
    /// The slow kernels get fewer rounds.
    int rounds(int full) const {
        return GetParam()->name == "reference" || GetParam() == &emulated_avx512_kernel ? (full + 3) / 4
                                                                                        : full;
    }

    /// The picture in one of its eight orientations.
    Picture turned(const Picture& picture) {
        Picture square(13, std::string(13, '.'));
        const auto turn = between(0, 7);
        for (std::size_t y = 0; y < picture.size(); ++y) {
            for (std::size_t x = 0; x < picture[y].size(); ++x) {
                const std::size_t u = turn & 1 ? 12 - x : x;
                const std::size_t v = turn & 2 ? 12 - y : y;
                (turn & 4 ? square[u][v] : square[v][u]) = picture[y][x];
            }
        }
        return square;
    }

    /// Scatters objects over the corners and edges of the tiles in `area`.
    void scatter(Board& board, const Rect& area, int count, std::initializer_list<Picture> objects) {
        const auto near_edge = [&](std::int64_t first, std::int64_t size) {
            return std::min((first + between(0, size + 63)) & -64, first + size) + between(-20, 8);
        };
        for (int i = 0; i < count; ++i) {
            const std::int64_t x = near_edge(area.x, area.width);
            const std::int64_t y = near_edge(area.y, area.height);
            draw(board, x, y, turned(one_of(objects)));
        }
    }

    /// Advances by each count in turn, with random options, now and then counting or editing a cell, and
    /// compares with the oracle after every call.
    void check(const Board& start, const Rule& rule, const std::vector<std::int64_t>& calls,
               std::optional<Rect> window = {}, std::optional<int> threads = {}) {
        const Rect area = window.value_or(Rect{0, 0, start.width(), start.height()});
        const Options options{.threads = threads.value_or(one_of({1, 2, 3, 7})),
                              .tracking = preferences_ || between(0, 4) != 0};
        const detail::Preferences plan = preferences_.value_or(
            detail::Preferences{one_of<std::optional<bool>>({false, false, false, std::nullopt}),
                                one_of<std::optional<bool>>({false, true, true, std::nullopt}),
                                between(0, 5) == 0, between(0, 1) == 0});
        const detail::Tactics tactics{plan, true, between(0, 3) != 0, rehearsal_};
        const auto when = [](std::optional<bool> choice) {
            return choice ? (*choice ? "always" : "never") : "at will";
        };
        SCOPED_TRACE(fmt::format(
            "{}x{} {} {}, {} threads, tracking {}, whole {}, sparse {}, deepest {}, flanks {}", start.width(),
            start.height(), to_string(start.boundary()), rule.to_string(), options.threads, options.tracking,
            when(plan.whole), when(plan.sparse), plan.deepest, plan.flanks));
        SteppedSimulation stepper(start, rule, kernel_, options, tactics);
        NaiveLife naive(start, rule, area);
        const auto counting_odds = plan.whole.value_or(false) ? one_of({0, 0, 1}) : one_of({0, 2, 4});
        const bool likes_activity = activity_random_() % 2 == 0;
        std::optional<NaiveActivity> history;  // since the last call that did not count it, or edit
        for (const std::int64_t generations : calls) {
            const bool counting = between(0, 3) < counting_odds;
            const Sampling sampling{.every = one_of({1U, 1U, 7U, 100U})};
            if (!counting || (activity_random_() % 6 == 0) == likes_activity) {
                history.reset();
            } else if (!history) {
                history.emplace(naive);
            }
            std::vector<Sample> expected;
            std::vector<Activity> expected_activity;
            for (std::uint64_t at = stepper.generation() + 1; at <= stepper.generation() + generations;
                 ++at) {
                naive.advance(1);
                if (counting && !history && at % sampling.every == 0)
                    expected.push_back({at, naive.population()});
                if (history) history->add(naive);
                if (history && at % sampling.every == 0)
                    expected_activity.emplace_back(history->counts()).generation = at;
            }
            if (history) {
                ASSERT_EQ(stepper.advance_with_activity(generations, sampling), expected_activity)
                    << "up to generation " << stepper.generation();
                ASSERT_EQ(stepper.activity().activity, history->counts().activity);
            } else if (counting) {
                ASSERT_EQ(stepper.advance_sampling(generations, sampling), expected)
                    << "up to generation " << stepper.generation();
            } else {
                stepper.advance(generations);
            }
            const Board truth = naive.board();
            ASSERT_TRUE(same_cells(stepper.board(), truth)) << "at generation " << stepper.generation();
            ASSERT_EQ(stepper.running_digest(), truth.digest());
            ASSERT_EQ(stepper.population(), naive.population());
            const detail::PassReport& pass = stepper.last_pass();
            seen_.paired = seen_.paired || pass.paired;
            seen_.split_strips += pass.split_strips;
            seen_.rings += pass.rings;
            seen_.flanks += pass.flanks;
            seen_.sparse_patches += pass.sparse_patches;
            seen_.island_patches += pass.island_patches;
            if (between(0, 2) != 0) continue;
            history.reset();
            const std::int64_t x = area.x + between(area.width / 3, area.width * 2 / 3);
            const std::int64_t y = area.y + between(area.height / 3, area.height * 2 / 3);
            const Rect edited = detail::intersect({x, y, 3, 2}, start.area());
            std::vector<std::uint8_t> flipped;
            for (std::int64_t i = 0; i < edited.width * edited.height; ++i) {
                const Point cell{x + i % edited.width, y + i / edited.width};
                flipped.push_back(!truth.get(cell.x, cell.y));
                naive.set(cell.x, cell.y, flipped.back());
                if (x % 2 == 0) stepper.set(cell.x, cell.y, flipped.back());
            }
            if (x % 2 != 0) stepper.write_cells(edited, flipped);
        }
    }

    /// With machine code if the kernel has it, and without.
    void in_both_ways(const std::function<void()>& checks) {
        checks();
        if (kernel_.circuits <= kernels::Circuits::interpreted) return;
        SCOPED_TRACE("without machine code");
        kernel_.circuits = kernels::Circuits::interpreted;
        checks();
        kernel_.circuits = GetParam()->circuits;
    }
    std::mt19937_64 activity_random_{seed_or(19)};
    kernels::Kernel kernel_ = *GetParam();
    detail::PassReport seen_;                         // in the last passes of all calls
    std::optional<detail::Preferences> preferences_;  // else check() draws them
    detail::ThreadGovernor::Rehearsal rehearsal_;
};

TEST_P(Stepping, All512NeighbourhoodsInEveryPositionOfTheCircuit) {
    for (int round = 0; round < 8; ++round) {
        // Each offset puts the middle cells in the other of the two columns or rows that share gates.
        Board board(4 * 32 + 1, 4 * 16 * 32 + 1, Boundary::dead);
        for (int i = 0; i < 512 * 32; ++i) {
            const int cells = (i + i / 512) % 512;
            for (int bit = 0; bit < 9; ++bit) {
                if (cells >> bit & 1)
                    board.set(i % 32 * 4 + bit % 3 + round % 2, i / 32 * 4 + bit / 3 + round / 2 % 2);
            }
        }
        in_both_ways(
            [&] { check(board, round < 4 ? Rule() : life_like(random_() % 512, random_() % 512), {1}); });
    }
}

TEST_P(Stepping, EachNeighbourCountAloneAsARule) {
    for (int count = 0; count < 18; ++count) {
        const unsigned mask = 1U << count;
        in_both_ways([&] {
            for (const double density : {0.2, 0.8})
                check(Board::random(70, 60, Boundary::torus, {density, 5}), life_like(mask & 511, mask >> 9),
                      {1});
        });
    }
}

TEST_P(Stepping, RulesOfEveryKindInStripsWholeBoardsAndSparseSteps) {
    for (int round = 0; round < rounds(4); ++round) {
        for (const RuleKind kind : rule_kinds) {
            const Rule rule = random_rule(kind, random_);
            in_both_ways([&] {
                for (const auto& [whole, sparse] : {std::pair(false, false), {true, false}, {false, true}}) {
                    preferences_ = {.whole = whole, .sparse = sparse};
                    check(soup(between(1, 12), between(1, 12), any_boundary()), rule, {1, between(1, 20)});
                    check(soup(between(60, 200), between(60, 200), any_boundary()), rule,
                          {1, 1, 1, between(2, 16)});
                }
                // Tall enough for the interpreter to take a column in several chunks.
                preferences_ = {.whole = round % 2 == 0, .sparse = false};
                const std::int64_t fold = round % 2 == 0 ? 64 : kernel_.rows_per_fold();
                check(soup(between(3, 20), between(31 * fold, 70 * fold), any_boundary()), rule,
                      {between(2, 7)});
            });
        }
    }
}

TEST_P(Stepping, EachCellAloneAsARuleShiftsTheBoardAcrossTheWrap) {
    const Board start = soup(70, 67, Boundary::torus);
    for (int cell = 0; cell < 9; ++cell) {
        const auto copies = [&](unsigned around) { return around >> (8 - cell) & 1; };
        Board shifted(70, 67);
        for (int y = 0; y < 67; ++y) {
            for (int x = 0; x < 70; ++x)
                shifted.set(
                    x, y, start.get((x + 70 + 9 * (cell % 3 - 1)) % 70, (y + 67 + 9 * (cell / 3 - 1)) % 67));
        }
        in_both_ways([&] {
            SteppedSimulation stepper(start, Rule::from_table(kernels::RuleTable::of(copies).bits), kernel_);
            stepper.advance(9);
            EXPECT_TRUE(same_cells(stepper.board(), shifted)) << cell;
        });
    }
}

TEST_P(Stepping, RulesWithoutSymmetrySleepAndWake) {
    for (int round = 0; round < rounds(6); ++round) {
        const Rule rule = random_rule(RuleKind::near_life, random_);
        in_both_ways([&] {
            Board board(between(300, 500), between(200, 400), any_boundary());
            scatter(board, board.area(), one_of({3, 12}),
                    {glider, lightweight_ship, block, blinker, r_pentomino});
            check(board, rule, {120, 60, between(1, 60), 120});
        });
    }
    EXPECT_GT(seen_.sparse_patches + seen_.island_patches, 0);
}

TEST_P(Stepping, BoardsSmallerThanAPassIsDeep) {
    for (int round = 0; round < rounds(100); ++round) {
        const auto side = [&] { return between(1, one_of({3, 12, 62})); };
        const std::int64_t width = side();
        check(soup(width, side(), any_boundary()), any_rule(), {between(1, 5), between(1, 130)});
    }
}

TEST_P(Stepping, SizesAroundEveryWordVectorAndSectorEdge) {
    for (int round = 0; round < rounds(60); ++round) {
        std::int64_t width =
            one_of({64, 128, 256, 512, 1024, 2048}) + one_of({-2, -1, 0, 1, 2, 11, 13, 59, 61});
        std::int64_t height = one_of({8, 64, 128}) + between(-2, 2);
        if (between(0, 1) == 0) std::swap(width, height);
        check(soup(width, height, any_boundary()), any_rule(), {between(1, 61), between(0, 70)});
    }
}

TEST_P(Stepping, WholeBoardsAroundEveryPanelAndFoldEdge) {
    preferences_ = {.whole = true, .deepest = true};
    for (int round = 0; round < rounds(120); ++round) {
        const std::int64_t width = one_of({5, 13, 64, 128, 256, 512}) + between(-4, 9);
        const std::int64_t height = one_of({4, 63, 126, 190}) + between(-3, 3);
        check(soup(width, height, any_boundary()), any_rule(),
              {between(1, 4), between(1, round % 8 == 0 ? 130 : 12)});
    }
}

TEST_P(Stepping, TheDeepestPassesOverScatteredTilesNearDeadEdges) {
    preferences_ = {.whole = false, .deepest = true};
    for (int round = 0; round < rounds(4); ++round) {
        // Margins two tiles wide, which reach the sides from the second column of tiles too.
        Board board(400 + between(0, 63), 700, Boundary::dead);
        for (int i = 0; i < 20; ++i)
            draw(board, i % 2 == 0 ? 70 + 2 * i : board.width() - 70 - 2 * i, 35 * i, blinker);
        scatter(board, board.area(), 4, {glider, r_pentomino});
        check(board, Rule(), {240, between(65, 119), 120});
    }
}

TEST_P(Stepping, BoardsCutIntoManyStrips) {
    for (int round = 0; round < rounds(8); ++round) {
        const auto [width, height] = one_of({std::pair(1100, 1200), {130, 20000}, {9000, 200}});
        check(soup(width + between(0, 64), height + between(0, 64), any_boundary()), any_rule(),
              {between(60, 72) + round % 2 * 50});
    }
}

TEST_P(Stepping, ToriOfEveryNumberOfFoldsAreSteppedAsRings) {
    if (!kernel_.joins_ends) GTEST_SKIP() << "its strips have two ends";
    preferences_ = {.whole = false, .sparse = false, .flanks = true};
    for (const int folds : {1, 2, 3, 4, 5, 6, 7, 8, 16}) {
        if (folds > 3 && folds != 8 && GetParam() == &emulated_avx512_kernel) continue;

        Board board = soup(between(200, 330), folds * kernel_.rows_per_fold(), Boundary::torus);
        // So that some tiles are missing.
        board.write_cells({64, 64, 128, 128}, std::vector<std::uint8_t>(128 * 128));
        const int before = seen_.rings;
        // Passes that count may go in stacked strips, and threads would rather share a tall board by rows.
        for (int tries = 0; tries < 8 && seen_.rings == before; ++tries)
            check(board, folds % 3 == 0 ? any_rule() : Rule(), {between(1, 60), 64, 7}, {},
                  folds == 1 ? 2 : 1);
        EXPECT_GT(seen_.rings, before) << folds;
    }
}

TEST_P(Stepping, StripsTakeOrForgoEachOthersFlanksInAnyOrder) {
    if (GetParam()->name == "reference") GTEST_SKIP() << "it ignores flanks";
    rehearsal_ = [&](std::size_t count, int threads, const auto& task) {
        std::vector<std::size_t> order(count);
        std::iota(order.begin(), order.end(), 0);
        std::ranges::shuffle(order, random_);
        for (const std::size_t index : order) task(index, static_cast<int>(between(0, threads - 1)));
    };
    for (int round = 0; round < rounds(32); ++round) {
        preferences_ = {.whole = false, .sparse = false, .deepest = true, .flanks = true};
        const int threads = one_of({1, 2, 3, 4, 6});
        const std::int64_t depth = one_of({1, 2, 31, 32, 33, 63, 64, 120});
        // Strips that are just too narrow for flanks, just wide enough, or some of each.
        const std::int64_t tiles = between(threads, 2 * threads) + depth / 32 * threads - one_of({0, 1});
        const std::int64_t width = std::max<std::int64_t>(tiles, 2) * 64 - one_of({0, 0, 0, 1, 61});
        const std::int64_t height = round % 8 == 7 && depth < 40 ? one_of({512, 700}) : between(1, 140);
        const Rule rule = round % 4 == 3 ? random_rule(RuleKind::near_life, random_) : any_rule();
        in_both_ways([&] { check(soup(width, height, any_boundary()), rule, {depth, depth}, {}, threads); });
    }
    EXPECT_GT(seen_.flanks, 0);
}

TEST_P(Stepping, TheDeepestPassesOverRingsWithFlanks) {
    if (!kernel_.joins_ends) GTEST_SKIP() << "its strips have two ends";
    for (int round = 0; round < (GetParam() == &emulated_avx512_kernel ? 2 : 6); ++round) {
        preferences_ = {.whole = round == 5, .deepest = true, .flanks = true};
        const int threads = 1 + round % 2;
        const Board board = soup(between(7 * threads, 15) * 64, kernel_.rows_per_fold(), Boundary::torus);
        ASSERT_EQ(detail::depth_when_busy(detail::tiles_of(board), threads, detail::Blocking(kernel_)),
                  detail::deepest_depth);
        check(board, round % 3 == 2 ? any_rule() : Rule(), {180, between(121, 179)}, {}, threads);
    }
}

TEST_P(Stepping, CountersHoldAFullBoard) {
    constexpr std::int64_t width = 1200;
    const std::int64_t height = 96 * GetParam()->rows_per_fold() - 64;
    SteppedSimulation stepper(Board::random(width, height, Boundary::torus, {1, 1}), Rule::parse("B3/S8"),
                              *GetParam(), {.threads = 1});
    EXPECT_EQ(stepper.advance_sampling(1),
              (std::vector{Sample{1, static_cast<std::uint64_t>(width * height)}}));
}

TEST_P(Stepping, BirthsBeyondADeadEdgeNeverFeedBack) {
    for (const std::int64_t side : {5, 64, 65, 128}) {
        Board board(side, side, Boundary::dead);
        draw(board, 1, 0, blinker);
        draw(board, 1, side - 1, blinker);
        SteppedSimulation stepper(board, Rule(), *GetParam());
        stepper.advance(2);
        EXPECT_EQ(stepper.board().population(), 0);
        check(Board::random(side, side, Boundary::dead, {1, 1}), Rule(), {2, 30});
        check(Board(side, side, Boundary::dead), Rule::parse("B013/S2"), {3, 60});
    }
}

TEST_P(Stepping, ShipsWakeSleepingAshAcrossEdgesCornersAndSeams) {
    for (int round = 0; round < rounds(24); ++round) {
        const std::int64_t width = one_of({320, 1024}) + one_of({0, 1, 5, 40});
        const std::int64_t height = 256 + one_of({0, 1, 5, 40});
        Board board =
            round % 2 == 0 ? Board(width, height, any_boundary()) : Board(height, width, any_boundary());
        const Rect area{0, 0, board.width(), board.height()};
        scatter(board, area, 16, {block, blinker, pulsar, mold});
        scatter(board, area, 2, {glider, lightweight_ship, octagon, pentadecathlon});
        check(board, Rule(), {120, 96, 60 + round % 13, 144});
    }
}

/// Holds the first thread up at every block, like a core that another program is using.
class SlowCore final : public kernels::StripIo {
public:
    static inline const kernels::Kernel* real_kernel = nullptr;
    static void run(const kernels::StripTask& task, kernels::StripIo& io, kernels::Scratch& scratch) {
        SlowCore slow(io);
        real_kernel->run(task, slow, scratch);
    }

    void load(std::int64_t block, int plane, kernels::Word* rows) override {
        if (omp_get_thread_num() == 0) std::this_thread::sleep_for(std::chrono::milliseconds(2));
        io_.load(block, plane, rows);
    }
    kernels::LentBlock lend(std::int64_t block, int plane) override { return io_.lend(block, plane); }
    void store(std::int64_t block, int plane, const kernels::Word* rows) override {
        io_.store(block, plane, rows);
    }
    void mark(kernels::Word* rows) override { io_.mark(rows); }
    std::int64_t width_before(std::int64_t block) override { return io_.width_before(block); }
    std::span<const kernels::Word* const> tiles_for(std::int64_t loading, std::int64_t storing) override {
        return io_.tiles_for(loading, storing);
    }

private:
    explicit SlowCore(kernels::StripIo& io) : io_(io) {}

    kernels::StripIo& io_;
};

TEST_P(Stepping, IdleThreadsTakeOverPartsOfASlowOnesStrip) {
    preferences_ = {.whole = false, .sparse = false};
    SlowCore::real_kernel = GetParam();
    kernel_.run = SlowCore::run;
    // How often that happens is up to the threads, so the rounds aim for many and one is demanded.
    for (int round = 0; round < 100 && seen_.split_strips < rounds(16); ++round)
        check(soup(between(5000, 6000), between(1, 70), any_boundary()), any_rule(), {between(1, 20), 4});
    EXPECT_GT(seen_.split_strips, 0);
}

TEST_P(Stepping, IdleThreadsTakeOverTheEndsOfStripsWithFlanks) {
    if (GetParam()->name == "reference") GTEST_SKIP() << "it ignores flanks";
    preferences_ = {.whole = false, .sparse = false, .deepest = true, .flanks = true};
    SlowCore::real_kernel = GetParam();
    kernel_.run = SlowCore::run;
    for (int round = 0; round < 100 && std::min(seen_.split_strips, seen_.flanks) < rounds(12); ++round)
        check(soup(64 * between(40, 60), between(1, 9), any_boundary()), any_rule(), {one_of({3, 70}), 4});
    EXPECT_GT(seen_.split_strips, 0);
    EXPECT_GT(seen_.flanks, 0);
}

TEST_P(Stepping, SparseStepsThroughSoupsAtTheBordersAndCornersOfSectors) {
    preferences_ = {.whole = false, .sparse = true};
    for (int round = 0; round < rounds(8); ++round) {
        Board board(1024 + one_of({3, 70, 200}), 1024 + one_of({5, 64, 130}), any_boundary());
        for (int i = 0; i < 6; ++i) {
            const Point corner{one_of({0, 500, 1024}) + between(-90, 10),
                               one_of({0, 500, 1024}) + between(-90, 10)};
            for (int cell = 0; cell < 2000; ++cell)
                draw(board, corner.x + between(0, 79), corner.y + between(0, 79), {"O"});
        }
        check(board, round % 4 == 3 ? Rule::parse("B36/S125") : Rule(), {60, 60, between(1, 70), 64});
    }
    EXPECT_GT(seen_.sparse_patches, 0);
}

TEST_P(Stepping, IslandsPassAndMeetEachOther) {
    preferences_ = {.whole = false, .sparse = true};
    for (int round = 0; round < rounds(16); ++round) {
        Board board(one_of({150, 400, 1100}) + between(0, 63), one_of({150, 400}) + between(0, 63),
                    round % 4 == 0 ? Boundary::dead : Boundary::torus);
        scatter(board, board.area(), one_of({2, 5}),
                {glider, glider, lightweight_ship, pulsar, block, r_pentomino});
        const std::int64_t depth = between(1, 60);
        check(board, round % 4 == 1 ? Rule::parse("B36/S23") : Rule(), {60, depth, depth, 60, 120});
    }
    EXPECT_GT(seen_.island_patches, 0);
}

TEST_P(Stepping, SevenThreadsShareScatteredPatches) {
    for (const bool counting : {false, true}) {
        Board board(4200, 3100, any_boundary());
        scatter(board, board.area(), 60,
                {glider, lightweight_ship, octagon, pentadecathlon, block, r_pentomino});
        SteppedSimulation stepper(board, Rule(), *GetParam(), {.threads = 7},
                                  {{.whole = false, .sparse = true}, true});
        NaiveLife naive(board, Rule());
        std::vector<Sample> expected;
        for (std::uint64_t generation = 1; generation <= 24; ++generation) {
            naive.advance(1);
            if (counting) expected.push_back({generation, naive.population()});
        }
        std::vector<Sample> samples;
        for (int round = 0; round < 2; ++round) {
            if (counting) {
                std::ranges::copy(stepper.advance_sampling(12), std::back_inserter(samples));
            } else {
                stepper.advance(12);
            }
        }
        EXPECT_EQ(stepper.threads_used(), 7);
        EXPECT_EQ(stepper.last_pass().strips, 0);
        EXPECT_GT(counting ? stepper.last_pass().sparse_patches : stepper.last_pass().island_patches, 3);
        EXPECT_TRUE(same_cells(stepper.board(), naive.board()));
        EXPECT_EQ(samples, expected);
    }
}

TEST_P(Stepping, RowsOfSingleStepsAmongEditsAndLongerOnes) {
    for (int round = 0; round < rounds(24); ++round) {
        Board board = soup(between(1, one_of({70, 200})), between(1, one_of({70, 200})), any_boundary());
        if (round % 2 == 0) {
            board = Board(between(100, 300), between(100, 300), any_boundary());
            scatter(board, board.area(), 8, {glider, blinker, block, pulsar});
        }
        std::vector<std::int64_t> calls(30, 1);
        calls[between(0, 29)] = one_of({2, 7, 60});
        calls.push_back(60);
        check(board, round % 2 == 0 ? Rule() : any_rule(), calls);
    }
    EXPECT_TRUE(seen_.paired);
}

TEST_P(Stepping, StopsAtEveryOffsetWhileOscillatorsSleep) {
    Board board(330, 200);
    scatter(board, {0, 0, 330, 200}, 5, {blinker, pulsar, mold, octagon, pentadecathlon});
    for (int offset = 0; offset < 60; offset += 60 / rounds(60)) check(board, Rule(), {36 + offset, 24});
}

TEST_P(Stepping, GrowthAtTheSpeedOfLight) {
    for (int round = 0; round < rounds(12); ++round) {
        Board board(between(380, 460), between(380, 460), any_boundary());
        scatter(board, {0, 0, board.width(), board.height()}, 1, {block, r_pentomino});
        const Rule rule = one_of(
            {Rule::parse("B2/S"), Rule::parse("B1/S1"), life_like(random_() % 256 * 2, random_() % 512)});
        check(board, rule, {72, 120, between(1, 60)});
    }
}

TEST_P(Stepping, EmptinessIsNotRestUnderB0) {
    for (int round = 0; round < rounds(12); ++round) {
        Board board(between(200, 1100), between(60, 140), any_boundary());
        scatter(board, {0, 0, board.width(), board.height()}, 2, {r_pentomino, glider});
        // The last rule is Life with the colours swapped, so it settles and sleeps on a full board.
        const Rule rule = one_of({life_like(random_() % 512 | 1, random_() % 512), Rule::parse("B0/S"),
                                  Rule::parse("B0123478/S01234678")});
        check(board, rule, {120, between(1, 13), 72});
    }
}

TEST_P(Stepping, PatternsOnTheOpenPlaneAndAHugeTorus) {
    for (int round = 0; round < rounds(8); ++round) {
        Board board = round % 2 == 0 ? Board::open_plane() : Board(1 << 24, 1 << 24);
        const std::int64_t middle = board.area().x + board.width() / 2;
        scatter(board, {middle - 64, middle - 64, 128, 128}, 6,
                {r_pentomino, glider, lightweight_ship, pulsar});
        check(board, round % 4 < 2 ? Rule() : Rule::parse("B36/S23"), {120, between(1, 59), 120},
              Rect{middle - 300, middle - 300, 600, 600});
    }
}

TEST_P(Stepping, ASoupThatSettlesAndIsStirredAgain) {
    for (int round = 0; round < rounds(4); ++round) {
        check(soup(between(300, 400), between(300, 400), any_boundary()),
              Rule::parse(one_of({"B3/S2", "B36/S125"})), {240, 240, 125, 240});
    }
}

TEST_P(Stepping, SmallBoardsSteppedTogether) {
    for (int round = 0; round < rounds(12); ++round) {
        const std::int64_t width = one_of({7, 64, 100, 256});
        const std::int64_t height = one_of({1, 64, 70});
        const Boundary boundary = any_boundary();
        const Rule rule = round % 3 == 2 ? random_rule(RuleKind::map, random_) : any_rule();
        const std::int64_t generations = between(1, 90);
        std::vector<Board> boards{Board(width, height, boundary)};
        for (auto i = between(0, 40); i > 0; --i) boards.push_back(soup(width, height, boundary));
        const std::vector<Board> starts = boards;
        detail::advance_together(boards, rule, *GetParam(), generations);
        for (std::size_t i = 0; i < boards.size(); ++i) {
            NaiveLife naive(starts[i], rule);
            naive.advance(generations);
            ASSERT_TRUE(same_cells(boards[i], naive.board())) << "round " << round << ", board " << i;
        }
    }
}

TEST(Planning, BusyBoardsTakeTheDeepestPassesAndSmallOnesGoWhole) {
    const auto after_a_while = [](Board board) {
        SteppedSimulation stepper(std::move(board), Rule(), detail::find_kernel(""), {.threads = 1});
        stepper.advance(180);
        return std::pair(stepper.last_pass().depth, stepper.last_pass().whole);
    };
    EXPECT_EQ(after_a_while(Board::random(1025, 1025)), std::pair(detail::deeper_depth, true));
    EXPECT_EQ(after_a_while(Board::random(10'000, 10'000)), std::pair(detail::deeper_depth, false));
    Board sparse(1025, 1025);
    draw(sparse, 0, 0, glider);
    EXPECT_EQ(after_a_while(sparse), std::pair(detail::deep_depth, false));
}

INSTANTIATE_TEST_SUITE_P(Kernels, Stepping, testing::ValuesIn(kernels_to_test()),
                         [](const auto& test) { return std::string(test.param->name); });

}  // namespace
}  // namespace life_hpc::test
