#pragma once

#include <vector>

#include "engine/stepping/depth_policy.hpp"

namespace life_hpc::detail {

/// Rectangles that together hold every live cell: one for a crowded chunk, else one for each tile.
std::vector<Rect> live_places(const Grid& grid);

/// The activity to expect of a board that has not been stepped yet.
Activity expected_activity(const Grid& grid);

/// The tiles that a chunk has room for on this board.
double tiles_in_chunk(const Grid& grid);

}  // namespace life_hpc::detail
