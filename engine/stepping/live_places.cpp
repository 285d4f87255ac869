#include "engine/stepping/live_places.hpp"

#include "engine/measure.hpp"

namespace life_hpc::detail {
namespace {

int count_tiles(const Chunk& chunk) {
    return static_cast<int>(chunk.tiles.size() - std::count(chunk.tiles.begin(), chunk.tiles.end(), nullptr));
}

bool crowded(const Grid& grid, int tiles) { return 2 * tiles > tiles_in_chunk(grid); }

}  // namespace

std::vector<Rect> live_places(const Grid& grid) {
    std::vector<Rect> places;
    for (const auto& [key, chunk] : grid.chunks()) {
        if (crowded(grid, count_tiles(chunk))) {
            const TilePos first = first_tile_of(key);
            places.push_back(intersect(grid.area(), {first.left(), first.top(), chunk_cells, chunk_cells}));
        } else {
            chunk.for_each_tile(
                key, [&](TilePos pos, const Tile& tile) { places.push_back(live_box_of(pos, tile)); });
        }
    }
    return places;
}

Activity expected_activity(const Grid& grid) {
    Activity activity;
    for (const auto& entry : grid.chunks()) {
        const int tiles = count_tiles(entry.second);
        (crowded(grid, tiles) ? activity.clustered : activity.scattered) += tiles;
    }
    activity.nearby = activity.stored = static_cast<double>(grid.chunks().size()) * tiles_in_chunk(grid);
    return activity;
}

double tiles_in_chunk(const Grid& grid) {
    // The average over the board, since the last chunks of each row and column may be partial.
    const auto along = [](std::int64_t side) {
        return static_cast<double>(divide_up(side, tile_side)) /
               static_cast<double>(divide_up(side, chunk_cells));
    };
    return along(grid.width()) * along(grid.height());
}

}  // namespace life_hpc::detail
