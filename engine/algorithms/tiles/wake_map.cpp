#include "engine/algorithms/tiles/wake_map.hpp"

#include <algorithm>

namespace life_hpc::detail {

std::uint64_t count_awake(const std::vector<AwakeSector>& sectors) {
    std::uint64_t tiles = 0;
    for (const AwakeSector& sector : sectors) tiles += sector.tile_count();
    return tiles;
}

void WakeMap::clear() {
    if (index_.size() > 16 * (sectors_.size() + 1)) index_.resize(index_.size() / 2);
    std::fill(index_.begin(), index_.end(), 0);
    sectors_.clear();
}

void WakeMap::wake_around(const Topology& topology, const Rect& cells, int reach) {
    topology.across().for_each_part(
        cells.x - reach, cells.x + cells.width + reach, [&](std::int64_t x, std::int64_t width) {
            topology.down().for_each_part(cells.y - reach, cells.y + cells.height + reach,
                                          [&](std::int64_t y, std::int64_t height) {
                                              wake({x, y, width, height});
                                          });
        });
}

void WakeMap::wake(const Rect& cells) {
    const TilePos first = TilePos::of_cell(cells.x, cells.y);
    const TilePos last = TilePos::of_cell(cells.x + cells.width - 1, cells.y + cells.height - 1);
    for (int left = first.x / sector_side * sector_side; left <= last.x; left += sector_side) {
        for (int top = first.y / sector_side * sector_side; top <= last.y; top += sector_side) {
            sector(sector_of({left, top})).wake(cells);
        }
    }
}

AwakeSector& WakeMap::sector(SectorKey key) {
    const auto find = [this](SectorKey wanted) -> std::uint32_t& {
        for (std::size_t probe = (wanted ^ wanted >> 15) * 0x9e3779b97f4a7c15 >> 32;; ++probe) {
            std::uint32_t& entry = index_[probe & (index_.size() - 1)];
            if (entry == 0 || sectors_[entry - 1].key() == wanted) return entry;
        }
    };
    if (2 * sectors_.size() >= index_.size()) {
        index_.assign(2 * index_.size(), 0);
        for (std::uint32_t i = 0; i < sectors_.size(); ++i) find(sectors_[i].key()) = i + 1;
    }
    std::uint32_t& entry = find(key);
    if (entry == 0) {
        sectors_.emplace_back(key);
        entry = static_cast<std::uint32_t>(sectors_.size());
    }
    return sectors_[entry - 1];
}

void WakeMap::merge(const WakeMap& other) {
    for (const AwakeSector& source : other.sectors_) sector(source.key()).merge(source);
}

std::vector<AwakeSector> WakeMap::within(const Rect& zone) const {
    std::vector<std::pair<SectorKey, const AwakeSector*>> sorted;
    sorted.reserve(sectors_.size());
    for (const AwakeSector& awake : sectors_) sorted.emplace_back(awake.key(), &awake);
    std::sort(sorted.begin(), sorted.end());
    std::vector<AwakeSector> found;
    found.reserve(sectors_.size());
    for (const auto& [key, awake] : sorted) {
        if (!found.emplace_back(*awake).keep_rows(zone)) found.pop_back();
    }
    return found;
}

}  // namespace life_hpc::detail
