#pragma once

#include <array>

#include "engine/board/tile_map.hpp"
#include "kernels/kernel.hpp"

namespace life_hpc::detail {

/// The rows of a board that belong to other processes, as last received.
struct Ghosts {
    Rect owned;
    const TileMap* map = nullptr;  ///< null if the whole board is this process's
};

/// live_box_of(), in the kernel's instructions.
inline Rect live_box_by(const kernels::Kernel& kernel, TilePos pos, const Tile& tile) {
    const auto [columns, rows] = kernel.rows.compare(empty_tile.rows.data(), tile.rows.data());
    return box_of_bits(pos.left(), pos.top(), columns, rows);
}

/// Finds tiles and reads cells, remembering recent sectors.
class TileReader {
public:
    TileReader(const Ghosts& ghosts, const kernels::RowFunctions& functions)
        : ghosts_(ghosts), functions_(functions) {}

    /// Once sectors may have come or gone.
    void forget() { remembered_ = {}; }

    /// Null if the tile map has no such sector.
    const Sector* find_sector(const TileMap& map, SectorKey key) {
        Remembered& entry = remembered_[((key >> 32) + map.plane_index()) % 4 * 16 + key % 16];
        if (entry.map != &map || entry.key != key) entry = {&map, key, map.find_sector(key)};
        return entry.sector;
    }

    /// This process's tile, or a ghost, or the empty one.
    const Tile& tile_at(const TileMap& map, TilePos pos) {
        const bool foreign = ghosts_.map != nullptr && (pos.top() < ghosts_.owned.y ||
                                                        pos.top() >= ghosts_.owned.y + ghosts_.owned.height);
        const Sector* sector = find_sector(foreign ? *ghosts_.map : map, sector_of(pos));
        const Tile* tile = sector ? sector->find(pos) : nullptr;
        return tile ? *tile : empty_tile;
    }

    /// Reads `columns` (up to 64) cells from (x, y) into a word for each of `count` rows. The coordinates may
    /// lie beyond the edges. Higher bits are arbitrary.
    void read(const TileMap& map, std::int64_t x, std::int64_t y, int columns, std::int64_t count,
              Word* rows);

private:
    struct Remembered {
        const TileMap* map = nullptr;
        SectorKey key = 0;
        const Sector* sector = nullptr;
    };

    /// Across twisted edges.
    void read_images(const TileMap& map, const Rect& wanted, Word* rows);

    const Ghosts& ghosts_;
    const kernels::RowFunctions& functions_;
    std::array<Remembered, 64> remembered_{};
};

}  // namespace life_hpc::detail
