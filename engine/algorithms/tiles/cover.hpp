#pragma once

#include <vector>

#include "engine/algorithms/tiles/tuning.hpp"
#include "engine/algorithms/tiles/wake_map.hpp"

namespace life_hpc::detail {

/// The time to advance a rectangle, margins included, in cell updates.
constexpr double cost_of(std::int64_t width, std::int64_t height, int depth) {
    const std::int64_t transferred = (divide_up(width + 2 * depth, 64) + divide_up(width, 64)) * 64;
    return static_cast<double>(height + 2 * depth) *
           static_cast<double>((width + depth) * depth + tuning::transfer_cost * transferred);
}

/// Rectangles that contain all that is awake, with no tile in two of them. Where a sector is busy enough, one
/// big rectangle is cheaper than many margins, and it joins its neighbours'. Elsewhere, each is one tile
/// wide, or half.
std::vector<Rect> cover(const Grid& grid, const std::vector<AwakeSector>& awake, int depth);

/// Each awake tile by itself.
std::vector<Rect> cover_tile_by_tile(const Grid& grid, const std::vector<AwakeSector>& awake);

}  // namespace life_hpc::detail
