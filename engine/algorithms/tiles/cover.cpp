#include "engine/algorithms/tiles/cover.hpp"

#include <algorithm>
#include <span>
#include <tuple>

namespace life_hpc::detail {
namespace {

/// The whole tiles, or sectors, that `cells` lie in.
Rect rounded_out(const Grid& grid, const Rect& cells, int side) {
    const std::int64_t x = cells.x / side * side;
    const std::int64_t y = cells.y / side * side;
    return intersect(grid.area(), {x, y, divide_up(cells.x + cells.width, side) * side - x,
                                   divide_up(cells.y + cells.height, side) * side - y});
}

/// Appends the awake cells of each column of tiles, in runs with more than two margins between them.
void append_runs(const Grid& grid, const AwakeSector& sector, int depth, std::vector<Rect>& runs) {
    const std::size_t first_run = runs.size();
    sector.for_each_tile([&](const Rect& cells) {
        if (runs.size() > first_run && runs.back().x / tile_side == cells.x / tile_side &&
            cells.y - (runs.back().y + runs.back().height) <= 2 * depth) {
            runs.back() = enclose(runs.back(), cells);
        } else {
            runs.push_back(cells);
        }
    });
    // Only equally wide rectangles can share a strip, so there are just two widths. The narrow one keeps away
    // from the board's sides, where each position would need a wall of its own.
    constexpr int narrow = tile_side / 2;
    for (Rect& run : std::span(runs).subspan(first_run)) {
        const std::int64_t left = run.x / tile_side * tile_side;
        const bool is_narrow =
            run.width <= narrow && left >= depth && left + tile_side + depth <= grid.width();
        run = intersect(grid.area(), {is_narrow ? std::min(run.x, left + tile_side - narrow) : left, run.y,
                                      is_narrow ? narrow : tile_side, run.height});
    }
}

/// Joins rectangles that continue each other downwards; with the members swapped, to the right.
template <auto across, auto breadth, auto along, auto length>
void join(std::vector<Rect>& rects) {
    std::sort(rects.begin(), rects.end(), [](const Rect& a, const Rect& b) {
        return std::tie(a.*across, a.*along) < std::tie(b.*across, b.*along);
    });
    std::vector<Rect> joined;
    for (const Rect& rect : rects) {
        Rect* last = joined.empty() ? nullptr : &joined.back();
        if (last && last->*across == rect.*across && last->*breadth == rect.*breadth &&
            last->*along + last->*length == rect.*along) {
            last->*length += rect.*length;
        } else {
            joined.push_back(rect);
        }
    }
    rects = std::move(joined);
}

}  // namespace

std::vector<Rect> cover(const Grid& grid, const std::vector<AwakeSector>& awake, int depth) {
    std::vector<Rect> runs;
    std::vector<Rect> boxes;
    for (const AwakeSector& sector : awake) {
        const std::size_t first_run = runs.size();
        append_runs(grid, sector, depth, runs);
        Rect box;
        double cost_of_runs = 0;
        for (std::size_t i = first_run; i < runs.size(); ++i) {
            box = enclose(box, runs[i]);
            cost_of_runs += cost_of(runs[i].width, runs[i].height, depth);
        }
        box = rounded_out(grid, box, tile_side);
        const bool fills_sector = box == rounded_out(grid, box, sector_cells);
        if (cost_of(box.width, box.height, depth) + (fills_sector ? 0 : tuning::cost_of_another_width) <=
            cost_of_runs) {
            runs.resize(first_run);
            boxes.push_back(box);
        }
    }
    join<&Rect::x, &Rect::width, &Rect::y, &Rect::height>(boxes);
    join<&Rect::y, &Rect::height, &Rect::x, &Rect::width>(boxes);
    runs.insert(runs.end(), boxes.begin(), boxes.end());
    return runs;
}

std::vector<Rect> cover_tile_by_tile(const Grid& grid, const std::vector<AwakeSector>& awake) {
    std::vector<Rect> tiles;
    for (const AwakeSector& sector : awake) {
        sector.for_each_tile(
            [&](const Rect& cells) { tiles.push_back(rounded_out(grid, cells, tile_side)); });
    }
    return tiles;
}

}  // namespace life_hpc::detail
