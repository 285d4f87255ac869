// Running towards a goal, and saving and resuming, over the tile stepper and over an algorithm that holds the
// cells in a form of its own.

#include <random>
#include <thread>

#include "engine/run/run_state.hpp"
#include "life_hpc/simulation_io.hpp"
#include "tests/support/files.hpp"
#include "tests/support/naive_life.hpp"
#include "tests/support/runs.hpp"
#include "tests/support/seeds.hpp"

namespace life_hpc::test {
namespace {

/// The oracle as an algorithm, for finite boards. It leaves the tile map empty until it is asked for it.
class ByteACell final : public detail::Algorithm {
public:
    ByteACell(detail::TileMap& map, const Rule& rule, int& updates)
        : map_(map), rule_(rule), life_(copy_of(map), rule), updates_(updates) {}

    void advance(std::uint64_t& generation, std::uint64_t goal, detail::SampleLog* log) override {
        for (const detail::PlacedTile& old : map_.tiles_in_reading_order())
            map_.put(old.pos, detail::empty_tile);
        for (; generation < goal; ++generation, ++work_) {
            life_.advance(1);
            if (log && log->sampling.next_after(generation) == generation + 1)
                log->samples.push_back({generation + 1, life_.population()});
        }
    }
    detail::Totals totals() override { return {life_.population(), life_.board().digest()}; }
    void read(const Rect& cells, std::span<std::uint8_t> into, CellPacking packing) override {
        life_.board().read_cells(cells, into, packing);
    }
    void write(const Rect& cells, std::span<const std::uint8_t> from, CellPacking packing) override {
        Board board = life_.board();
        board.write_cells(cells, from, packing);
        life_ = NaiveLife(board, rule_);
    }
    void update_map() override {
        ++updates_;
        for (const detail::PlacedTile& old : map_.tiles_in_reading_order())
            map_.put(old.pos, detail::empty_tile);
        for (const Point cell : life_.board().live_cells()) map_.set_bits(cell.x, cell.y, 1);
    }
    detail::Status status() const override { return {.kernel = "bytes", .work = work_}; }
    detail::Workload workload() const override { return {1, 1, 7, 7}; }

private:
    static Board copy_of(const detail::TileMap& map) {
        Board board = detail::empty_board(map.topology());
        map.for_each_tile(
            [&](detail::TilePos pos, const detail::Tile& tile) { detail::tiles_of(board).put(pos, tile); });
        return board;
    }

    detail::TileMap& map_;
    Rule rule_;
    NaiveLife life_;
    int& updates_;
    double work_ = 0;
};

Board after(const Board& board, std::uint64_t generations) {
    NaiveLife naive(board, Rule());
    naive.advance(generations);
    return naive.board();
}

Simulation byte_a_cell(const Board& board, int& updates) {
    return detail::make_simulation(board, detail::Origin{}, detail::Setup{detail::model_of(board, {})},
                                   [&](detail::TileMap& map, const detail::Setup& setup) {
                                       return std::make_unique<ByteACell>(map, setup.model.rule, updates);
                                   });
}

TEST(OwnForm, AKeptBoardFollowsAndIsFetchedOnlyWhenItsCellsAreRead) {
    const Board start = Board::random(70, 40);
    int updates = 0;
    Simulation simulation = byte_a_cell(start, updates);
    const Board& kept = simulation.board();
    simulation.advance(5);
    simulation.run({30});
    simulation.set(3, 4, true);
    Board expected = after(start, 30);
    expected.set(3, 4, true);
    EXPECT_EQ(simulation.population(), expected.population());
    EXPECT_EQ(simulation.digest(), expected.digest());
    EXPECT_EQ(kept.area(), start.area());
    EXPECT_EQ(updates, 0);

    std::vector<std::jthread> readers;
    for (int i = 0; i < 4; ++i) readers.emplace_back([&] { EXPECT_TRUE(same_cells(kept, expected)); });
    readers.clear();
    EXPECT_EQ(updates, 1);

    // Each of these must fetch the cells by itself.
    const std::vector<std::function<bool()>> readings{
        [&] { return kept.population() == expected.population(); },
        [&] { return kept.digest() == expected.digest(); },
        [&] { return kept.live_box() == expected.live_box(); },
        [&] { return kept.live_cells() == expected.live_cells(); },
        [&] { return kept.get(expected.live_cells()[0].x, expected.live_cells()[0].y); },
        [&] { return Board(kept) == expected; },
        [&] { return expected == kept; }};
    for (const auto& reading : readings) {
        simulation.advance(1);
        expected = after(expected, 1);
        EXPECT_TRUE(reading()) << "at generation " << simulation.generation();
    }
}

/// The parameter says whether the algorithm has a form of its own.
class Running : public testing::TestWithParam<bool> {
protected:
    Simulation simulate(const Board& board) {
        return GetParam() ? byte_a_cell(board, updates_) : Simulation(board);
    }

