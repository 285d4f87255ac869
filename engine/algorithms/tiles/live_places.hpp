#pragma once

#include <vector>

#include "engine/algorithms/tiles/depth_policy.hpp"
#include "engine/board/grid.hpp"

namespace life_hpc::detail {

/// Rectangles that together hold every live cell: one for a crowded sector, else one for each tile.
std::vector<Rect> live_places(const Grid& grid);

/// The activity to expect of a board that has not been stepped yet.
Activity expected_activity(const Grid& grid);

/// The tiles that a sector has room for on this board.
double tiles_in_sector(const Grid& grid);

}  // namespace life_hpc::detail
