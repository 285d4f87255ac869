#pragma once

#include <cstdint>
#include <vector>

#include "engine/stepping/awake_chunk.hpp"

namespace life_hpc::detail {

std::uint64_t count_awake(const std::vector<AwakeChunk>& chunks);

/// The tiles that a pass must compute.
class WakeMap {
public:
    void clear();
    /// Wakes every tile of `grid` within `reach` cells of `cells`, across a torus's seams too.
    void wake_around(const Grid& grid, const Rect& cells, int reach);
    void merge(const WakeMap& other);
    /// Sorted by key, with only the tiles that lie in `zone`, which spans the board's width.
    std::vector<AwakeChunk> within(const Rect& zone) const;

private:
    void wake(const Rect& cells);
    AwakeChunk& chunk(ChunkKey key);

    std::vector<AwakeChunk> chunks_;
    // Open addressing, since a pass over a few gliders has no time for a node-based map's allocations.
    std::vector<std::uint32_t> index_ = std::vector<std::uint32_t>(16);  // position in chunks_, plus one
};

}  // namespace life_hpc::detail
