// Checkpoints with all that runs keep in them, whole or piece by piece. docs/checkpoints.md has the
// format. Zero threads means all. Writing throws ResourceError for a full disk, and reading
// InputError for a file that is damaged, foreign, of a newer format or too big for the memory.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "engine/io/checkpoint/chunks.hpp"
#include "life_hpc/checkpoint.hpp"

namespace life_hpc::detail {

/// How a run began: with a soup, or with an input.
struct Origin {
    std::optional<Soup> soup{};
    std::int64_t soup_width = 0;
    std::int64_t soup_height = 0;
    std::string input{};           ///< the input's name
    std::uint64_t generation = 0;  ///< of the run's first board
    std::uint64_t digest = 0;      ///< of the run's first board, or 0 if it was not taken

    bool operator==(const Origin&) const = default;
};

/// Names are made of letters, digits and underscores.
using NamedArrays = std::map<std::string, std::vector<std::uint64_t>>;

/// A checkpoint's board, and the run's first board, which it may also hold.
enum class Layer { cells, first_cells };

struct CheckpointHeader {
    Model model;
    std::uint64_t generation = 0;
    Origin origin{};
    Totals totals{};
    std::optional<Totals> first_totals{};  ///< if the file holds the first board
    /// If the board is a quadtree, this stands for its `totals`.
    std::optional<std::string> tree_population{};
};

/// Throws InputError for a pipe or a device, since HDF5 seeks.
const std::filesystem::path& regular_or_absent(const std::filesystem::path& path);

/// Takes the chunks from pack_chunks() in any order. Without commit(), the file at `path` stays as it was.
/// For one thread at a time.
class CheckpointWriter {
public:
    CheckpointWriter(const std::filesystem::path& path, std::int64_t width, std::int64_t height);
    ~CheckpointWriter();

    void add(const ChunkEntry& entry, std::span<const std::uint8_t> bytes, Layer layer = Layer::cells,
             int plane = 0);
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
    /// Fills an empty board of the saved size, or under MPI its band, and verifies it.
    Board read_into(Board board, int threads, Layer layer = Layer::cells) const;
    Board board(int threads, Layer layer = Layer::cells) const {
        return read_into(empty_board(header().model.topology), threads, layer);
    }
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
    Randomness randomness{};
};

/// All processes compress their bands, and the leader writes them.
void write_checkpoint(const std::filesystem::path& path, const CheckpointContents& contents, int threads);

}  // namespace life_hpc::detail
