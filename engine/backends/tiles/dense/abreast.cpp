#include "engine/backends/tiles/dense/abreast.hpp"

namespace life_hpc::detail {
namespace {

/// Cuts a piece into so many rows of strips, which lie side by side. Nothing if they do not fit.
std::optional<Schedule> cut_abreast(const Piece& piece, int rows, int columns, int depth,
                                    const Blocking& blocking, bool with_flanks) {
    const auto& [map, cells, row_in_strip] = piece;
    if (divide_up(cells.width, tile_side) < columns || divide_up(cells.height, tile_side) < rows)
        return std::nullopt;
    const auto edge = [](std::int64_t length, int part, int parts) {
        return std::min(divide_up(divide_up(length, tile_side) * part, parts) * tile_side, length);
    };
    const bool are_rings = blocking.joins_ends && map->topology().wraps_down() && rows == 1 &&
                           cells.height == map->height() && cells.height % blocking.rows_per_fold == 0;
    const bool wraps =
        map->topology().wraps_across() && cells.width == map->width() && cells.width % tile_side == 0;

    Schedule schedule{.pieces = {}, .strips = {}, .depth = depth, .abreast = true};
    for (int row = 0; row < rows; ++row) {
        const std::int64_t y = edge(cells.height, row, rows);
        const std::int64_t height = edge(cells.height, row + 1, rows) - y;
        const std::int64_t folds = divide_up(height + (are_rings ? 0 : 2 * depth), blocking.rows_per_fold);
        if (folds > blocking.max_folds(depth)) return std::nullopt;
        for (int column = 0; column < columns; ++column) {
            const std::int64_t x = edge(cells.width, column, columns);
            const std::int64_t width = edge(cells.width, column + 1, columns) - x;
            schedule.strips.push_back({schedule.pieces.size(), 1, static_cast<int>(folds), are_rings});
            schedule.pieces.push_back({map, {cells.x + x, cells.y + y, width, height}});
        }
    }
    for (int left = 0; with_flanks && left < rows * columns; ++left) {
        const bool is_last = (left + 1) % columns == 0;
        const int right = left + 1 - (is_last ? columns : 0);
        // A flank is complete only after so many columns.
        const bool are_wide =
            std::min(schedule.pieces[left].cells.width, schedule.pieces[right].cells.width) > 2 * depth;
        if (!are_wide || (is_last && !wraps)) continue;
        schedule.strips[left].next = right;
        schedule.strips[right].gives_flank = true;
    }
    return schedule;
}

}  // namespace

std::optional<Schedule> make_abreast(const Piece& piece, int depth, int threads, const Blocking& blocking,
                                     bool with_flanks) {
    std::optional<Schedule> best;
    // Strips are best as tall as can be, unless the columns then divide badly.
    const auto least_rows = static_cast<int>(std::min<std::int64_t>(
        threads, divide_up(piece.cells.height, blocking.max_folds(depth) * blocking.rows_per_fold)));
    for (int rows = least_rows; rows <= std::min(threads, least_rows + tuning::most_extra_rows_of_strips);
         ++rows) {
        std::optional<Schedule> schedule =
            cut_abreast(piece, rows, threads / rows, depth, blocking, with_flanks);
        if (!schedule || !(schedule->strips[0].is_ring || schedule->strips[0].next)) continue;
        schedule->cost = cost_of(piece.cells.width, piece.cells.height, depth);
        schedule->threads = threads;
        if (!best || duration_of(*schedule, blocking) < duration_of(*best, blocking))
            best = std::move(schedule);
    }
    return best;
}

int depth_when_busy(const TileMap& map, int threads, const Blocking& blocking) {
    const bool has_rings = blocking.joins_ends && map.topology().wraps_down() && map.ranks().size() == 1 &&
                           map.height() % blocking.rows_per_fold == 0 &&
                           map.height() / blocking.rows_per_fold <= blocking.max_folds(deepest_depth);
    const bool has_flanks =
        map.width() % tile_side == 0 && map.width() / threads > 2 * deepest_depth + tile_side;
    return has_rings && has_flanks ? deepest_depth : deeper_depth;
}

}  // namespace life_hpc::detail
