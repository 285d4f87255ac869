// How a board is stored.
//
// The cells lie in tiles of 64 x 64 bits. Only tiles with life in them exist. A sector holds the pointers to
// 16 x 16 tiles, in columns that exist only with a tile, and a hash map holds the sectors that have one. A
// full board therefore costs 1.02 bits a cell, and a lone glider on the open plane under 1 KiB. Coordinates
// are always the whole board's, so one MPI rank's band is simply a tile map with no tiles elsewhere.
//
// With more than two states that map has the cells that are not 0, and owns one more for each bit of state
// - 1. These are its planes, from 1 on. So whatever asks only where life is needs to know of no other.
//
// Between calls into the engine, no stored tile is empty and no bit beyond the board's edge is set.
#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <memory>
#include <mutex>
#include <unordered_map>
#include <vector>

#include "engine/base/communicator.hpp"
#include "engine/board/sector.hpp"
#include "engine/board/tile_pool.hpp"
#include "engine/model/model.hpp"
#include "life_hpc/board.hpp"

namespace life_hpc::detail {

struct Quadtree;

struct PlacedTile {
    TilePos pos;
    const Tile* tile;
};

/// Any number of threads may read a tile map. Its non-const methods are for one thread at a time.
class TileMap {
public:
    using Sectors = std::unordered_map<SectorKey, Sector>;

    explicit TileMap(const Topology& topology, Communicator& ranks = Communicator::alone())
        : topology_(topology), ranks_(ranks) {}
    /// Of its tiles, as tiles_of() gives them.
    TileMap(const TileMap& other);
    TileMap& operator=(const TileMap&) = delete;
    /// In the form in which it is held.
    std::unique_ptr<TileMap> clone() const;
    /// Whether a copy would leave plenty of memory.
    bool can_be_copied() const;
    bool operator==(const TileMap& other) const;

    const Topology& topology() const { return topology_; }
    /// The processes that share the board, for code that swaps halos or gathers results.
    Communicator& ranks() const { return ranks_; }
    std::int64_t width() const { return topology_.size().width; }
    std::int64_t height() const { return topology_.size().height; }
    Rect area() const { return topology_.area(); }

    int states() const { return states_; }
    /// Both throw InputError if a cell has a higher state.
    void check_fits(int states) const;
    void set_states(int states);
    int planes() const { return 1 + static_cast<int>(ages_.size()); }
    TileMap& plane(int index) { return index == 0 ? *this : *ages_[index - 1]; }
    const TileMap& plane(int index) const { return index == 0 ? *this : *ages_[index - 1]; }
    /// Which of its owner's planes this is.
    int plane_index() const { return plane_index_; }

    /// Says that the cells have changed somewhere else. `update` is called when they are next read through
    /// the Board.
    void outdate(std::function<void()> update);
    TileMap& current();

    /// Null unless the cells of this open plane are held as a quadtree. There are then no tiles until asked
    /// for.
    const Quadtree* tree() const { return tree_.get(); }
    void hold(std::shared_ptr<const Quadtree> tree);
    /// These expand any tree, or throw TooLargeError. The second then drops it, so that the tiles may change.
    const TileMap& as_tiles();
    TileMap& as_own_tiles();
    void clear() { hold(nullptr); }

    /// Null where there is no life.
    const Sector* find_sector(SectorKey key) const {
        const auto found = sectors_.find(key);
        return found == sectors_.end() ? nullptr : &found->second;
    }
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
    /// Likewise for a tile with its corner anywhere, as far as it is on the board.
    void paste(Point corner, const Tile& tile);

    /// Likewise for all planes of a map.
    void paste(Point corner, const TileMap& other);

    /// Calls visit(TilePos, const Tile&) for each tile, in no fixed order.
    template <class Visit>
    void for_each_tile(Visit&& visit) const {
        for (const auto& [key, sector] : sectors_) sector.for_each_tile(key, visit);
    }
    /// Those that meet the cells.
    std::vector<PlacedTile> tiles_in_reading_order(const Rect& cells = {0, 0, max_side, max_side}) const;
    std::size_t tile_count() const;
    /// Of all planes.
    double tile_bytes() const;

    // For code that fills or steps a tile map in parallel: make the sectors first, on one thread.
    Sectors& sectors() { return sectors_; }
    const Sectors& sectors() const { return sectors_; }
    TilePool& pool() { return memory_->pool; }

    // The rest is done to all planes.
    /// As a TilePool's.
    bool runs_short(std::size_t most_tiles);
    bool is_mostly_free();
    /// Makes the slots of all tiles that the cells lie in. They must be pruned afterwards.
    void make_slots(const Rect& cells);
    void prune(SectorKey key);
    void prune();

    /// With a tile map of the same shape and states, in constant time.
    void swap_cells(TileMap& other);
    /// Moves the tiles together, and returns the rest of their memory to the system.
    void shrink();

private:
    struct Memory {
        TilePool pool;
        TileStock stock{pool, 4};
    };

    Topology topology_;
    Communicator& ranks_;
    std::unique_ptr<Memory> memory_ = std::make_unique<Memory>();
    Sectors sectors_;
    int states_ = 2;
    int plane_index_ = 0;
    std::vector<std::unique_ptr<TileMap>> ages_;
    std::shared_ptr<const Quadtree> tree_;

    std::atomic<bool> outdated_{false};
    std::mutex updating_;
    std::function<void()> update_;
};

struct BoardAccess {
    static TileMap& map(const Board& board) { return *board.map_; }
    static Board wrap(std::unique_ptr<TileMap> map) { return Board(std::move(map)); }
};
inline TileMap& tiles_of(Board& board) { return BoardAccess::map(board).current().as_own_tiles(); }
inline const TileMap& tiles_of(const Board& board) { return BoardAccess::map(board).current().as_tiles(); }
inline const Quadtree* tree_of(const Board& board) { return BoardAccess::map(board).current().tree(); }
inline const Topology& topology_of(const Board& board) { return BoardAccess::map(board).topology(); }
inline Communicator& ranks_of(const Board& board) { return BoardAccess::map(board).ranks(); }
inline Board empty_board(const Topology& topology, Communicator& ranks = Communicator::alone()) {
    return BoardAccess::wrap(std::make_unique<TileMap>(topology, ranks));
}
/// Throws InputError for a cell in a state that the rule lacks.
inline void check_has_states(const Board& board, const Rule& rule) {
    BoardAccess::map(board).current().check_fits(rule.states());
}
inline Model model_of(const Board& board, const Rule& rule) { return {rule, topology_of(board)}; }

}  // namespace life_hpc::detail
