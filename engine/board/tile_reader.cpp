#include "engine/board/tile_reader.hpp"

#include <algorithm>

namespace life_hpc::detail {
namespace {

/// Some of the wanted columns, which lie side by side in one tile.
struct Segment {
    int tile_x;
    int from_bit;
    int to_bit;
};

}  // namespace

void TileReader::read(const TileMap& map, std::int64_t x, std::int64_t y, int columns, std::int64_t count,
                      Word* rows) {
    const Axis across = map.topology().across();
    const Axis down = map.topology().down();
    // No segment needs a mask: each runs to the end of its word, or to the board's edge, past which bits are
    // 0.
    Segment segments[tile_side];  // as many as that on a torus one cell wide
    int segment_count = 0;
    for (std::int64_t bit = 0; bit < columns;) {
        const auto [on_board, source, length] = across.from(x + bit);
        if (on_board)
            segments[segment_count++] = {static_cast<int>(source / tile_side),
                                         static_cast<int>(source % tile_side), static_cast<int>(bit)};
        bit += on_board ? std::min(tile_side - source % tile_side, length) : length;
    }

    for (std::int64_t run = 0; count > 0; y += run, rows += run, count -= run) {
        const Stretch stretch = down.from(y);
        run = std::min(count, stretch.length);
        if (!stretch.on_board) {
            std::fill_n(rows, run, 0);
            continue;
        }
        const std::int64_t first = stretch.first % tile_side;
        const auto tile_y = static_cast<int>(stretch.first / tile_side);
        run = std::min(run, tile_side - first);
        const auto source = [&](int segment) {
            return &tile_at(map, {segments[segment].tile_x, tile_y}).rows[first];
        };
        if (segment_count == 2 && segments[0].to_bit == 0) {
            functions_.join(source(0), segments[0].from_bit, source(1), segments[1].to_bit, run, rows);
        } else if (segment_count == 1 && segments[0].to_bit == 0) {
            functions_.join(source(0), segments[0].from_bit, empty_tile.rows.data(), 0, run, rows);
        } else {
            std::fill_n(rows, run, 0);
            for (int s = 0; s < segment_count; ++s) {
                const Segment segment = segments[s];
                const Word* __restrict from = source(s);
                for (std::int64_t i = 0; i < run; ++i)
                    rows[i] |= from[i] >> segment.from_bit << segment.to_bit;
            }
        }
    }
}

}  // namespace life_hpc::detail
