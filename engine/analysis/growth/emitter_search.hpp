#pragma once

#include "engine/analysis/growth/emitter.hpp"

namespace life_hpc::detail {

/// How much of its surroundings an emitter takes in. A wide cut also has any eaters and far reflectors.
enum class Cut { close_if_possible, wide };

/// Cuts emitters out of a board, by what is the same in a `later` one, so many generations on. It may miss
/// some, and whether they stay undisturbed is not asked.
std::vector<Emitter> find_emitters(const Board& board, const TileMap& later, std::int64_t generations,
                                   Cut cut, PlaneTools& tools);

}  // namespace life_hpc::detail
