#include "engine/board/band.hpp"
#include "engine/base/format.hpp"
#include "engine/base/memory.hpp"
#include "engine/board/expansion.hpp"

namespace life_hpc::detail {

Rect band_of(const TileMap& map, int rank) {
    const int processes = map.ranks().size();
    if (map.topology().endless() && processes > 1)
        refuse("`boundary={}` is not distributed: use torus or dead with a `size`, or life-hpc",
               to_string(map.topology().boundary()));
    const auto [width, height] = map.topology().size();
    const std::int64_t rows = divide_up(height, tile_side);
    const std::int64_t top = rows * rank / processes * tile_side;
    return {0, top, width, std::min(rows * (rank + 1) / processes * tile_side, height) - top};
}

Totals sum_over(Communicator& ranks, const Totals& band) {
    std::array values{band.population, band.digest};
    ranks.add_up(values);
    return {values[0], values[1]};
}

Rect whole_live_box(const TileMap& band) {
    // Each edge as a distance from the opposite side, so that the outermost is the largest.
    const Rect own = live_box_of(band);
    std::array<std::uint64_t, 4> edges{};
    if (own.width != 0) {
        edges = {std::uint64_t(max_side - own.x), std::uint64_t(max_side - own.y),
                 std::uint64_t(own.x + own.width), std::uint64_t(own.y + own.height)};
    }
    band.ranks().maximise(edges);
    if (edges[2] == 0) return {};
    const std::int64_t x = max_side - static_cast<std::int64_t>(edges[0]);
    const std::int64_t y = max_side - static_cast<std::int64_t>(edges[1]);
    return {x, y, static_cast<std::int64_t>(edges[2]) - x, static_cast<std::int64_t>(edges[3]) - y};
}

void gather_tiles(const TileMap& band, const Rect& cells,
                  const std::function<void(TilePos, const Tile&)>& take) {
    const auto produce = [&](const Communicator::Receiver& send) {
        std::vector<std::uint8_t> message;
        for (const auto& [pos, tile] : band.tiles_in_reading_order(cells)) {
            message.clear();
            append_to(message, pos);
            append_to(message, *tile);
            send(message);
        }
    };
    band.ranks().gather(Communicator::Order::by_rank, produce, [&](Communicator::Bytes message) {
        const auto pos = take_from<TilePos>(message);
        take(pos, take_from<Tile>(message));
    });
}

Board gather_view(const Board& band, const Rect& cells) {
    Board view(cells.width, cells.height);
    TileMap& map = tiles_of(view);
    map.set_states(band.states());
    for (int plane = 0; plane < map.planes(); ++plane) {
        if (const Quadtree* tree = tree_of(band)) {
            const Rect named = topology_of(band).to_user(cells);
            tree->for_each_tile(
                WideBox::of(named),
                [&](Point corner, const Tile& tile) {
                    map.plane(plane).paste({corner.x - named.x, corner.y - named.y}, tile);
                },
                plane);
        } else {
            gather_tiles(tiles_of(band).plane(plane), cells, [&](TilePos pos, const Tile& tile) {
                map.plane(plane).paste({pos.left() - cells.x, pos.top() - cells.y}, tile);
            });
        }
    }
    return view;
}

void require_memory_to_gather(const Board& band, const Rect& cells, const Message& what) {
    // No more than its share of all tiles with life.
    const double own =
        tree_of(band) ? tree_of(band)->count_squares() : static_cast<double>(tiles_of(band).tile_count());
    if (ranks_of(band).leads())
        require_memory(std::min<double>(tiles_in(cells), own * ranks_of(band).size()) * sizeof(Tile) *
                           kernels::planes_for(band.states()),
                       what);
}

Board inverse_of(Board band) {
    require_memory(static_cast<double>(tiles_in(own_band(tiles_of(band)))) * sizeof(Tile),
                   "the board's dead cells, which are what is held under this rule,");
    invert(tiles_of(band), own_band(tiles_of(band)));
    return band;
}

void invert(TileMap& band, const Rect& area) {
    for_each_tile_in(area, [&](TilePos pos) {
        const Rect cells = intersect(cells_of(pos), area);
        Tile tile = band.at(pos);
        for (std::int64_t y = cells.y; y < cells.y + cells.height; ++y)
            tile.rows[y - pos.top()] ^= low_bits(cells.width) << (cells.x - pos.left());
        band.put(pos, tile);
    });
}

}  // namespace life_hpc::detail
