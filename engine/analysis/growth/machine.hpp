// A machine is a board of its own that comes round, such as a gun: too large to be kept phase by phase, as a
// PeriodicObject is, and so run whenever it is needed.
#pragma once

#include "engine/analysis/objects/periodic_object.hpp"
#include "engine/analysis/plane_tools.hpp"

namespace life_hpc::detail {

/// As a PeriodicObject's, for one period.
Rect hull_of(const Board& machine, const Orbit& orbit, PlaneTools& tools);

/// Whether, for so long, all cells near both the machine and an object go on as they do alone.
bool leave_each_other_alone(const Board& machine, std::span<PeriodicObject> objects, std::int64_t generations,
                            PlaneTools& tools);

/// Takes the cells, moved so, off the map. False if one was not there.
bool take_off(TileMap& map, const TileMap& cells, Point shift = {});

}  // namespace life_hpc::detail
