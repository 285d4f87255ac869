#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "engine/grid.hpp"

namespace life_hpc::detail {

/// Waking goes by quarter tiles, since a glider disturbs only a few of a tile's rows.
inline constexpr int quarter_rows = tile_side / 4;

/// One chunk's awake part: for each column of tiles, a bit for each quarter from the top.
struct AwakeChunk {
    ChunkKey key = 0;
    std::array<Word, chunk_side> columns{};

    bool operator==(const AwakeChunk&) const = default;
};

/// The tiles with an awake quarter.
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
