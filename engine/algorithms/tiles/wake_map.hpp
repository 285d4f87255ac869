#pragma once

#include <cstdint>
#include <vector>

#include "engine/algorithms/tiles/awake_sector.hpp"

namespace life_hpc::detail {

std::uint64_t count_awake(const std::vector<AwakeSector>& sectors);

/// The tiles that a pass must compute.
class WakeMap {
public:
    void clear();
    /// Wakes every tile within `reach` cells of `cells`, across a torus's seams too.
    void wake_around(const Topology& topology, const Rect& cells, int reach);
    void merge(const WakeMap& other);
    /// Sorted by key, with only the tiles that lie in `zone`, which spans the board's width.
    std::vector<AwakeSector> within(const Rect& zone) const;

private:
    void wake(const Rect& cells);
    AwakeSector& sector(SectorKey key);

    std::vector<AwakeSector> sectors_;
    // Open addressing, since a pass over a few gliders has no time for a node-based map's allocations.
    std::vector<std::uint32_t> index_ = std::vector<std::uint32_t>(16);  // position in sectors_, plus one
};

}  // namespace life_hpc::detail
