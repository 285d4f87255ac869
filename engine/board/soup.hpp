#pragma once

#include "engine/board/tile_map.hpp"

namespace life_hpc::detail {

/// Puts Board::random()'s cells in the middle of an empty tile map, as far as they are in its band.
void seed_soup(TileMap& map, Size size, const Soup& soup, int threads);

/// Throws what that would.
void check_soup(const TileMap& map, Size size, double density);

}  // namespace life_hpc::detail
