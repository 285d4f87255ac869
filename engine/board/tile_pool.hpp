#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <mutex>
#include <vector>

#include "engine/board/tile.hpp"

namespace life_hpc::detail {

/// The memory of one board's tiles: slabs that grow from a few tiles to a huge page. Thread-safe.
class TilePool {
public:
    static constexpr std::size_t tiles_per_huge_page = (2 << 20) / sizeof(Tile);

    /// Appends up to `wanted` tiles, at least one, with undefined contents.
    /// Throws ResourceError shortly before the memory runs out.
    void take(std::vector<Tile*>& into, std::size_t wanted);
    /// Takes back the last `count` tiles of `from`.
    void give_back(std::vector<Tile*>& from, std::size_t count);

    std::size_t bytes() const { return capacity_ * sizeof(Tile); }
    /// Between passes: whether the next one might run out of memory, if the board has room for so many tiles
    /// in each of its planes, which all grow alike.
    bool runs_short(std::size_t most_tiles, int planes);
    /// Whether shrink() would halve it. Like that, only while no other thread uses the pool.
    bool mostly_free() const { return free_.size() > capacity_ / 2 + 2 * tiles_per_huge_page; }
    /// Unmaps the pages that can be spared. `for_each_tile` must pass the pointer to each tile that has been
    /// taken, which may be moved.
    using Mover = std::function<void(Tile*&)>;
    void shrink(const std::function<void(const Mover&)>& for_each_tile);

private:
    struct Release {
        std::size_t mapped_bytes;  // 0 for a slab from the heap
        void operator()(Tile* slab) const;
    };

    void grow(std::size_t wanted);
    void check_memory();
    /// A pass that leaves less fails halfway. Twice as much is enough to save the board.
    std::uint64_t reserve() const { return (8 << 20) + bytes() / 64; }

    std::mutex mutex_;
    std::vector<std::unique_ptr<Tile, Release>> slabs_;
    std::vector<Tile*> free_;
    std::size_t capacity_ = 0;
    std::size_t capacity_at_last_pass_ = SIZE_MAX;
    std::size_t next_check_ = tiles_per_huge_page;
};

/// One thread's stock of tiles, so that it rarely takes the pool's lock. A thread that draws a whole huge
/// page at a time is also the first to touch it, which puts the page on that thread's NUMA node.
class TileStock {
public:
    explicit TileStock(TilePool& pool, std::size_t batch = 32) : pool_(&pool), batch_(batch) {}
    TileStock(const TileStock&) = delete;
    TileStock& operator=(const TileStock&) = delete;
    ~TileStock() { give_all_back(); }

    /// A tile with undefined contents.
    Tile* take() {
        if (tiles_.empty()) pool_->take(tiles_, batch_);
        Tile* tile = tiles_.back();
        tiles_.pop_back();
        return tile;
    }
    void give_back(Tile* tile) {
        tiles_.push_back(tile);
        if (tiles_.size() >= 4 * batch_) pool_->give_back(tiles_, 2 * batch_);
    }
    void give_all_back() { pool_->give_back(tiles_, tiles_.size()); }

private:
    TilePool* pool_;
    std::size_t batch_;
    std::vector<Tile*> tiles_;
};

}  // namespace life_hpc::detail
