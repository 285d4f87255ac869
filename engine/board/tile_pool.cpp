#include "engine/board/tile_pool.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <cstdint>
#include <unordered_set>
#include <utility>

#include "engine/base/memory.hpp"
#include "life_hpc/error.hpp"

namespace life_hpc::detail {
namespace {

constexpr std::size_t huge_page = TilePool::tiles_per_huge_page * sizeof(Tile);

/// Maps twice the size and trims it, since only an aligned range can become a huge page.
Tile* map_huge_page() {
    void* mapped = mmap(nullptr, 2 * huge_page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (mapped == MAP_FAILED) return nullptr;
    const std::size_t lead = huge_page - reinterpret_cast<std::uintptr_t>(mapped) % huge_page;
    char* page = static_cast<char*>(mapped) + lead;
    munmap(mapped, lead);
    if (lead != huge_page) munmap(page + huge_page, huge_page - lead);
    madvise(page, huge_page, MADV_HUGEPAGE);
    return reinterpret_cast<Tile*>(page);
}

}  // namespace

void TilePool::Release::operator()(Tile* slab) const {
    if (mapped_bytes != 0) {
        munmap(slab, mapped_bytes);
    } else {
        delete[] slab;
    }
}

void TilePool::take(std::vector<Tile*>& into, std::size_t wanted) {
    const std::lock_guard lock(mutex_);
    if (free_.empty()) grow(wanted);
    const auto first = free_.end() - static_cast<std::ptrdiff_t>(std::min(wanted, free_.size()));
    into.insert(into.end(), first, free_.end());
    free_.erase(first, free_.end());
}

void TilePool::give_back(std::vector<Tile*>& from, std::size_t count) {
    const std::lock_guard lock(mutex_);
    const auto first = from.end() - static_cast<std::ptrdiff_t>(count);
    free_.insert(free_.end(), first, from.end());
    from.erase(first, from.end());
}

void TilePool::shrink(const std::function<void(const Mover&)>& for_each_tile) {
    const auto page_of = [](const Tile* tile) { return reinterpret_cast<std::uintptr_t>(tile) / huge_page; };
    std::unordered_set<std::uintptr_t> spared;
    auto kept_end = slabs_.end();
    while ((spared.size() + 1) * tiles_per_huge_page < free_.size() &&
           kept_end[-1].get_deleter().mapped_bytes != 0)
        spared.insert(page_of((--kept_end)->get()));

    std::erase_if(free_, [&](const Tile* tile) { return spared.contains(page_of(tile)); });
    for_each_tile([&](Tile*& tile) {
        if (!spared.contains(page_of(tile))) return;
        *free_.back() = *tile;
        tile = free_.back();
        free_.pop_back();
    });
    free_.shrink_to_fit();
    slabs_.erase(kept_end, slabs_.end());
    capacity_ -= spared.size() * tiles_per_huge_page;
    next_check_ = std::min(next_check_, capacity_ + tiles_per_huge_page);
}

void TilePool::grow(std::size_t wanted) {
    if (capacity_ >= next_check_) check_memory();
    std::size_t count = std::max(wanted, capacity_);
    if (count < tiles_per_huge_page / 4) {
        slabs_.emplace_back(new Tile[count], Release{0});
    } else {
        count = tiles_per_huge_page;
        Tile* page = map_huge_page();
        if (page == nullptr) throw OutOfMemoryError("out of memory: the system has no more for the board");
        slabs_.emplace_back(page, Release{huge_page});
    }
    capacity_ += count;
    // Handed out from the back, so in rising order of address, which the hardware prefetcher follows.
    for (std::size_t i = count; i-- > 0;) free_.push_back(slabs_.back().get() + i);
}

bool TilePool::runs_short(std::size_t most_tiles, int planes) {
    const std::size_t grown =
        capacity_ - std::min(capacity_, std::exchange(capacity_at_last_pass_, capacity_));
    const std::size_t expected =
        planes * std::min(3 * grown, most_tiles - std::min(most_tiles, capacity_ - free_.size()));
    if (expected == 0 || capacity_ + expected < next_check_) return false;
    return available_memory() <
           reserve() + huge_page + std::max<std::uint64_t>(reserve(), expected * sizeof(Tile) + huge_page);
}

void TilePool::check_memory() {
    const std::uint64_t headroom = require_headroom(reserve());
    // A lone tile can bring several times its size in bookkeeping, so look again well before the limit.
    next_check_ = capacity_ + headroom / sizeof(Tile) / 16;
}

}  // namespace life_hpc::detail
