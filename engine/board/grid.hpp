// How a board is stored.
//
// The cells lie in tiles of 64 x 64 bits. Only tiles with life in them exist. A sector holds the pointers to
// 16 x 16 tiles, and a hash map holds the sectors that have a tile. A full board therefore costs 1.02 bits a
// cell, and a lone glider on the open plane under 3 KiB. Coordinates are always the whole board's, so one MPI
// rank's part is simply a grid with no tiles elsewhere.
//
// Between calls into the engine, no stored tile is empty and no bit beyond the board's edge is set.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <functional>
#include <mutex>
#include <unordered_map>
#include <vector>

#include "engine/board/tile.hpp"
#include "engine/board/tile_pool.hpp"
#include "engine/model/topology.hpp"
#include "life_hpc/board.hpp"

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

struct Sector {
    std::array<Tile*, sector_side * sector_side> tiles{};  // column by column, the order of stepping

    static std::size_t index_of(TilePos pos) {
        return static_cast<std::size_t>(pos.x) % sector_side * sector_side +
               static_cast<std::size_t>(pos.y) % sector_side;
    }
    bool empty() const;

    /// Calls visit(TilePos, const Tile&) for each tile, given this sector's key.
    template <class Visit>
    void for_each_tile(SectorKey key, Visit&& visit) const {
        const TilePos first = first_tile_of(key);
        for (int i = 0; i < sector_side * sector_side; ++i) {
            if (tiles[i]) visit(TilePos{first.x + i / sector_side, first.y + i % sector_side}, *tiles[i]);
        }
    }
};

struct PlacedTile {
    TilePos pos;
    const Tile* tile;
};

/// Any number of threads may read a grid. Its non-const methods are for one thread at a time.
class Grid {
public:
    using Sectors = std::unordered_map<SectorKey, Sector>;

    explicit Grid(const Topology& topology) : topology_(topology) {}
    Grid(const Grid& other);
    Grid& operator=(const Grid&) = delete;

    const Topology& topology() const { return topology_; }
    std::int64_t width() const { return topology_.size().width; }
    std::int64_t height() const { return topology_.size().height; }
    Rect area() const { return topology_.area(); }

    /// Says that the cells have changed somewhere else. `update` is called when they are next read through
    /// the Board.
    void outdate(std::function<void()> update);
    Grid& current();

    /// Null where there is no life.
    const Tile* find(TilePos pos) const;
    const Tile& at(TilePos pos) const {
        const Tile* tile = find(pos);
        return tile ? *tile : empty_tile;
    }
    /// The tile at `pos`, made if need be. The caller must leave a live cell in it.
    Tile& ensure(TilePos pos);
    /// Replaces the tile at `pos`; an empty one gives its memory back.
    void put(TilePos pos, const Tile& tile);
    /// Brings to life the cells (x + i, y) for each set bit i. They must be on the board.
    void set_bits(std::int64_t x, std::int64_t y, Word bits);

    /// Calls visit(TilePos, const Tile&) for each tile, in no fixed order.
    template <class Visit>
    void for_each_tile(Visit&& visit) const {
        for (const auto& [key, sector] : sectors_) sector.for_each_tile(key, visit);
    }
    std::vector<PlacedTile> tiles_in_reading_order() const;
    std::size_t tile_count() const;

    // For code that fills or steps a grid in parallel: make the sectors first, on one thread.
    Sectors& sectors() { return sectors_; }
    const Sectors& sectors() const { return sectors_; }
    TilePool& pool() { return pool_; }
    void add_all_sectors();
    void drop_empty_sectors();

private:
    Topology topology_;
    TilePool pool_;
    TileStock stock_{pool_, 4};
    Sectors sectors_;

    std::atomic<bool> outdated_{false};
    std::mutex updating_;
    std::function<void()> update_;
};

struct BoardAccess {
    static Grid& grid(const Board& board) { return *board.grid_; }
};
inline Grid& grid_of(Board& board) { return BoardAccess::grid(board).current(); }
inline const Grid& grid_of(const Board& board) { return BoardAccess::grid(board).current(); }
inline const Topology& topology_of(const Board& board) { return BoardAccess::grid(board).topology(); }
inline Board empty_board(const Topology& topology) {
    return {topology.size().width, topology.size().height, topology.boundary()};
}

}  // namespace life_hpc::detail
