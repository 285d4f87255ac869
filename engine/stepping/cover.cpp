#include "engine/stepping/cover.hpp"

#include <algorithm>
#include <bit>
#include <tuple>

namespace life_hpc::detail {
namespace {

/// The whole tiles, or chunks, that `cells` lie in.
Rect rounded_out(const Grid& grid, const Rect& cells, int side) {
    const std::int64_t x = cells.x / side * side;
    const std::int64_t y = cells.y / side * side;
    return intersect(grid.area(), {x, y, divide_up(cells.x + cells.width, side) * side - x,
                                   divide_up(cells.y + cells.height, side) * side - y});
}

/// Appends each tile's awake rows. Those of successive tiles join if at most `gap` rows lie between them.
void append_runs(const Grid& grid, const AwakeChunk& chunk, int gap, std::vector<Rect>& rects) {
    const TilePos corner = first_tile_of(chunk.key);
    for (int x = 0; x < chunk_side; ++x) {
        const std::size_t first_run = rects.size();
        for (Word quarters = chunk.columns[x]; quarters != 0;) {
            const int first = std::countr_zero(quarters);
            const Word in_tile = quarters & low_bits(first / 4 * 4 + 4);
            quarters ^= in_tile;
            const int count = 64 - std::countl_zero(in_tile) - first;
            const Rect rows =
                intersect(grid.area(), {corner.left() + x * tile_side, corner.top() + first * quarter_rows,
                                        tile_side, count * quarter_rows});
            if (rects.size() > first_run && rows.y - (rects.back().y + rects.back().height) <= gap) {
                rects.back() = enclose(rects.back(), rows);
            } else {
                rects.push_back(rows);
            }
        }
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

std::vector<Rect> cover(const Grid& grid, const std::vector<AwakeChunk>& awake, int depth) {
    std::vector<Rect> runs;
    std::vector<Rect> boxes;
    for (const AwakeChunk& chunk : awake) {
        const std::size_t first_run = runs.size();
        append_runs(grid, chunk, 2 * depth, runs);
        Rect box;
        double cost_of_runs = 0;
        for (std::size_t i = first_run; i < runs.size(); ++i) {
            box = enclose(box, runs[i]);
            cost_of_runs += cost_of(runs[i].width, runs[i].height, depth);
        }
        box = rounded_out(grid, box, tile_side);
        // Rectangles of each width need a sweep of their own, which a small box would leave mostly empty.
        constexpr double cost_of_another_width = 200'000;
        const bool fills_chunk = box == rounded_out(grid, box, chunk_cells);
        if (cost_of(box.width, box.height, depth) + (fills_chunk ? 0 : cost_of_another_width) <=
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

std::vector<Rect> cover_tile_by_tile(const Grid& grid, const std::vector<AwakeChunk>& awake) {
    std::vector<Rect> tiles;
    for (const AwakeChunk& chunk : awake) append_runs(grid, chunk, -1, tiles);
    for (Rect& tile : tiles) tile = rounded_out(grid, tile, tile_side);
    return tiles;
}

}  // namespace life_hpc::detail
