#include "life_hpc/checkpoint.hpp"

#include <gtest/gtest.h>
#include <sys/resource.h>
#include <sys/stat.h>

#include <algorithm>
#include <csignal>
#include <numeric>
#include <random>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "engine/base/format.hpp"
#include "engine/io/checkpoint/file.hpp"
#include "engine/io/checkpoint/hdf5_handle.hpp"
#include "life_hpc/error.hpp"
#include "life_hpc/simulation_io.hpp"
#include "tests/support/naive_life.hpp"
#include "tests/support/process.hpp"
#include "tests/support/runs.hpp"
#include "tests/support/seeds.hpp"

namespace life_hpc::test {
namespace {

namespace fs = std::filesystem;
using namespace detail;

const std::string fixture = source_file("tests/fixtures/checkpoint-v1.h5");

/// The message of the error that `action` throws.
template <class Expected = InputError>
std::string refusal(const std::function<void()>& action) {
    try {
        action();
    } catch (const Expected& error) {
        return error.what();
    }
    return "accepted";
}

struct FullCheckpoint {
    SavedBoard checkpoint;
    NamedArrays arrays;
    std::optional<Board> first_board;
};

FullCheckpoint load_full_checkpoint(const fs::path& path, int threads) {
    const CheckpointReader reader(path);
    FullCheckpoint full{load_board(path, threads), reader.arrays(), std::nullopt};
    if (reader.header().first_totals) full.first_board = reader.board(threads, Layer::first_cells);
    return full;
}

void save_full_checkpoint(const fs::path& path, const FullCheckpoint& full, int threads) {
    const auto& [board, rule, generation, origin] = full.checkpoint;
    write_checkpoint(
        path, {board, rule, generation, origin, full.arrays, full.first_board ? &*full.first_board : nullptr},
        threads);
}

bool same(const FullCheckpoint& a, const FullCheckpoint& b) {
    return a.checkpoint.board == b.checkpoint.board && a.checkpoint.rule == b.checkpoint.rule &&
           a.checkpoint.generation == b.checkpoint.generation && a.checkpoint.origin == b.checkpoint.origin &&
           a.arrays == b.arrays && a.first_board == b.first_board;
}

std::ptrdiff_t open_descriptors() { return std::distance(fs::directory_iterator("/proc/self/fd"), {}); }

class CheckpointTest : public testing::Test {
protected:
    void expect_round_trip(const Board& board, int threads = 0) {
        save_board(path, board, {}, 0, {}, threads);
        const Board loaded = load_board(path, threads).board;
        EXPECT_TRUE(loaded == board) << board.width() << "x" << board.height();
        EXPECT_EQ(topology_of(board).to_user(CheckpointReader(path).verify(threads)), board.live_box());
    }

    /// Runs `script` with the checkpoint open as `f`, and returns what it prints.
    std::string h5py(const std::string& mode, const std::string& script) {
        const Outcome outcome =
            run({"/usr/bin/python3", "-c",
                 fmt::format("import h5py, numpy, sys\nf = h5py.File(sys.argv[1], '{}')\n{}\nf.close()", mode,
                             script),
                 path});
        EXPECT_EQ(outcome.status, 0) << outcome.err;
        return outcome.out;
    }

    std::string refusal_of(const std::string& name) {
        return refusal([&] { load_full_checkpoint(folder / name, 1); });
    }

