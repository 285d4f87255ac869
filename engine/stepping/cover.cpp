#include "engine/stepping/cover.hpp"

#include <algorithm>
#include <bit>
#include <tuple>

namespace life_hpc::detail {
namespace {

Rect cells_of(const Grid& grid, ChunkKey key, int x, int y, int columns, int rows) {
    const TilePos first = first_tile_of(key);
    return intersect(grid.area(), {first.left() + x * tile_side, first.top() + y * tile_side,
                                   columns * tile_side, rows * tile_side});
}

/// Appends each column's runs of awake tiles, cut to at most `longest`.
void append_runs(const Grid& grid, const AwakeChunk& chunk, int longest, std::vector<Rect>& rects) {
    for (int x = 0; x < chunk_side; ++x) {
        for (Word rows = chunk.columns[x]; rows != 0;) {
            const int y = std::countr_zero(rows);
            const int length = std::min(longest, std::countr_one(rows >> y));
            rects.push_back(cells_of(grid, chunk.key, x, y, 1, length));
            rows &= ~low_bits(y + length);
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
        append_runs(grid, chunk, chunk_side, runs);
        Rect box;
        double cost_of_runs = 0;
        for (std::size_t i = first_run; i < runs.size(); ++i) {
            box = enclose(box, runs[i]);
            cost_of_runs += cost_of(runs[i].width, runs[i].height, depth);
        }
        // Rectangles of each width need a sweep of their own, which a small box would leave mostly empty.
        constexpr double cost_of_another_width = 200'000;
        const bool fills_chunk = box == cells_of(grid, chunk.key, 0, 0, chunk_side, chunk_side);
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
    for (const AwakeChunk& chunk : awake) append_runs(grid, chunk, 1, tiles);
    return tiles;
}

}  // namespace life_hpc::detail
