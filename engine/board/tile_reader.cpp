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

/// Consecutive coordinates that stand for consecutive cells of the board, or all for none.
struct Stretch {
    bool on_board;
    std::int64_t first;  ///< the cell that the first stands for
    std::int64_t length;
};

/// The longest that begins here, along one side of a board.
constexpr Stretch stretch_from(std::int64_t at, std::int64_t side, bool joined) {
    if (joined) at = wrap(at, side);
    if (at < 0) return {false, 0, -at};
    return at < side ? Stretch{true, at, side - at} : Stretch{false, 0, 2 * max_side};
}

}  // namespace

void TileReader::read_images(const TileMap& map, const Rect& wanted, Word* rows) {
    std::fill_n(rows, wanted.height, 0);
    map.topology().for_each_image(wanted, [&](const Rect& cells, const Isometry& copy) {
        const Rect image = copy(cells);
        if (!copy.negates_x && !copy.negates_y && image.width == wanted.width)
            return read(map, cells.x, cells.y, static_cast<int>(cells.width), cells.height,
                        rows + (image.y - wanted.y));
        for (std::int64_t y = image.y; y < image.y + image.height; y += tile_side) {
            const Rect part = intersect(image, {image.x, y, tile_side, tile_side});
            const Rect source = copy.undo(part);
            Tile tile{};
            read(map, source.x, source.y, static_cast<int>(source.width), source.height, tile.rows.data());
            if (copy.swaps) tile.transpose();
            if (copy.negates_y) std::reverse(tile.rows.begin(), tile.rows.begin() + part.height);
            for (int row = 0; copy.negates_x && row < part.height; ++row)
                tile.rows[row] =
                    __builtin_bswap64(with_bytes_mirrored(tile.rows[row])) >> (tile_side - part.width);
            Word* __restrict const into = rows + (y - wanted.y);
            const Word columns = low_bits(part.width);
            for (int row = 0; row < part.height; ++row)
                into[row] |= (tile.rows[row] & columns) << (part.x - wanted.x);
        }
    });
}

void TileReader::read(const TileMap& map, std::int64_t x, std::int64_t y, int columns, std::int64_t count,
                      Word* rows) {
    const Gluing& gluing = map.topology().gluing();
    if ((gluing.sides == Edges::twisted && (x < 0 || x + columns > map.width())) ||
        (gluing.ends == Edges::twisted && (y < 0 || y + count > map.height())))
        return read_images(map, {x, y, columns, count}, rows);
    // No segment needs a mask: each runs to the end of its word, or to the board's edge, past which bits are
    // 0.
    Segment segments[tile_side];  // as many as that on a torus one cell wide
    int segment_count = 0;
    for (std::int64_t bit = 0; bit < columns;) {
        const auto [on_board, source, length] = stretch_from(x + bit, map.width(), gluing.joins_sides());
        if (on_board)
            segments[segment_count++] = {static_cast<int>(source / tile_side),
                                         static_cast<int>(source % tile_side), static_cast<int>(bit)};
        bit += on_board ? std::min(tile_side - source % tile_side, length) : length;
    }

    for (std::int64_t run = 0; count > 0; y += run, rows += run, count -= run) {
        const Stretch stretch = stretch_from(y, map.height(), gluing.joins_ends());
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
