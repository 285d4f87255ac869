// Checkpoints with all that runs keep in them, whole or piece by piece. docs/checkpoints.md has the
// format. Zero threads means all. Errors are those of life_hpc/checkpoint.hpp.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "engine/base/communicator.hpp"
#include "engine/io/checkpoint/chunks.hpp"
#include "life_hpc/checkpoint.hpp"

namespace life_hpc::detail {

/// Names are made of letters, digits and underscores.
using NamedArrays = std::map<std::string, std::vector<std::uint64_t>>;

/// A checkpoint's board, and the run's first board, which it may also hold.
enum class Layer { cells, first_cells };

struct CheckpointHeader {
    std::int64_t width = 0;
    std::int64_t height = 0;
    Boundary boundary = Boundary::torus;
    Rule rule{};
    std::uint64_t generation = 0;
    Origin origin{};
    Totals totals{};
    std::optional<Totals> first_totals{};  ///< if the file holds the first board
    /// If the board is a quadtree, this stands for its `totals`.
    std::optional<std::string> tree_population{};

    Topology topology() const { return {{width, height}, boundary}; }
};

/// Takes the chunks from pack_chunks() in any order. Without commit(), the file at `path` stays as it was.
/// For one thread at a time.
class CheckpointWriter {
public:
    CheckpointWriter(const std::filesystem::path& path, std::int64_t width, std::int64_t height);
    ~CheckpointWriter();

    void add(const ChunkEntry& entry, std::span<const std::uint8_t> bytes, Layer layer = Layer::cells);
    /// The header's totals are the sums over all bands. The writer is of no use afterwards.
    void commit(const CheckpointHeader& header, const NamedArrays& arrays = {});

private:
    struct State;
    std::unique_ptr<State> state_;
};

/// Keeps to the file that it opened, even if a newer checkpoint replaces it.
class CheckpointReader {
public:
    /// Reads and verifies the header alone.
    explicit CheckpointReader(const std::filesystem::path& path);
    ~CheckpointReader();

    const CheckpointHeader& header() const;
    NamedArrays arrays() const;
    /// Verified; under MPI, this process's band of it. `boundary` replaces the saved one.
    Board board(int threads, Layer layer = Layer::cells, Communicator& ranks = Communicator::alone(),
                std::optional<Boundary> boundary = {}) const;
    /// Verifies all of the file without keeping a board, and returns the live cells' box. Of a quadtree it
    /// verifies only the checksum, and returns nothing.
    Rect verify(int threads) const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

struct CheckpointContents {
    const Board& board;
    Rule rule{};
    std::uint64_t generation = 0;
    Origin origin{};
    NamedArrays arrays{};
    const Board* first_board = nullptr;  ///< of the same size
};

/// All processes compress their bands, and the leader writes them.
void write_checkpoint(const std::filesystem::path& path, const CheckpointContents& contents, int threads,
                      Communicator& ranks = Communicator::alone());

/// Throws InputError unless a checkpoint could be saved at `path`. Unlike other outputs, it cannot be a pipe.
void check_checkpoint_writable(const std::filesystem::path& path);

}  // namespace life_hpc::detail
