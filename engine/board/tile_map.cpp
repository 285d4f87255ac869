#include "engine/board/tile_map.hpp"

#include <algorithm>
#include <utility>

#include "engine/base/format.hpp"
#include "engine/base/memory.hpp"
#include "engine/board/expansion.hpp"
#include "engine/board/states.hpp"

namespace life_hpc::detail {

TileMap::TileMap(const TileMap& other) : TileMap(other.topology_, other.ranks_) {
    plane_index_ = other.plane_index_;
    states_ = other.states_;
    for (const auto& plane : other.ages_) ages_.push_back(std::make_unique<TileMap>(*plane));
    for (const auto& [key, source] : other.sectors_) {
        Sector& sector = sectors_[key];
        source.for_each_tile(key, [&](TilePos pos, const Tile& tile) {
            *(sector.make_slot(pos) = memory_->stock.take()) = tile;
        });
    }
}

std::unique_ptr<TileMap> TileMap::clone() const {
    if (!tree_) return std::make_unique<TileMap>(*this);
    auto copy = std::make_unique<TileMap>(topology_, ranks_);
    copy->set_states(states_);
    copy->tree_ = tree_;
    return copy;
}

bool TileMap::can_be_copied() const {
    const std::uint64_t bytes =
        static_cast<std::uint64_t>(tile_bytes()) + sectors_.size() * Sector::least_bytes;
    return bytes < too_small_to_check || 3 * bytes < available_memory();
}

bool TileMap::operator==(const TileMap& other) const {
    if (planes() < other.planes()) return other == *this;
    bool same = area() == other.area() && topology_.boundary() == other.topology_.boundary();
    for (int i = 0; i < planes() && same; ++i) {
        same = plane(i).tile_count() == (i < other.planes() ? other.plane(i).tile_count() : 0);
        plane(i).for_each_tile(
            [&](TilePos pos, const Tile& tile) { same = same && other.plane(i).at(pos) == tile; });
    }
    return same;
}

void TileMap::check_fits(int states) const {
    if (states >= states_) return;
    const std::vector<Population> counts = count_states(*this);
    for (int state = states; state < states_; ++state) {
        if (counts[state] != 0) refuse_state(state, states);
    }
}

void TileMap::set_states(int states) {
    if (states < 2 || states > Rule::most_states)
        refuse("a board has from 2 to {} states, not {}", Rule::most_states, states);
    check_fits(states);
    states_ = states;
    ages_.resize(kernels::planes_for(states) - 1);
    for (int i = 1; i < planes(); ++i) {
        if (!ages_[i - 1]) ages_[i - 1] = std::make_unique<TileMap>(topology_, ranks_);
        ages_[i - 1]->plane_index_ = i;
    }
}

void TileMap::outdate(std::function<void()> update) {
    update_ = std::move(update);
    outdated_.store(true, std::memory_order_release);
}

TileMap& TileMap::current() {
    if (outdated_) {
        const std::lock_guard lock(updating_);
        if (outdated_) update_();
        outdated_ = false;
    }
    return *this;
}

void TileMap::hold(std::shared_ptr<const Quadtree> tree) {
    TileMap empty(topology_);
    empty.set_states(states_);
    swap_cells(empty);
    tree_ = std::move(tree);
}

const TileMap& TileMap::as_tiles() {
    if (!tree_) return *this;
    const std::lock_guard lock(updating_);
    if (!sectors_.empty()) return *this;
    TileMap expanded(topology_);
    expanded.set_states(states_);
    expand(*tree_, expanded);
    if (!expanded.sectors_.empty()) swap_cells(expanded);
    return *this;
}

TileMap& TileMap::as_own_tiles() {
    as_tiles();
    tree_.reset();
    return *this;
}

const Tile* TileMap::find(TilePos pos) const {
    const Sector* sector = find_sector(sector_of(pos));
    return sector ? sector->find(pos) : nullptr;
}

Tile& TileMap::ensure(TilePos pos) {
    Tile*& slot = sectors_[sector_of(pos)].make_slot(pos);
    if (slot == nullptr) *(slot = memory_->stock.take()) = empty_tile;
    return *slot;
}

void TileMap::put(TilePos pos, const Tile& tile) {
    if (!tile.empty()) {
        ensure(pos) = tile;
        return;
    }
    const auto found = sectors_.find(sector_of(pos));
    if (found == sectors_.end() || found->second.find(pos) == nullptr) return;
    memory_->stock.give_back(std::exchange(*found->second.slot(pos), nullptr));
    if (!found->second.prune()) sectors_.erase(found);
}

void TileMap::set_bits(std::int64_t x, std::int64_t y, Word bits) {
    const TilePos pos = TilePos::of_cell(x, y);
    const auto shift = x % tile_side;
    if (const Word here = bits << shift) ensure(pos).rows[y % tile_side] |= here;
    if (const Word spill = shift == 0 ? 0 : bits >> (tile_side - shift)) {
        ensure({pos.x + 1, pos.y}).rows[y % tile_side] |= spill;
    }
}

void TileMap::paste(Point corner, const Tile& tile) {
    const Rect part = intersect(area(), {corner.x, corner.y, tile_side, tile_side});
    for (std::int64_t y = part.y; y < part.y + part.height; ++y)
        set_bits(part.x, y, tile.rows[y - corner.y] >> (part.x - corner.x) & low_bits(part.width));
}

void TileMap::paste(Point corner, const TileMap& other) {
    set_states(std::max(states_, other.states_));
    for (int i = 0; i < other.planes(); ++i) {
        other.plane(i).for_each_tile([&](TilePos pos, const Tile& tile) {
            plane(i).paste({corner.x + pos.left(), corner.y + pos.top()}, tile);
        });
    }
}

std::vector<PlacedTile> TileMap::tiles_in_reading_order(const Rect& cells) const {
    std::vector<PlacedTile> tiles;
    if (contains(cells, area())) tiles.reserve(tile_count());
    for (const auto& [key, sector] : sectors_) {
        if (const Rect part = intersect(cells, cells_of(key)); part.width != 0)
            sector.for_each_tile(part, [&](TilePos pos, const Tile& tile) { tiles.push_back({pos, &tile}); });
    }
    std::sort(tiles.begin(), tiles.end(),
              [](const PlacedTile& a, const PlacedTile& b) { return a.pos < b.pos; });
    return tiles;
}

bool TileMap::runs_short(std::size_t most_tiles) {
    bool is_short = pool().runs_short(most_tiles, planes());
    for (const auto& plane : ages_) is_short |= plane->pool().runs_short(most_tiles, planes());
    return is_short;
}

bool TileMap::is_mostly_free() {
    return pool().mostly_free() || std::ranges::any_of(ages_, &TileMap::is_mostly_free);
}

void TileMap::make_slots(const Rect& cells) {
    for (const auto& plane : ages_) plane->make_slots(cells);
    for_each_sector_in(cells, [&](SectorKey key, const Rect& part) {
        Sector& sector = sectors_[key];
        for (TilePos pos = TilePos::of_cell(part.x, part.y); pos.left() < part.x + part.width; ++pos.x)
            sector.make_slot(pos);
    });
}

void TileMap::prune(SectorKey key) {
    for (const auto& plane : ages_) plane->prune(key);
    const auto found = sectors_.find(key);
    if (found != sectors_.end() && !found->second.prune()) sectors_.erase(found);
}

void TileMap::prune() {
    for (const auto& plane : ages_) plane->prune();
    for (auto entry = sectors_.begin(); entry != sectors_.end();)
        entry = entry->second.prune() ? std::next(entry) : sectors_.erase(entry);
}

void TileMap::swap_cells(TileMap& other) {
    memory_.swap(other.memory_);
    sectors_.swap(other.sectors_);
    for (int i = 1; i < planes(); ++i) plane(i).swap_cells(other.plane(i));
}

void TileMap::shrink() {
    for (const auto& plane : ages_) plane->shrink();
    memory_->stock.give_all_back();
    pool().shrink([this](const TilePool::Mover& move) {
        for (auto& entry : sectors_)
            entry.second.for_each_tile(entry.first,
                                       [&](TilePos pos, const Tile&) { move(*entry.second.slot(pos)); });
    });
    sectors_.rehash(0);
}

double TileMap::tile_bytes() const {
    double tiles = 0;
    for (int i = 0; i < planes(); ++i) tiles += static_cast<double>(plane(i).tile_count());
    return tiles * sizeof(Tile);
}

std::size_t TileMap::tile_count() const {
    std::size_t count = 0;
    for_each_tile([&](TilePos, const Tile&) { ++count; });
    return count;
}

}  // namespace life_hpc::detail
