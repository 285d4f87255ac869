#include "engine/backends/tiles/halo.hpp"

#include <set>

#include "engine/backends/tiles/pass.hpp"
#include "engine/board/band.hpp"

namespace life_hpc::detail {
namespace {

/// The tile rows of `owner` that lie within `reach` of `band`.
std::vector<int> rows_near(const Rect& band, const Rect& owner, const Topology& topology, int reach) {
    if (band.height == 0) return {};
    std::set<int> rows;
    topology.for_each_part(grown(band, reach), [&](const Rect& part) {
        const Rect cells = intersect(part, owner);
        for_each_tile_in({0, cells.y, std::min<std::int64_t>(cells.width, 1), cells.height},
                         [&](TilePos pos) { rows.insert(pos.y); });
    });
    return {rows.begin(), rows.end()};
}

}  // namespace

Halo::Halo(const TileMap& map, const Model& model)
    : ranks_(map.ranks()), band_(own_band(map)), ghosts_(map.topology()) {
    // That of the deepest pass, and its look ahead.
    const int range = model.rule.range();
    const int reach = range * ((range == 1 ? deeper_depth : usual_depth_of(model)) + 1);
    for (int rank = 0; rank < ranks_.size(); ++rank) {
        if (rank == ranks_.rank()) continue;
        std::vector<int> rows = rows_near(band_of(map, rank), band_, map.topology(), reach);
        if (!rows.empty()) neighbours_.push_back({rank, std::move(rows)});
    }
}

std::vector<Rect> Halo::exchange(const TileMap& map, const ChangeMap* change_map) {
    send(map, change_map);
    return receive();
}

void Halo::send(const TileMap& map, const ChangeMap* change_map) {
    if (!change_map) {
        for (const PlacedTile& old : ghosts_.tiles_in_reading_order()) ghosts_.put(old.pos, empty_tile);
    }
    for (const Neighbour& neighbour : neighbours_) {
        std::vector<std::uint8_t> message;
        const auto add = [&](TilePos pos) {
            append_to(message, pos);
            append_to(message, map.at(pos));
        };
        for (const int row : neighbour.wanted_rows) {
            const Rect edge{0, TilePos{0, row}.top(), map.width(), tile_side};
            if (!change_map) {
                for (const auto& [key, sector] : map.sectors()) {
                    const Rect cells = intersect(cells_of(key), edge);
                    if (cells.width != 0)
                        sector.for_each_tile(cells, [&](TilePos pos, const Tile&) { add(pos); });
                }
                continue;
            }
            for (const SectorNotes* notes : change_map->changed()) {
                const Rect cells = intersect(notes->changed, edge);
                for (TilePos pos = TilePos::of_cell(cells.x, cells.y); pos.left() < cells.x + cells.width;
                     ++pos.x)
                    add(pos);
            }
        }
        ranks_.start_swap(neighbour.rank, std::move(message));
    }
}

std::vector<Rect> Halo::receive() {
    std::vector<Rect> changes;
    ranks_.finish_swaps([&](Communicator::Bytes message) {
        while (!message.empty()) {
            const auto pos = take_from<TilePos>(message);
            const auto tile = take_from<Tile>(message);
            Tile difference = ghosts_.at(pos);
            for (int y = 0; y < tile_side; ++y) difference.rows[y] ^= tile.rows[y];
            if (difference.empty()) continue;
            changes.push_back(live_box_of(pos, difference));
            ghosts_.put(pos, tile);
        }
    });
    return changes;
}

}  // namespace life_hpc::detail
