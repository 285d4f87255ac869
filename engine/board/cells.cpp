#include "engine/board/cells.hpp"

#include "engine/base/format.hpp"
#include "engine/base/threads.hpp"
#include "engine/base/tuning.hpp"
#include "engine/board/expansion.hpp"
#include "engine/board/packing.hpp"

namespace life_hpc::detail {
namespace {

/// Buffers are crossed in parts this wide and one tile tall: long enough rows for the prefetcher, and few
/// enough tiles for the cache. A part begins at a whole word of the buffer's row, and so reaches into one
/// more tile.
constexpr int words_a_part = 32;

/// Calls visit(part, its first tile, the offset of its first cell in the buffer).
template <class Visit>
void for_each_part(const Rect& cells, CellPacking packing, Visit&& visit) {
    for (std::int64_t top = cells.y / tile_side * tile_side; top < cells.y + cells.height; top += tile_side) {
        for (std::int64_t x = 0; x < cells.width; x += words_a_part * tile_side) {
            const Rect part = intersect(cells, {cells.x + x, top, words_a_part * tile_side, tile_side});
            if (part.width == 0) return;
            visit(part, TilePos::of_cell(part.x, part.y),
                  (part.y - cells.y) * bytes_for(cells.width, packing) + bytes_for(x, packing));
        }
    }
}

/// bits_at(offset in the buffer, count) gives up to 64 cells.
template <class BitsAt>
void write_plane(TileMap& map, const Rect& cells, CellPacking packing, const BitsAt& bits_at) {
    const std::int64_t shift = cells.x % tile_side;
    for_each_part(cells, packing, [&](const Rect& part, TilePos first, std::int64_t offset) {
        std::array<Tile, words_a_part + 1> tiles;
        const std::int64_t count = divide_up(shift + part.width, tile_side);
        const bool whole_tiles = shift == 0 && part.height == tile_side && part.width % tile_side == 0;
        for (int i = 0; i < count && !whole_tiles; ++i) tiles[i] = map.at({first.x + i, first.y});
        for (int y = 0; y < tile_side && whole_tiles; ++y, offset += bytes_for(cells.width, packing)) {
            for (int i = 0; i < count; ++i)
                tiles[i].rows[y] = bits_at(offset + i * bytes_for(tile_side, packing), tile_side);
        }
        for (std::int64_t y = part.y - first.top(); y < part.y + part.height - first.top() && !whole_tiles;
             ++y) {
            for (std::int64_t i = 0, x = 0; x < part.width; ++i, x += tile_side) {
                const std::int64_t width = std::min<std::int64_t>(part.width - x, tile_side);
                const Word bits = bits_at(offset + bytes_for(x, packing), width);
                tiles[i].rows[y] ^= (tiles[i].rows[y] ^ bits << shift) & low_bits(width) << shift;
                if (const Word spill = low_bits(shift + width - tile_side))
                    tiles[i + 1].rows[y] ^= (tiles[i + 1].rows[y] ^ bits >> (tile_side - shift)) & spill;
            }
            offset += bytes_for(cells.width, packing);
        }
        for (int i = 0; i < count; ++i) map.put({first.x + i, first.y}, tiles[i]);
    });
}

/// The tiles of a quadtree that have any of some cells, at the top left of a tile map.
struct Cutting {
    Point corner;
    Rect cells;
    TileMap map{Topology::choose({}, {})};

