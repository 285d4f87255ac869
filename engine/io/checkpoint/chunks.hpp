// Between a tile map's tiles and the compressed chunks of an HDF5 dataset. Nothing here touches a file.
//
// A chunk is one tile tall and up to 64 tiles wide, so a band of whole tile rows shares no chunk with
// another band, and MPI ranks can each pack and unpack their own.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <stdexcept>
#include <vector>

#include "engine/base/communicator.hpp"
#include "engine/board/measure.hpp"
#include "engine/board/tile_map.hpp"

namespace life_hpc::detail {

/// What is wrong inside a checkpoint. The reader or writer adds the file's name and throws a public error.
class BadData : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// Which chunk this is, counted in chunks, and how many of its tiles hold life. Plain bytes, to send.
struct ChunkEntry {
    std::uint32_t row = 0;
    std::uint32_t column = 0;
    std::uint32_t live_tiles = 0;

    bool operator==(const ChunkEntry&) const = default;
    /// In reading order.
    bool operator<(const ChunkEntry& other) const {
        return row != other.row ? row < other.row : column < other.column;
    }
};

/// The width of the chunks of a board this many cells wide.
constexpr std::int64_t tiles_per_chunk(std::int64_t width) {
    return std::min<std::int64_t>(divide_up(width, tile_side), 64);
}

using ChunkSink = std::function<void(const ChunkEntry&, std::span<const std::uint8_t> bytes)>;

/// Compresses the chunks that hold life, and returns the tile map's totals. Zero threads means all.
/// `sink` gets one chunk at a time, but not always on the calling thread: MPI needs MPI_THREAD_SERIALIZED.
Totals pack_chunks(const TileMap& map, int threads, const ChunkSink& sink);

/// Likewise for a board that processes may share: the leader's sink gets all chunks, in any order.
Totals gather_chunks(const TileMap& band, int threads, const ChunkSink& sink);

/// Appends a chunk's bytes. Called like a ChunkSink.
using ChunkSource = std::function<void(const ChunkEntry&, std::vector<std::uint8_t>& bytes)>;

struct Unpacked {
    Totals totals;
    Rect live_box;  ///< measured only where the tiles are not kept
};

/// Decompresses the chunks, which lie in a plane of a board of `area`, into an empty part of `map` unless
/// that is null. Throws BadData for a chunk that is not what its entry says.
Unpacked unpack_chunks(std::vector<ChunkEntry> entries, const Rect& area, int plane, TileMap* map,
                       int threads, const ChunkSource& source, bool compressed);

}  // namespace life_hpc::detail
