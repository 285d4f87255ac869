#pragma once

#include "engine/board/tile_map.hpp"

namespace life_hpc::detail {

/// Puts Board::random()'s cells in the middle of an empty tile map, as far as they are in its band.
void seed_soup(TileMap& map, Size size, const Soup& soup, int threads);

/// The same cells, in CellPacking::bytes. The density must be from 0 to 1.
void write_soup(std::uint8_t* cells, Size size, const Soup& soup);

/// Throws what seed_soup() would.
void check_soup(const TileMap& map, Size size, double density);

}  // namespace life_hpc::detail
