#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <memory>

#include "engine/base/prefetch.hpp"
#include "engine/board/tile.hpp"

namespace life_hpc::detail {

inline constexpr int sector_side = 16;  // in tiles
inline constexpr int sector_cells = sector_side * tile_side;

/// A sector's column in the high half and its row in the low half, so that keys sort column by column.
using SectorKey = std::uint64_t;

inline SectorKey sector_of(TilePos pos) {
    return SectorKey{static_cast<std::uint32_t>(pos.x) / sector_side} << 32 |
           static_cast<std::uint32_t>(pos.y) / sector_side;
}
inline TilePos first_tile_of(SectorKey key) {
    return {static_cast<std::int32_t>(key >> 32) * sector_side, static_cast<std::int32_t>(key) * sector_side};
}
/// They may pass the board's edges.
inline Rect cells_of(SectorKey key) {
    const TilePos first = first_tile_of(key);
    return {first.left(), first.top(), sector_cells, sector_cells};
}

/// Calls visit(SectorKey, Rect) with each sector's part of the cells.
template <class Visit>
void for_each_sector_in(const Rect& cells, Visit&& visit) {
    for (std::int64_t x = cells.x, right = 0; x < cells.x + cells.width; x = right) {
        right = std::min((x | (sector_cells - 1)) + 1, cells.x + cells.width);
        for (std::int64_t y = cells.y, bottom = 0; y < cells.y + cells.height; y = bottom) {
            bottom = std::min((y | (sector_cells - 1)) + 1, cells.y + cells.height);
            visit(sector_of(TilePos::of_cell(x, y)), Rect{x, y, right - x, bottom - y});
        }
    }
}

/// The places of 16 x 16 tiles, which it does not own. Positions are the whole board's.
class Sector {
public:
    /// Beside its tiles, for a sector that has one and for a full one.
    static constexpr std::size_t least_bytes = 2 * sector_side * sizeof(Tile*) + 64;
    static constexpr std::size_t most_bytes = (sector_side + 1) * (sector_side * sizeof(Tile*) + 16);

    /// Null where the column has not been made.
    Tile** slot(TilePos pos) const {
        const auto& column = columns_[within(pos.x)];
        return column ? &(*column)[within(pos.y)] : nullptr;
    }
    Tile* find(TilePos pos) const {
        Tile** const found = slot(pos);
        return found ? *found : nullptr;
    }
    Tile*& make_slot(TilePos pos) {
        auto& column = columns_[within(pos.x)];
        if (!column) column = std::make_unique<Column>();
        return (*column)[within(pos.y)];
    }

    void prefetch_columns() const {
        for (const auto& column : columns_) prefetch(column.get());
    }

    /// Drops the columns without a tile. Returns whether any is left.
    bool prune() {
        bool any = false;
        for (auto& column : columns_) {
            if (column && std::none_of(column->begin(), column->end(), [](Tile* tile) { return tile; }))
                column.reset();
            any = any || column;
        }
        return any;
    }

    /// Calls visit(TilePos, const Tile&) for each tile that has any of these cells, which lie in this sector.
    template <class Visit>
    void for_each_tile(const Rect& cells, Visit&& visit) const {
        const TilePos first = TilePos::of_cell(cells.x, cells.y);
        const TilePos last = TilePos::of_cell(cells.x + cells.width - 1, cells.y + cells.height - 1);
        for (TilePos pos = first; pos.x <= last.x; ++pos.x) {
            const Column* column = columns_[within(pos.x)].get();
            for (pos.y = first.y; column && pos.y <= last.y; ++pos.y) {
                if (const Tile* tile = (*column)[within(pos.y)]) visit(pos, *tile);
            }
        }
    }
    /// Likewise for all tiles, given this sector's key.
    template <class Visit>
    void for_each_tile(SectorKey key, Visit&& visit) const {
        for_each_tile(cells_of(key), visit);
    }

private:
    using Column = std::array<Tile*, sector_side>;

    static std::size_t within(std::int32_t tiles) { return static_cast<std::uint32_t>(tiles) % sector_side; }

    std::array<std::unique_ptr<Column>, sector_side> columns_;
};

}  // namespace life_hpc::detail
