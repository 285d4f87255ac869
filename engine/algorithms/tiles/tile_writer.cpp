#include "engine/algorithms/tiles/tile_writer.hpp"

#include <bit>
#include <cstring>
#include <utility>

#include "engine/base/memory.hpp"
#include "engine/board/measure.hpp"

namespace life_hpc::detail {
namespace {

std::uint64_t digest_term(TilePos pos, const Word* rows) {
    Tile tile;
    std::memcpy(tile.rows.data(), rows, sizeof tile);
    return tile.empty() ? 0 : digest_of(pos, tile);
}

std::uint64_t mix(std::uint64_t hash, std::uint64_t value) {
    hash = (hash ^ value) * 0x9e3779b97f4a7c15;
    return hash ^ hash >> 32;
}

}  // namespace

Rect TileWriter::write(Grid& grid, const Rect& unshared, TilePos pos, const Word* rows) {
    Tile clipped;
    if (pos.left() + tile_side > grid.width() || pos.top() + tile_side > grid.height()) {
        const Rect cells = intersect(cells_of(pos), grid.area());
        clipped = empty_tile;
        for (std::int64_t y = 0; y < cells.height; ++y) clipped.rows[y] = rows[y] & low_bits(cells.width);
        rows = clipped.rows.data();
    }
    const Sector* sector = reader_.find_sector(grid, sector_of(pos));
    const Place place{&grid, sector ? sector->slot(pos) : nullptr, pos};
    const Word* old = (place.slot && *place.slot ? *place.slot : &empty_tile)->rows.data();
    const kernels::Difference difference = context_.kernel.rows.compare(old, rows);
    if (difference.columns == 0) return {};

    const Rect changed = note(pos, old, rows, difference);
    if (place.slot && contains(unshared, cells_of(pos))) {
        replace(place, rows);
    } else {
        context_.kernel.rows.copy(rows, hold(place).rows.data());
    }
    return changed;
}

Rect TileWriter::note(TilePos pos, const Word* old, const Word* rows, kernels::Difference difference) {
    if (context_.note_digest) findings_.digest_change += digest_term(pos, rows) - digest_term(pos, old);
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

void TileWriter::replace(const Place& place, const Word* rows) {
    const auto stock = [&]() -> TileStock& {
        if (std::exchange(stocked_grid_, place.grid) != place.grid) stock_.emplace(place.grid->pool());
        return *stock_;
    };
    Tile*& slot = *place.slot;
    if (slot == nullptr) slot = stock().take();
    if (context_.kernel.rows.copy(rows, slot->rows.data()) == 0)
        stock().give_back(std::exchange(slot, nullptr));
}

Tile& TileWriter::hold(const Place& place) {
    if (held_count_ == held_.size() * HeldTiles::capacity) {
        constexpr std::size_t groups_between_checks = (2 << 20) / sizeof(HeldTiles);
        if ((held_.size() + 1) % groups_between_checks == 0) require_headroom(16 << 20);
        held_.push_back(std::make_unique_for_overwrite<HeldTiles>());
    }
    if (place.slot == nullptr) without_slot_.push_back(held_count_);
    HeldTiles& group = *held_[held_count_ / HeldTiles::capacity];
    const std::size_t index = held_count_++ % HeldTiles::capacity;
    group.places[index] = place;
    return group.tiles[index];
}

void TileWriter::commit() {
    for (std::size_t i = 0; i < held_count_; ++i) {
        const HeldTiles& group = *held_[i / HeldTiles::capacity];
        const Place& place = group.places[i % HeldTiles::capacity];
        if (place.slot) replace(place, group.tiles[i % HeldTiles::capacity].rows.data());
    }
    held_count_ = 0;
    stock_.reset();
    stocked_grid_ = nullptr;
}

void TileWriter::add_new_tiles() {
    for (const std::size_t i : without_slot_) {
        const HeldTiles& group = *held_[i / HeldTiles::capacity];
        const Place& place = group.places[i % HeldTiles::capacity];
        place.grid->ensure(place.pos) = group.tiles[i % HeldTiles::capacity];
    }
    without_slot_.clear();
}

}  // namespace life_hpc::detail
