#include "engine/backends/tiles/plan/live_places.hpp"

#include "engine/board/measure.hpp"

namespace life_hpc::detail {
namespace {

SectorChange all_of(SectorKey key, const Rect& cells) {
    return {key, cells, static_cast<int>(divide_up(cells.width, tile_side) * cells.height)};
}

}  // namespace

std::vector<SectorChange> live_places(const TileMap& map, const Rule& rule, const Rect& band) {
    std::vector<SectorChange> places;
    if (fills_empty_space(rule)) {
        for_each_sector_in(band,
                           [&](SectorKey key, const Rect& cells) { places.push_back(all_of(key, cells)); });
        return places;
    }
    for (const auto& [key, sector] : map.sectors()) {
        const Rect cells = intersect(cells_of(key), band);
        std::uint64_t tiles = 0;
        sector.for_each_tile(key, [&](TilePos, const Tile&) { ++tiles; });
        // A crowded sector is not worth a closer look.
        if (2 * tiles > tiles_in(cells)) {
            places.push_back(all_of(key, cells));
            continue;
        }
        SectorChange& place = places.emplace_back(SectorChange{key, {}, 0});
        sector.for_each_tile(key, [&](TilePos pos, const Tile& tile) {
            const Rect box = live_box_of(pos, tile);
            place.cells = enclose(place.cells, box);
            place.rows += static_cast<int>(box.height);
        });
    }
    std::sort(places.begin(), places.end(), [](const auto& a, const auto& b) { return a.key < b.key; });
    return places;
}

}  // namespace life_hpc::detail
