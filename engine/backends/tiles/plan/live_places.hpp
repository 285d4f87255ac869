#pragma once

#include <vector>

#include "engine/backends/tiles/plan/change_map.hpp"
#include "engine/board/tile_map.hpp"

namespace life_hpc::detail {

/// For each sector, a box that holds its life and the rows of its tiles that may have any: what to take as
/// changed when nothing is known. Under a rule that fills empty space, that is all of the band.
std::vector<SectorChange> live_places(const TileMap& map, const Rule& rule, const Rect& band);

}  // namespace life_hpc::detail
