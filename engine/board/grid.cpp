#include "engine/board/grid.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

namespace life_hpc::detail {

bool Sector::empty() const {
    static constexpr Sector none;
    return std::memcmp(&tiles, &none.tiles, sizeof tiles) == 0;
}

Grid::Grid(const Grid& other) : Grid(other.topology_) {
    for (const auto& [key, source] : other.sectors_) {
        Sector& sector = sectors_[key];
        source.for_each_tile(key, [&](TilePos pos, const Tile& tile) {
            *(sector.tiles[Sector::index_of(pos)] = stock_.take()) = tile;
        });
    }
}

void Grid::outdate(std::function<void()> update) {
    update_ = std::move(update);
    outdated_.store(true, std::memory_order_release);
}

Grid& Grid::current() {
    if (outdated_) {
        const std::lock_guard lock(updating_);
        if (outdated_) update_();
        outdated_ = false;
    }
    return *this;
}

const Tile* Grid::find(TilePos pos) const {
    const auto found = sectors_.find(sector_of(pos));
    return found == sectors_.end() ? nullptr : found->second.tiles[Sector::index_of(pos)];
}

Tile& Grid::ensure(TilePos pos) {
    Tile*& slot = sectors_[sector_of(pos)].tiles[Sector::index_of(pos)];
    if (slot == nullptr) *(slot = stock_.take()) = empty_tile;
    return *slot;
}

void Grid::put(TilePos pos, const Tile& tile) {
    if (!tile.empty()) {
        ensure(pos) = tile;
        return;
    }
    const auto found = sectors_.find(sector_of(pos));
    if (found == sectors_.end()) return;
    if (Tile* old = std::exchange(found->second.tiles[Sector::index_of(pos)], nullptr)) stock_.give_back(old);
    if (found->second.empty()) sectors_.erase(found);
}

void Grid::set_bits(std::int64_t x, std::int64_t y, Word bits) {
    const TilePos pos = TilePos::of_cell(x, y);
    const auto shift = x % tile_side;
    if (const Word here = bits << shift) ensure(pos).rows[y % tile_side] |= here;
    if (const Word spill = shift == 0 ? 0 : bits >> (tile_side - shift)) {
        ensure({pos.x + 1, pos.y}).rows[y % tile_side] |= spill;
    }
}

std::vector<PlacedTile> Grid::tiles_in_reading_order() const {
    std::vector<PlacedTile> tiles;
    tiles.reserve(tile_count());
    for_each_tile([&](TilePos pos, const Tile& tile) { tiles.push_back({pos, &tile}); });
    std::sort(tiles.begin(), tiles.end(),
              [](const PlacedTile& a, const PlacedTile& b) { return a.pos < b.pos; });
    return tiles;
}

void Grid::add_all_sectors() {
    for (std::int64_t x = 0; x < width(); x += sector_cells) {
        for (std::int64_t y = 0; y < height(); y += sector_cells)
            sectors_.try_emplace(sector_of(TilePos::of_cell(x, y)));
    }
}

void Grid::drop_empty_sectors() {
    std::erase_if(sectors_, [](const auto& entry) { return entry.second.empty(); });
}

std::size_t Grid::tile_count() const {
    std::size_t count = 0;
    for_each_tile([&](TilePos, const Tile&) { ++count; });
    return count;
}

}  // namespace life_hpc::detail
