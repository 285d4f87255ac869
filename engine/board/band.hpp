// A board that a team shares. Each process holds a band of whole tile rows, in a grid with no tiles
// elsewhere.
#pragma once

#include "engine/base/team.hpp"
#include "engine/board/measure.hpp"

namespace life_hpc::detail {

/// With more processes than tile rows, some bands are empty. Throws InputError for a shared open plane.
Rect band_of(const Topology& topology, int rank, int processes);
inline Rect own_band(const Topology& topology, const Team& team) {
    return band_of(topology, team.rank(), team.size());
}

/// These give the whole board's, on every process.
Totals sum_over(Team& team, const Totals& band);
Rect live_box_over(Team& team, const Grid& band);

}  // namespace life_hpc::detail
