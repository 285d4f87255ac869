// Between a tile map's tiles and rectangles of cells in users' buffers.
#pragma once

#include <span>

#include "engine/board/tile_map.hpp"

namespace life_hpc::detail {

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
