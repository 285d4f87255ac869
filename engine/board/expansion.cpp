#include "engine/board/expansion.hpp"

#include "engine/base/format.hpp"
#include "engine/base/memory.hpp"

namespace life_hpc::detail {

double bytes_as_tiles(const Quadtree& tree) {
    return tree.squares->planes *
           (tree.count_squares() * sizeof(Tile) + tree.count_squares(sector_level) * 2 * Sector::least_bytes);
}

void expand(const Quadtree& tree, TileMap& map) {
    if (!tree.live_box().within(WideBox::of(tiles_plane)))
        throw TooLargeError("too large for tiles: the pattern reaches over 2^30 cells from the middle");
    require_memory(bytes_as_tiles(tree), "too large for tiles: the pattern");
    expand_unchecked(tree, map);
}

void expand_unchecked(const Quadtree& tree, TileMap& map) {
    for (int plane = 0; plane < map.planes(); ++plane) {
        tree.for_each_tile(
            WideBox::of(tiles_plane),
            [&](Point corner, const Tile& tile) {
                map.plane(plane).ensure(
                    TilePos::of_cell(corner.x - tiles_plane.x, corner.y - tiles_plane.y)) = tile;
            },
            plane);
    }
}

Rect rect_of(const WideBox& box) {
    if (!has_rect(box))
        throw TooLargeError(
            "the live cells have no box: some lie over 3 * 2^61 from the middle, or 2^63 apart");
    const auto narrow = [](Wide value) { return static_cast<std::int64_t>(value); };
    return {narrow(box.left), narrow(box.top), narrow(box.right - box.left), narrow(box.bottom - box.top)};
}

std::uint64_t narrowed(Population population) {
    if (population > UINT64_MAX)
        throw TooLargeError(fmt::format("the population, {}, does not fit in 64 bits", population));
    return saturated(population);
}

std::uint64_t required(const std::optional<std::uint64_t>& digest) {
    if (!digest) throw TooLargeError("the board has too many tiles for a digest");
    return *digest;
}

}  // namespace life_hpc::detail
