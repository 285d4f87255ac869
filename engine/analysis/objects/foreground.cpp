#include "engine/analysis/objects/foreground.hpp"

#include <map>

#include "engine/base/format.hpp"
#include "engine/base/memory.hpp"
#include "engine/board/band.hpp"
#include "engine/board/expansion.hpp"

namespace life_hpc::detail {
namespace {

/// Gives each coordinate of a tile its place in a row in which no gap is wider than a sector.
void close_ranks(std::map<std::int64_t, std::int32_t>& places) {
    Wide next = 0;
    Wide last = places.empty() ? 0 : places.begin()->first;
    for (auto& [coordinate, place] : places) {
        next += std::min<Wide>((coordinate - last) / tile_side, sector_side);
        last = coordinate;
        if (next >= max_side / tile_side)
            throw TooLargeError("the pattern's objects are too many for a census");
        place = static_cast<std::int32_t>(next);
    }
}

}  // namespace

Foreground::Foreground(const Board& board, const Rule& rule) {
    if (const Quadtree* tree = tree_of(board)) {
        own_.emplace(topology_of(board));
        draw_together(*tree);
        return;
    }
    boards_ = &tiles_of(board);
    const auto is_mostly_alive = [&] {
        return density_of(board.population(), topology_of(board).size()) > 0.5;
    };
    live_background_ = fills_empty_space(rule) && (rule.next_state(true, 8) || is_mostly_alive());
    if (live_background_) invert();
}

void Foreground::invert() {
    const Rect area = boards_->area();
    require_memory(static_cast<double>(tiles_in(area)) * sizeof(Tile), "a census of the dead cells");
    detail::invert(own_.emplace(*boards_), own_band(*boards_));
}

void Foreground::draw_together(const Quadtree& tree) {
    require_memory(2 * bytes_as_tiles(tree), "a census of this pattern");
    const WideBox all = Quadtree::box_of_level(tree.level);
    std::map<std::int64_t, std::int32_t> columns, rows;
    tree.for_each_tile(all, [&](Point corner, const Tile&) { columns[corner.x] = rows[corner.y] = 0; });
    close_ranks(columns);
    close_ranks(rows);
    tree.for_each_tile(all, [&](Point corner, const Tile& tile) {
        own_->put({columns[corner.x], rows[corner.y]}, tile);
    });
}

}  // namespace life_hpc::detail
