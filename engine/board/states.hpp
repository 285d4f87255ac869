// From a cell's state to the planes of a tile map, and back.
#pragma once

#include <vector>

#include "engine/board/quadtree.hpp"
#include "engine/board/tile_map.hpp"

namespace life_hpc::detail {

/// Bit i is set if a cell in this state lies in plane i.
constexpr unsigned planes_of_state(int state) { return state == 0 ? 0 : 2 * (state - 1) + 1; }
/// What a plane adds to the state of a cell that lies in it.
constexpr int weight_of_plane(int plane) { return plane == 0 ? 1 : 1 << (plane - 1); }

/// The cells in each of the map's states, with none counted for state 0. It may hold a tree.
std::vector<Population> count_states(const TileMap& map);

/// Throws InputError.
[[noreturn]] void refuse_state(std::int64_t state, int states);

}  // namespace life_hpc::detail