    Cutting(const Quadtree& tree, const Rect& located, int states) {
        const Rect wanted = moved(located, {tiles_plane.x, tiles_plane.y});
        corner = {wanted.x & -tile_side, wanted.y & -tile_side};
        cells = moved(wanted, {-corner.x, -corner.y});
        map.set_states(states);
        for (int plane = 0; plane < map.planes(); ++plane) {
            tree.for_each_tile(
                WideBox::of(wanted),
                [&](Point at, const Tile& tile) {
                    map.plane(plane).ensure(TilePos::of_cell(at.x - corner.x, at.y - corner.y)) = tile;
                },
                plane);
        }
    }
};

}  // namespace

void read_cells(const Quadtree& tree, int states, const Rect& cells, std::span<std::uint8_t> into,
                CellPacking packing) {
    const Cutting cutting(tree, cells, states);
    read_cells(cutting.map, cutting.cells, into, packing);
}

void write_cells(Quadtree& tree, int states, const Rect& cells, std::span<const std::uint8_t> from,
                 CellPacking packing) {
    Cutting cutting(tree, cells, states);
    const TileMap before = cutting.map;
    write_cells(cutting.map, cutting.cells, from, packing);
    std::vector<Tile> planes(before.planes());
    for_each_tile_in(cutting.cells, [&](TilePos pos) {
        bool has_changed = false;
        for (int i = 0; i < before.planes(); ++i)
            has_changed |= (planes[i] = cutting.map.plane(i).at(pos)) != before.plane(i).at(pos);
        if (has_changed) tree.put({cutting.corner.x + pos.left(), cutting.corner.y + pos.top()}, planes);
    });
}

Rect locate_buffer(const Topology& topology, const Quadtree* tree, const Rect& cells, std::size_t bytes,
                   CellPacking packing) {
    const bool far_out = tree && tree->level > Quadtree::tiles_level &&
                         WideBox::of(cells).within(named_plane) && std::min(cells.width, cells.height) >= 0 &&
                         std::max(cells.width, cells.height) <= max_side;
    const Rect located = far_out ? topology.to_map(cells) : topology.locate(cells);
    const auto needed = static_cast<std::uint64_t>(bytes_for(cells.width, packing) * cells.height);
    if (bytes != needed)
        refuse("{}x{} cells take {} bytes, but the buffer has {}", cells.width, cells.height, needed, bytes);
    return located;
}

void read_cells(const TileMap& map, const Rect& cells, std::span<std::uint8_t> into, CellPacking packing,
                int threads) {
    // Most of the time goes to the first touch of a new buffer's pages, which threads can share.
    const std::int64_t shares = std::min(
        {cells.width * cells.height / tuning::read_cells_a_thread, cells.height, std::int64_t{threads}});
    if (shares > 1) {
        return parallel_for(shares, threads, [&](std::int64_t share, int) {
            const std::int64_t top = cells.height * share / shares;
            read_cells(map, {cells.x, cells.y + top, cells.width, cells.height * (share + 1) / shares - top},
                       into.subspan(top * bytes_for(cells.width, packing)), packing);
        });
    }
    const std::int64_t shift = cells.x % tile_side;
    for_each_part(cells, packing, [&](const Rect& part, TilePos first, std::int64_t offset) {
        const auto read_plane = [&](int plane, const auto& take) {
            std::array<const Tile*, words_a_part + 1> tiles;
            for (int i = 0; i <= divide_up(part.width, tile_side); ++i)
                tiles[i] = &map.plane(plane).at({first.x + i, first.y});
            std::uint8_t* row = &into[offset];
            for (std::int64_t y = part.y - first.top(); y < part.y + part.height - first.top(); ++y) {
                for (std::int64_t i = 0, x = 0; x < part.width; ++i, x += tile_side) {
                    take(tiles[i]->rows[y] >> shift | tiles[i + 1]->rows[y] << (63 - shift) << 1,
                         row + bytes_for(x, packing), std::min<std::int64_t>(part.width - x, tile_side));
                }
                row += bytes_for(cells.width, packing);
            }
        };
        read_plane(0, [&](Word bits, std::uint8_t* bytes, std::int64_t count) {
            unpack_cells(bits, bytes, count, packing);
        });
        for (int plane = 1; plane < map.planes() && packing == CellPacking::bytes; ++plane)
            read_plane(plane, std::bind_front(add_plane, plane));
    });
}

void write_cells(TileMap& map, const Rect& cells, std::span<const std::uint8_t> from, CellPacking packing) {
    const bool has_states = map.states() > 2 && packing == CellPacking::bytes;
    if (has_states) check_states(from, map.states());
    write_plane(map, cells, packing, [&](std::int64_t offset, std::int64_t count) {
        return pack_cells(&from[offset], count, packing);
    });
    for (int plane = 1; plane < map.planes(); ++plane) {
        write_plane(map.plane(plane), cells, packing, [&](std::int64_t offset, std::int64_t count) {
            return has_states ? pack_plane(plane, &from[offset], count) : 0;
        });
    }
}

}  // namespace life_hpc::detail
