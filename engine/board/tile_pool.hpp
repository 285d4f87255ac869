#pragma once

#include <cstddef>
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

private:
    struct Release {
        std::size_t mapped_bytes;  // 0 for a slab from the heap
        void operator()(Tile* slab) const;
    };

    void grow(std::size_t wanted);
    void check_memory();

    std::mutex mutex_;
    std::vector<std::unique_ptr<Tile, Release>> slabs_;
    std::vector<Tile*> free_;
    std::size_t capacity_ = 0;
    std::size_t next_check_ = tiles_per_huge_page;
};

/// One thread's stock of tiles, so that it rarely takes the pool's lock. A thread that draws a whole huge
/// page at a time is also the first to touch it, which puts the page on that thread's NUMA node.
class TileStock {
public:
    explicit TileStock(TilePool& pool, std::size_t batch = 32) : pool_(&pool), batch_(batch) {}
    TileStock(const TileStock&) = delete;
    TileStock& operator=(const TileStock&) = delete;
    ~TileStock() { pool_->give_back(tiles_, tiles_.size()); }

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

private:
    TilePool* pool_;
    std::size_t batch_;
    std::vector<Tile*> tiles_;
};

}  // namespace life_hpc::detail
