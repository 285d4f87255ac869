// How a whole board comes back, and the figures by which hobbyists compare those that do.
#pragma once

#include "engine/analysis/bitmaps/orientation.hpp"
#include "engine/analysis/plane_tools.hpp"
#include "life_hpc/census.hpp"

namespace life_hpc::detail {

/// If `other` has the cells of `board` in this orientation, how far their box has moved.
std::optional<Point> shift_between(const Board& board, const Board& other,
                                   const Orientation& orientation = {});

/// How far the board moves in that time, if it comes back.
std::optional<Point> shift_after(const Board& board, std::int64_t period, PlaneTools& tools);
/// The true orbit of a board that is known to have this one.
Orbit least_orbit(const Board& board, const Orbit& known, PlaneTools& tools);

/// The first generation in which a board of this period is itself again, in any of the rule's orientations.
std::int64_t mod_of(const Board& board, std::int64_t period, PlaneTools& tools);

/// Follows it through its period.
Identity::Phases phases_of(const Board& board, const Orbit& orbit, PlaneTools& tools);

}  // namespace life_hpc::detail
