#include "engine/algorithms/tiles/live_places.hpp"

#include "engine/board/measure.hpp"

namespace life_hpc::detail {
namespace {

int count_tiles(const Sector& sector) {
    return static_cast<int>(sector.tiles.size() -
                            std::count(sector.tiles.begin(), sector.tiles.end(), nullptr));
}

bool crowded(const Grid& grid, int tiles) { return 2 * tiles > tiles_in_sector(grid); }

}  // namespace

std::vector<Rect> live_places(const Grid& grid) {
    std::vector<Rect> places;
    for (const auto& [key, sector] : grid.sectors()) {
        if (crowded(grid, count_tiles(sector))) {
            const TilePos first = first_tile_of(key);
            places.push_back(intersect(grid.area(), {first.left(), first.top(), sector_cells, sector_cells}));
        } else {
            sector.for_each_tile(
                key, [&](TilePos pos, const Tile& tile) { places.push_back(live_box_of(pos, tile)); });
        }
    }
    return places;
}

Activity expected_activity(const Grid& grid) {
    Activity activity;
    for (const auto& entry : grid.sectors()) {
        const int tiles = count_tiles(entry.second);
        (crowded(grid, tiles) ? activity.clustered : activity.scattered) += tiles;
    }
    activity.nearby = activity.stored = static_cast<double>(grid.sectors().size()) * tiles_in_sector(grid);
    return activity;
}

double tiles_in_sector(const Grid& grid) {
    // The average over the board, since the last sectors of each row and column may be partial.
    const auto along = [](std::int64_t side) {
        return static_cast<double>(divide_up(side, tile_side)) /
               static_cast<double>(divide_up(side, sector_cells));
    };
    return along(grid.width()) * along(grid.height());
}

}  // namespace life_hpc::detail