    TempDir folder;
    std::string path = folder / "run.h5";
};

TEST_F(CheckpointTest, KeepsBoardsOfAnySize) {
    for (const auto& [width, height] :
         {std::pair{1, 1}, {7, 3}, {64, 64}, {65, 129}, {1, 3000}, {4096, 1}, {4097, 65}, {9001, 1100}}) {
        expect_round_trip(Board::random(width, height, Boundary::torus, {1, 1}));
        expect_round_trip(Board::random(width, height, Boundary::dead, {0.5, 2}));
        expect_round_trip(Board::random(width, height, Boundary::dead, {0.0001, 3}));
        expect_round_trip(Board(width, height));
    }
    EXPECT_EQ(folder.names(), std::vector<std::string>{"run.h5"});
}

TEST_F(CheckpointTest, AnyNumberOfThreadsSavesTheBoardCompactly) {
    const Board board = Board::random(5000, 9000, Boundary::torus, {0.03125, 1});
    for (const int threads : {1, 2, 5}) {
        // Not the same bytes each time: ISA-L's choice of matches depends on more than its input.
        expect_round_trip(board, threads);
        EXPECT_LT(read_file(path).size(), 0.4 * 5000 * 9000 / 8);
    }
}

TEST_F(CheckpointTest, SparseBoardsCostWhatIsAlive) {
    constexpr std::int64_t half = Board::max_side / 2;
    Board plane = Board::open_plane();
    expect_round_trip(plane);
    std::mt19937_64 random(seed_or(1));
    std::uniform_int_distribution<std::int64_t> anywhere(-half, half - 1);
    for (int i = 0; i < 1000; ++i) plane.set(anywhere(random), anywhere(random));
    for (const std::int64_t x : {-half, half - 1}) {
        for (const std::int64_t y : {-half, half - 1}) plane.set(x, y);
    }
    expect_round_trip(plane);
    EXPECT_LT(fs::file_size(path), 200 * plane.population());
    expect_round_trip(Board::random(300, 200, Boundary::open));
}

TEST_F(CheckpointTest, KeepsTheRunAndTheExtras) {
    FullCheckpoint full{{Board::random(100, 70), Rule::parse("B0/S8"), ~0ULL, {}},
                        {{"empty", {}}, {"long_1", std::vector<std::uint64_t>(1'000'000)}},
                        Board(100, 70)};
    std::iota(full.arrays["long_1"].begin(), full.arrays["long_1"].end(), ~0ULL - 5);
    for (const Origin& origin : {Origin{Soup{0.1, ~0ULL}, 100, 70, "", 0, 1ULL << 63},
                                 Origin{std::nullopt, 0, 0, "dir/gl\xc3\xa4nzend \xff\n.rle", 12, 34},
                                 Origin{std::nullopt, 0, 0, std::string(100'000, 'x'), 0, 0}}) {
        full.checkpoint.origin = origin;
        save_full_checkpoint(path, full, 0);
        EXPECT_TRUE(same(load_full_checkpoint(path, 0), full));
    }
    save_board(path, Board(3, 3), {}, 0);
    EXPECT_FALSE(load_full_checkpoint(path, 0).first_board);
    EXPECT_THROW(CheckpointReader(path).board(0, Layer::first_cells), InputError);
    EXPECT_THROW(write_checkpoint(path, {.board = Board(3, 3), .arrays = {{"a b", {}}}}, 0), InputError);
    EXPECT_THROW(write_checkpoint(path, {.board = Board(3, 3), .first_board = &*full.first_board}, 0),
                 InputError);
}

TEST_F(CheckpointTest, ReadsVersion1ForGood) {
    Board first(4200, 70, Boundary::dead);
    first.set(4199, 69);
    const FullCheckpoint expected{
        {Board::random(4200, 70, Boundary::dead, {0.002, 7}), Rule::parse("B36/S23"), 1234,
         Origin{Soup{0.25, 7}, 4200, 70, "", 5, first.digest()}},
        {{"none", {}}, {"some", {1, 2, ~0ULL}}},
        first};
    EXPECT_TRUE(same(load_full_checkpoint(fixture, 0), expected));
    EXPECT_EQ(CheckpointReader(fixture).header().totals.population, 591);
    EXPECT_EQ(CheckpointReader(fixture).header().totals.digest, 0xb89e1de48a77f58a);
}

TEST_F(CheckpointTest, ReadsVersion2ForGood) {
    const SavedBoard stored = load_board(fs::path(fixture).replace_filename("checkpoint-v2.h5"));
    const Rule rule = Rule::parse("B2-a/S12");
    NaiveLife naive(Board::random(100, 70), rule);
    naive.advance(30);
    EXPECT_TRUE(same_cells(stored.board, naive.board()));
    EXPECT_TRUE(stored.rule == rule && stored.generation == 30);
}

TEST_F(CheckpointTest, IsWrittenInTheOldestVersionThatHoldsItsRule) {
    for (const auto& [rule, version] :
         {std::pair("B036/S23", "1"), {"B2-a/S12", "2"}, {"B2/S34H", "2"}, {"MAPAAD+/w", "2"}}) {
        save_board(path, Board::random(9, 9), Rule::parse(rule), 0);
        EXPECT_EQ(load_board(path).rule.to_string(), rule);
        EXPECT_EQ(h5py("r", "print(f.attrs['format_version'], end='')"), version);
    }
}

TEST_F(CheckpointTest, CallsARuleThatItDoesNotKnowNewer) {
    save_board(path, Board::random(9, 9), {}, 0);
    const std::string lines = h5py("r+", R"python(
f.attrs["rule"] = numpy.bytes_("WireWorld")
for name, value in sorted(f.attrs.items()):
    if name != "checksum": print(f"{name}={value.decode() if isinstance(value, bytes) else value}"))python");
    h5py("r+", fmt::format("f.attrs['checksum'] = numpy.bytes_('{:016x}')",
                           XXH3_64bits(lines.data(), lines.size())));
    EXPECT_PRED_FORMAT2(testing::IsSubstring, "has the rule 'WireWorld', which needs a newer life-hpc",
                        refusal([&] { load_board(path); }));
}

TEST_F(CheckpointTest, IsWrittenAndReadInBands) {
    const Board board = Board::random(4500, 1300);
    std::vector<std::pair<ChunkEntry, std::vector<std::uint8_t>>> chunks;
    CheckpointHeader header{model_of(board, {})};
    header.totals = pack_chunks(tiles_of(board), 2, [&](const ChunkEntry& entry, auto bytes) {
        chunks.push_back({entry, {bytes.begin(), bytes.end()}});
    });
    std::shuffle(chunks.begin(), chunks.end(), std::mt19937(1));
    CheckpointWriter writer(path, 4500, 1300);
    for (const auto& [entry, bytes] : chunks) writer.add(entry, bytes);
    EXPECT_FALSE(fs::exists(path));
    writer.commit(header);

    const CheckpointReader reader(path);
    EXPECT_TRUE(same_cells(reader.board(2), board));

    // The second of two processes, to which the first has added its totals, or not.
    struct Second : Communicator {
        Totals first;
        int rank() const override { return 1; }
        int size() const override { return 2; }
        void add_up(std::span<std::uint64_t> values) override {
            values[0] += first.population;
            values[1] += first.digest;
        }
    } second;
    EXPECT_THROW(reader.read_into(empty_board(topology_of(board), second), 2), InputError);
    const Board upper = Board::random(4500, 640);
    second.first = {upper.population(), upper.digest()};
    const Board lower = reader.read_into(empty_board(topology_of(board), second), 2);
    EXPECT_EQ(lower.live_box(), (Rect{0, 640, 4500, 660}));
    EXPECT_EQ(lower.digest() + upper.digest(), board.digest());
}

TEST_F(CheckpointTest, PlainH5pyReadsIt) {
    Board board = Board::random(4203, 70, Boundary::dead);
    for (int x = 0; x < 4096; ++x) {
        for (int y = 64; y < 70; ++y) board.set(x, y, false);
    }
    save_board(path, board, Rule::parse("B36/S23"), 99, {Soup{0.5, 1}, 4203, 70});
    std::string expected = fmt::format("life-hpc B36/S23 dead {:016x} 1 4203 70 99 {} 1 0.5\n",
                                       board.digest(), board.population());
    expected += "uint8 (70, 526) gzip 3\n";
    for (int y = 0; y < 70; ++y) {
        for (int x = 0; x < 4203; ++x) expected += board.get(x, y) ? '1' : '0';
        expected += '\n';
    }
    const std::string printed = h5py("r", R"(
a, cells = f.attrs, f["cells"]
print(*(a[key].decode() for key in "format rule boundary digest".split()),
      *(a[key] for key in "format_version width height generation population seed density".split()))
print(cells.dtype, cells.shape, cells.compression, cells.id.get_num_chunks())
for row in numpy.unpackbits(cells[:], axis=1, bitorder="little")[:, :a["width"]]:
    print("".join(map(str, row))))");
    EXPECT_TRUE(printed == expected) << printed.substr(0, 200);
}

TEST_F(CheckpointTest, ToleratesNotesButNoOtherEdits) {
    folder.write("run.h5", read_file(fixture));
    h5py("r+", R"python(
import shutil
f.close()
for name, edit in dict(
        noted="f.attrs['note'] = 'mine'; f['mine'] = [1]",
        newer="f.attrs['format_version'] = 99; f.attrs['format'] = 'life-hpc'; del f['cells']",
        foreign="del f.attrs['format']", other="f.attrs['format'] = 7",
        rule="f.attrs['rule'] = 'B3/S23'", width="f.attrs['width'] = [1, 2]", seed="del f.attrs['seed']",
        moved="f['cells'][0, :8], f['cells'][1, :8] = f['cells'][1, :8] + 1, 0",
        added="f['first_cells'][0, 0] = 1",
        plain="a = f['first_cells'][:]; a[0, 0] = 1; del f['first_cells']; f['first_cells'] = a", resized="f['cells'].resize((64, 525))",
        array="f['arrays/some'][0] = 0").items():
    with h5py.File(shutil.copy(sys.argv[1], sys.argv[1] + "." + name), "r+") as f:
        exec(edit))python");
    EXPECT_TRUE(same(load_full_checkpoint(path + ".noted", 0), load_full_checkpoint(fixture, 0)));
    for (const auto& [name, cause] : std::vector<std::pair<std::string, std::string>>{
             {"newer", "version 99, which needs a newer life-hpc"},
             {"foreign", "not a life-hpc checkpoint"},
             {"other", "not a life-hpc checkpoint"},
             {"rule", "attributes do not match their checksum"},
             {"width", "attribute 'width'"},
             {"seed", "attribute 'seed' is missing"},
             {"moved", "cells do not match"},
             {"added", "cells do not match its list of chunks"},
             {"plain", "cells do not match its list of chunks"},
             {"resized", "/cells has the wrong shape"},
             {"array", "arrays do not match their checksum"}}) {
        const std::string file = folder / ("run.h5." + name);
        EXPECT_PRED_FORMAT2(testing::IsSubstring, cause, refusal([&] { load_full_checkpoint(file, 2); }));
        EXPECT_PRED_FORMAT2(testing::IsSubstring, cause, refusal([&] { CheckpointReader(file).verify(2); }));
    }
}

TEST_F(CheckpointTest, RefusesChunksThatBelieTheHeader) {
    const auto refusal_with = [&](std::int64_t width, const Totals& totals) {
        Board board(64, 10);
        board.set(60, 0);
        CheckpointWriter writer(path, width, 10);
        pack_chunks(tiles_of(board), 1,
                    [&](const ChunkEntry& entry, auto bytes) { writer.add(entry, bytes); });
        writer.commit({.model = {{}, {{width, 10}, Boundary::torus}}, .totals = totals});
        return refusal_of("run.h5");
    };
    EXPECT_PRED_FORMAT2(testing::IsSubstring, "beyond the board's edge", refusal_with(60, {}));
    EXPECT_PRED_FORMAT2(testing::IsSubstring, "population and digest", refusal_with(64, {1, 0}));
}

TEST_F(CheckpointTest, RefusesWhatIsNoCheckpoint) {
    folder.write("empty", "");
    folder.write("text.h5", "x = 3, y = 1\n3o!\n");
    ASSERT_EQ(mkfifo((folder / "pipe").c_str(), 0600), 0);  // with no writer, opening it would block
    for (const auto& [name, cause] : {std::pair{"empty", "it is empty"},
                                      {"text.h5", "not an HDF5 file"},
                                      {"pipe", "not a regular file"},
                                      {".", "not a regular file"},
                                      {"absent", "No such file"}}) {
        EXPECT_FALSE(is_checkpoint(folder / name));
        EXPECT_PRED_FORMAT2(testing::IsSubstring, cause, refusal_of(name));
    }
    EXPECT_TRUE(is_checkpoint(folder.write("named.rle", read_file(fixture))));
    for (const char* name : {"pipe", ".", "absent/run.h5"}) {
        EXPECT_THROW(save_board(folder / name, Board(1, 1), {}, 0), InputError);
        EXPECT_THROW(CheckpointLock(folder / name), InputError);
    }
}

TEST_F(CheckpointTest, RefusesEveryTruncation) {
    const std::size_t size = fs::file_size(folder.write("run.h5", read_file(fixture)));
    testing::internal::CaptureStderr();
    for (std::size_t length = size; length-- > 0; length -= length > 100 ? 12 : 0) {
        fs::resize_file(path, length);
        EXPECT_PRED_FORMAT2(testing::IsSubstring, length > 100 ? "is truncated" : path, refusal_of("run.h5"));
    }
    EXPECT_EQ(testing::internal::GetCapturedStderr(), "");
}

TEST_F(CheckpointTest, DamageIsRefusedInOneLineOrHarmless) {
    const FullCheckpoint original = load_full_checkpoint(fixture, 1);
    save_full_checkpoint(path, original, 1);
    const std::string bytes = read_file(path);
    const auto descriptors = open_descriptors();
    std::mt19937_64 random(seed_or(1));
    int refused = 0;
    testing::internal::CaptureStderr();
    for (std::size_t at = 0; at < bytes.size(); at += 1 + random() % 12) {
        std::string damaged = bytes;
        damaged[at] = static_cast<char>(damaged[at] ^ 1 << random() % 8);
        if (random() % 8 == 0) std::fill_n(&damaged[at], std::min<std::size_t>(512, bytes.size() - at), '\0');
        fs::remove(path);  // some file systems flush a file that is truncated and rewritten
        folder.write("run.h5", damaged);
        const std::string message =
            refusal([&] { EXPECT_TRUE(same(load_full_checkpoint(path, 2), original)) << "byte " << at; });
        if (message == "accepted") continue;
        ++refused;
        EXPECT_PRED_FORMAT2(testing::IsSubstring, path, message);
        EXPECT_EQ(message.find('\n'), std::string::npos);
    }
    EXPECT_EQ(testing::internal::GetCapturedStderr(), "");
    EXPECT_GT(refused, 500);
    EXPECT_EQ(open_descriptors(), descriptors);
}

TEST_F(CheckpointTest, AnOpenReaderKeepsItsFile) {
    const Board old_board = Board::random(200, 200);
    save_board(path, old_board, {}, 1);
    const CheckpointReader reader(path);
    const Process python(
        {"/usr/bin/python3", "-c",
         "import h5py, sys, time\nf = h5py.File(sys.argv[1])\nopen(sys.argv[2], 'w')\ntime.sleep(99)", path,
         folder / "opened"});
    ASSERT_TRUE(eventually([&] { return fs::exists(folder / "opened"); }));
    save_board(path, Board(5, 5), {}, 2);
    EXPECT_EQ(load_board(path).generation, 2);
    EXPECT_TRUE(same_cells(reader.board(0), old_board));
}

/// Lowers one of this process's limits for a while.
class Limit {
public:
    Limit(int resource, rlim_t value) : resource_(resource) {
        getrlimit(resource, &old_);
        const rlimit lowered{value, old_.rlim_max};
        setrlimit(resource, &lowered);
    }
    ~Limit() { setrlimit(resource_, &old_); }

private:
    int resource_;
    rlimit old_{};
};

// The space runs out in the first bytes, among the chunks, and in what HDF5 writes only on closing.
// A crash at exit would fail this too, since each test is a process of its own.
TEST_F(CheckpointTest, AFullDiskLeavesThePreviousOne) {
    const Board board = Board::random(300, 3000);
    save_board(path, board, {}, 1);
    const std::string before = read_file(path);
    const auto descriptors = open_descriptors();
    std::signal(SIGXFSZ, SIG_IGN);
    for (std::size_t missing = 1; missing <= before.size();
         missing += 1 + std::min<std::size_t>(missing, 2000)) {
        for (const std::size_t size : {before.size() - missing, missing - 1}) {
            const std::string message = refusal<ResourceError>([&] {
                const Limit limit(RLIMIT_FSIZE, size);
                save_board(path, board, {}, 2);
            });
            EXPECT_EQ(message, fmt::format("cannot write {}: File too large", path));
        }
    }
    EXPECT_TRUE(read_file(path) == before);
    EXPECT_EQ(folder.names(), std::vector<std::string>{"run.h5"});
    EXPECT_EQ(open_descriptors(), descriptors);
    save_board(path, board, {}, 3);
    EXPECT_EQ(load_board(path).generation, 3);
}

TEST_F(CheckpointTest, RefusesABoardTooBigForTheMemory) {
#ifdef __SANITIZE_ADDRESS__
    GTEST_SKIP() << "AddressSanitizer cannot run under a memory limit";
#endif
    Board band = Board::random(4096, 64, Boundary::torus, {1, 1});
    constexpr std::uint32_t rows = 40'000;  // 1.2 GiB
    CheckpointWriter writer(path, 4096, 64 * rows);
    pack_chunks(tiles_of(band), 1, [&](ChunkEntry entry, auto bytes) {
        for (; entry.row < rows; ++entry.row) writer.add(entry, bytes);
    });
    writer.commit({{{}, {{4096, 64 * rows}, Boundary::torus}}});
    const Limit limit(RLIMIT_DATA, 1 << 30);
    EXPECT_PRED_FORMAT2(testing::IsSubstring, "needs about 1.5 GiB of memory", refusal_of("run.h5"));
}

TEST(SharedHdf5, ACheckpointThatIsOpenWithOtherSettingsIsRead) {
    const TempDir dir;
    const Simulation saved(Board::random(99, 70));
    save_simulation(dir / "a.h5", saved);
    for (const unsigned mode : {H5F_ACC_RDONLY, H5F_ACC_RDWR}) {
        const detail::hdf5::Handle theirs(H5Fopen((dir / "a.h5").c_str(), mode, H5P_DEFAULT), H5Fclose);
        EXPECT_EQ(resume_simulation(dir / "a.h5").digest(), saved.digest());
    }
}

}  // namespace
}  // namespace life_hpc::test
