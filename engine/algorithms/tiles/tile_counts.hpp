#pragma once

#include <array>
#include <cstdint>
#include <unordered_map>

#include "engine/board/grid.hpp"

namespace life_hpc::detail {

/// The generations in a pass over scattered tiles. Whatever has a period that divides it can sleep: still
/// lifes, blinkers, pulsars, and oscillators of period 4, 6 and 12.
inline constexpr int shallow_depth = 12;
/// The generations in a pass over busy regions, where margins matter little and trips through memory much.
inline constexpr int deep_depth = 60;
/// For a board that is busy all over, if it is large enough to bear the margins or small enough to need none.
inline constexpr int deepest_depth = 2 * deep_depth;

/// Each tile's population in each generation of its last shallow pass. A sleeping tile repeats these, so the
/// board's population is known in every generation without waking it.
using PhaseCounts = std::array<std::uint16_t, shallow_depth>;
using TileCounts = std::unordered_map<SectorKey, std::array<PhaseCounts, sector_side * sector_side>>;

}  // namespace life_hpc::detail
