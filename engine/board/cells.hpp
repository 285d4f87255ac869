// Between a tile map's tiles and rectangles of cells in users' buffers.
#pragma once

#include <span>

#include "engine/board/tile_map.hpp"

namespace life_hpc::detail {

/// Between up to 64 cells with a byte each, and a word.
Word pack_bytes(const std::uint8_t* from, std::int64_t cells);
void unpack_bytes(Word bits, std::uint8_t* into, std::int64_t cells);

/// Likewise for one plane of cells with states, to which the second adds.
Word pack_plane(int plane, const std::uint8_t* states, std::int64_t cells);
void add_plane(int plane, Word bits, std::uint8_t* states, std::int64_t cells);
/// Throws InputError for a state that is not one of so many.
void check_states(std::span<const std::uint8_t> cells, int states);

/// Likewise for a board of two states. Its words are a row of 64 cells each, and each further 64 columns lie
/// `block_words` on. Bits past the width are arbitrary.
void pack_board(const std::uint8_t* from, Size size, Word* rows, std::ptrdiff_t block_words);
void unpack_board(const Word* rows, std::ptrdiff_t block_words, Size size, std::uint8_t* into);

/// Topology::locate(), which also throws InputError unless the cells fill a buffer of this many bytes.
/// Once the open plane's `tree` has life beyond the tiles' edges, cells there can be named too.
Rect locate_buffer(const Topology& topology, const Quadtree* tree, const Rect& cells, std::size_t bytes,
                   CellPacking packing);

/// These take what locate_buffer() returns. A write throws InputError, before any change, for a state too
/// high.
void read_cells(const TileMap& map, const Rect& cells, std::span<std::uint8_t> into, CellPacking packing,
                int threads = 1);
void write_cells(TileMap& map, const Rect& cells, std::span<const std::uint8_t> from, CellPacking packing);
void read_cells(const Quadtree& tree, int states, const Rect& cells, std::span<std::uint8_t> into,
                CellPacking packing);
void write_cells(Quadtree& tree, int states, const Rect& cells, std::span<const std::uint8_t> from,
                 CellPacking packing);

}  // namespace life_hpc::detail
