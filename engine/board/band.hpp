// A board that a communicator shares. Each process holds a band of whole tile rows, in a tile map with no
// tiles elsewhere.
#pragma once

#include "engine/base/communicator.hpp"
#include "engine/board/measure.hpp"

namespace life_hpc::detail {

/// With more processes than tile rows, some bands are empty. Throws InputError for a shared open plane.
Rect band_of(const Topology& topology, int rank, int processes);
inline Rect own_band(const Topology& topology, const Communicator& ranks) {
    return band_of(topology, ranks.rank(), ranks.size());
}

/// These give the whole board's, on every process.
Totals sum_over(Communicator& ranks, const Totals& band);
Rect live_box_over(Communicator& ranks, const TileMap& band);

}  // namespace life_hpc::detail
