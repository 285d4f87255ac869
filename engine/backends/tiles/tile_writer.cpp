#include "engine/backends/tiles/tile_writer.hpp"

#include <bit>
#include <cstring>
#include <utility>

#include "engine/base/memory.hpp"
#include "engine/base/prefetch.hpp"
#include "engine/board/measure.hpp"

namespace life_hpc::detail {
namespace {

std::uint64_t digest_term(TilePos pos, int plane, const Word* rows) {
    Tile tile;
    std::memcpy(tile.rows.data(), rows, sizeof tile);
    return tile.empty() ? 0 : digest_of(pos, tile, plane);
}

std::uint64_t mix(std::uint64_t hash, std::uint64_t value) {
    hash = (hash ^ value) * 0x9e3779b97f4a7c15;
    return hash ^ hash >> 32;
}

}  // namespace

Rect TileWriter::write(TileMap& map, const Rect& unshared, TilePos pos, const Word* rows) {
    Tile clipped;
    if (pos.left() + tile_side > map.width() || pos.top() + tile_side > map.height()) {
        const Rect cells = intersect(cells_of(pos), map.area());
        clipped = empty_tile;
        for (std::int64_t y = 0; y < cells.height; ++y) clipped.rows[y] = rows[y] & low_bits(cells.width);
        rows = clipped.rows.data();
    }
    auto* sector = const_cast<Sector*>(reader_.find_sector(map, sector_of(pos)));
    const Place place{&map, sector, sector ? sector->slot(pos) : nullptr, pos};
    const Word* old = (place.slot && *place.slot ? *place.slot : &empty_tile)->rows.data();
    const kernels::Difference difference = context_.kernel.rows.compare(old, rows);
    if (difference.columns == 0) return {};

    const Rect changed = note(pos, map.plane_index(), old, rows, difference);
    if (place.slot && contains(unshared, cells_of(pos))) {
        replace(place, rows);
    } else {
        context_.kernel.rows.copy(rows, hold(place).rows.data());
    }
    return changed;
}

Rect TileWriter::note(TilePos pos, int plane, const Word* old, const Word* rows,
                      kernels::Difference difference) {
    if (context_.note_digest)
        findings_.digest_change += digest_term(pos, plane, rows) - digest_term(pos, plane, old);
    const Rect changed = box_of_bits(pos.left(), pos.top(), difference.columns, difference.rows);
    if (!context_.note_changes) return changed;

    findings_.signature +=
        mix(mix(mix(std::bit_cast<std::uint64_t>(pos), difference.columns), difference.rows),
            rows[changed.y - pos.top()]);
    std::vector<SectorChange>& changes = findings_.changes;
    if (changes.empty() || changes.back().key != sector_of(pos)) changes.push_back({sector_of(pos), {}, 0});
    changes.back().cells = enclose(changes.back().cells, changed);
    changes.back().rows += std::popcount(difference.rows);
    return changed;
}

TileStock& TileWriter::stock_of(TileMap& map) {
    Stock& stock = stocks_[map.plane_index()];
    if (std::exchange(stock.map, &map) != &map) stock.tiles.emplace(map.pool());
    return *stock.tiles;
}

void TileWriter::replace(const Place& place, const Word* rows) {
    Tile*& slot = *place.slot;
    if (slot == nullptr) slot = stock_of(*place.map).take();
    if (context_.kernel.rows.copy(rows, slot->rows.data()) != 0) return;
    stock_of(*place.map).give_back(std::exchange(slot, nullptr));
    if (emptied_.empty() || emptied_.back().sector != place.sector) emptied_.push_back(place);
}

Tile& TileWriter::hold(const Place& place) {
    if (held_count_ == held_.size() * HeldTiles::capacity) {
        constexpr std::size_t groups_between_checks = (2 << 20) / sizeof(HeldTiles);
        if ((held_.size() + 1) % groups_between_checks == 0) require_headroom(8 << 20);
        held_.push_back(std::make_unique_for_overwrite<HeldTiles>());
    }
    if (place.slot == nullptr) without_slot_.push_back(held_count_);
    HeldTiles& group = *held_[held_count_ / HeldTiles::capacity];
    const std::size_t index = held_count_++ % HeldTiles::capacity;
    group.places[index] = place;
    return group.tiles[index];
}

std::pair<const TileWriter::Place&, const Tile&> TileWriter::held(std::size_t index) const {
    const HeldTiles& group = *held_[index / HeldTiles::capacity];
    return {group.places[index % HeldTiles::capacity], group.tiles[index % HeldTiles::capacity]};
}

void TileWriter::commit() {
    for (std::size_t i = 0; i < held_count_; ++i) {
        if (i + 2 * prefetch_lead < held_count_) prefetch(held(i + 2 * prefetch_lead).first.slot);
        if (i + prefetch_lead < held_count_) {
            if (Tile* const* slot = held(i + prefetch_lead).first.slot) prefetch(*slot);
        }
        const auto [place, tile] = held(i);
        if (place.slot) replace(place, tile.rows.data());
    }
    held_count_ = 0;
}

void TileWriter::add_new_tiles() {
    for (std::size_t i = 0; i < without_slot_.size(); ++i) {
        if (i + prefetch_lead < without_slot_.size()) {
            const auto [place, tile] = held(without_slot_[i + prefetch_lead]);
            prefetch(place.sector);
            prefetch(&tile);
        }
        const auto [place, tile] = held(without_slot_[i]);
        Sector& sector = place.sector ? *place.sector : place.map->sectors()[sector_of(place.pos)];
        replace({place.map, &sector, &sector.make_slot(place.pos), place.pos}, tile.rows.data());
    }
    without_slot_.clear();
    for (Stock& stock : stocks_) {
        stock.map = nullptr;
        stock.tiles.reset();
    }
}

void TileWriter::prune(std::vector<std::pair<TileMap*, SectorKey>>& empty_sectors) {
    for (std::size_t i = 0; i < emptied_.size(); ++i) {
        if (i + 2 * prefetch_lead < emptied_.size()) prefetch(emptied_[i + 2 * prefetch_lead].sector);
        if (i + prefetch_lead < emptied_.size()) emptied_[i + prefetch_lead].sector->prefetch_columns();
        if (!emptied_[i].sector->prune())
            empty_sectors.emplace_back(emptied_[i].map, sector_of(emptied_[i].pos));
    }
    emptied_.clear();
}

}  // namespace life_hpc::detail