    const Board soup_ = Board::random(24, 20, Boundary::torus, {0.4, 2});
    const TempDir folder_;
    int updates_ = 0;
};

TEST_P(Running, HooksSeeWholeBoardsAtTheirStopsAndEverySample) {
    Simulation simulation = simulate(soup_);
    std::vector<std::uint64_t> stops;
    std::vector<Sample> samples;
    const RunResult result = simulation.run(
        {100},
        {.progress =
             [&](const Simulation& seen) {
                 EXPECT_TRUE(same_cells(seen.board(), after(soup_, seen.generation())));
                 if (seen.generation() % 33 == 0) stops.push_back(seen.generation());
             },
         .next_stop = [](std::uint64_t generation) { return generation / 33 * 33 + 33; },
         .samples =
             [&](std::span<const Sample> some) { samples.insert(samples.end(), some.begin(), some.end()); },
         .sampling = {.every = 9}});
    EXPECT_FALSE(result.cancelled || result.cycle);
    EXPECT_EQ(stops, (std::vector<std::uint64_t>{0, 33, 66, 99}));
    EXPECT_EQ(samples, Simulation(soup_).advance_sampling(100, {.every = 9}));
    EXPECT_TRUE(same_cells(simulation.board(), after(soup_, 100)));
}

TEST_P(Running, CancellingOrThrowingLeavesAWholeBoardToGoOnFrom) {
    Simulation simulation = simulate(soup_);
    int calls = 0;
    EXPECT_TRUE(simulation.run({}, {.cancelled = [&] { return ++calls == 3; }}).cancelled);
    const std::uint64_t reached = simulation.generation();
    EXPECT_GT(reached, 0);
    const auto fail_later = [&](const Simulation& seen) {
        if (seen.generation() > reached) throw std::logic_error("mine");
    };
    EXPECT_THROW(simulation.run({}, {.progress = fail_later}), std::logic_error);
    EXPECT_THROW(simulation.run({reached}), InputError);
    EXPECT_THROW(simulation.run({}, {.next_stop = [](std::uint64_t now) { return now; }}), InputError);
    EXPECT_FALSE(simulation.run({1000}).cancelled);
    EXPECT_TRUE(same_cells(simulation.board(), after(soup_, 1000)));
}

TEST_P(Running, AHookCannotChangeTheRun) {
    Simulation simulation = simulate(soup_);
    const std::vector<std::function<void()>> changes{
        [&] { simulation.set(1, 1, !simulation.board().get(1, 1)); }, [&] { simulation.advance(1); },
        [&] { simulation.advance_sampling(1); }, [&] { until_stable(simulation); },
        [&] { simulation.run({50}); }};
    for (const auto& change : changes) {
        EXPECT_THROW(simulation.run({50, true}, {.progress = [&](const Simulation&) { change(); }}),
                     InputError);
    }
    simulation.advance(50);
    EXPECT_TRUE(same_cells(simulation.board(), after(soup_, 50)));
}

TEST_P(Running, ASearchSurvivesCancellingSavingAndResuming) {
    std::mt19937_64 random(seed_or(6));
    const std::string path = folder_ / "run.h5";
    int resumes = 0;
    for (std::uint64_t seed = 1; seed <= 40; ++seed) {
        const Board board = Board::random(18, 17, Boundary::torus, {0.4, seed});
        Simulation whole(board);
        const std::optional<Cycle> expected = until_stable(whole);
        Simulation simulation = simulate(board);
        // True only once, as a check for Ctrl-C may be.
        const RunHooks hooks{.cancelled = [&] { return random() % 60 == 0; },
                             .next_stop = [](std::uint64_t now) { return now + 11; }};
        RunResult result;
        while ((result = simulation.run({.until_stable = true}, hooks)).cancelled) {
            ASSERT_TRUE(same_cells(simulation.board(), after(board, simulation.generation())));
            if (random() % 3 == 0) continue;
            save_simulation(path, simulation);
            simulation = resume_simulation(path);
            ++resumes;
        }
        ASSERT_EQ(result.cycle, expected) << "seed " << seed;
        EXPECT_EQ(simulation.generation(), whole.generation());
        EXPECT_TRUE(same_cells(simulation.board(), whole.board()));
        save_simulation(path, simulation);
        EXPECT_EQ(resume_simulation(path).run({.until_stable = true}).cycle, expected);
    }
    EXPECT_GT(resumes, 3);
}

TEST_P(Running, AnEditOrAPlainAdvanceBeginsANewSearch) {
    Board blinker(9, 9);
    draw(blinker, 1, 1, {"OOO"});
    Simulation simulation = simulate(blinker);
    EXPECT_EQ(simulation.run({.until_stable = true}).cycle, (Cycle{0, 2}));
    EXPECT_EQ(simulation.run({.until_stable = true}).cycle, (Cycle{0, 2}));
    simulation.set(6, 6);
    EXPECT_EQ(simulation.run({.until_stable = true}).cycle, (Cycle{3, 2}));
    EXPECT_FALSE(simulation.run({10}).cycle);
    EXPECT_EQ(simulation.run({.until_stable = true}).cycle, (Cycle{10, 2}));
}

INSTANTIATE_TEST_SUITE_P(Algorithms, Running, testing::Bool(),
                         [](const auto& test) { return test.param ? "own_form" : "tiles"; });

TEST(Sources, ASoupIsSeededAgainOnlyWhileItStillLeadsToTheBoard) {
    const TempDir folder;
    const std::string path = folder / "run.h5";
    const Source source{.placement = {.size = Size{30, 20}}, .density = 0.4, .seed = 8};
    Board board = Board::random(30, 20, Boundary::torus, {0.4, 8});
    Simulation simulation = start_simulation(source);
    simulation.run({50, true});
    simulation.write_cells({}, {});
    save_simulation(path, simulation);
    EXPECT_EQ(load_board(path).origin, (detail::Origin{Soup{0.4, 8}, 30, 20, "", 0, board.digest()}));
    EXPECT_EQ(resume_simulation(path).run({.until_stable = true}).cycle, until_stable(Simulation(board)));

    // A block is left, which repeats at once; the soup does not.
    simulation = start_simulation(source);
    simulation.write_cells(board.area(), std::vector<std::uint8_t>(600));
    simulation.write_cells({0, 0, 2, 2}, std::vector<std::uint8_t>(4, 1));
    EXPECT_TRUE(simulation.run({.until_stable = true}, {.cancelled = [] { return true; }}).cancelled);
    save_simulation(path, simulation);
    EXPECT_FALSE(load_board(path).origin.soup);
    EXPECT_EQ(resume_simulation(path).run({.until_stable = true}).cycle, (Cycle{0, 1}));
}

TEST(Sources, TheReleasesCheckpointsResumeWithAllTheirState) {
    const auto resumed = [](const std::string& name) {
        return resume_simulation(source_file("tests/fixtures/release-1.0/" + name));
    };
    EXPECT_EQ(resumed("stable-soup.h5").run({.until_stable = true}).cycle, (Cycle{1021, 2}));
    EXPECT_EQ(resumed("stable-input.h5").run({.until_stable = true}).cycle, (Cycle{0, 4 * 23 * 29}));
    const TempDir folder;
    save_simulation(folder / "edge.h5", resumed("edge.h5"));
    EXPECT_TRUE(resume_simulation(folder / "edge.h5").reached_edge());
    EXPECT_FALSE(resumed("open.h5").reached_edge());
}

TEST(Sources, EveryOutputIsAnInputAndNoOptionIsIgnored) {
    const TempDir folder;
    Simulation simulation = start_simulation({.input = "xq4_153", .placement = {.size = Size{20, 10}}});
    simulation.advance(7);
    for (const char* name : {"a.rle", "a.RLE.gz", "a.h5"}) {
        save_simulation(folder / name, simulation);
        const Simulation again = start_simulation({folder / name});
        EXPECT_TRUE(same_cells(again.board(), simulation.board()));
        EXPECT_EQ(again.generation(), 7);
        EXPECT_EQ(describe_input(folder / name).live_box, simulation.board().live_box());
    }
    EXPECT_THROW(save_simulation(folder / "a.txt", simulation), InputError);
    EXPECT_THROW(save_simulation(folder / "a.rle", simulation, {Rect{0, 0, 2, 2}}), InputError);
    EXPECT_THROW(start_simulation({}), InputError);
    EXPECT_THROW(start_simulation({.input = "xq4_153", .seed = 2}), InputError);
    EXPECT_THROW(start_simulation({.placement = {.size = Size{9, 9}, .at = Point{}}}), InputError);
    std::vector<std::string> warnings;
    start_simulation({folder.write("cut.rle", "x = 3, y = 1\n3o")}, {},
                     [&](const std::string& text) { warnings.push_back(text); });
    EXPECT_EQ(warnings.size(), 1);
}

}  // namespace
}  // namespace life_hpc::test
