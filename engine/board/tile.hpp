#pragma once

#include <array>
#include <bit>
#include <cstdint>

#include "engine/base/geometry.hpp"

namespace life_hpc::detail {

using Word = std::uint64_t;

inline constexpr int tile_side = 64;

/// 64 x 64 cells: cell (x, y) is bit x of rows[y].
struct alignas(64) Tile {
    std::array<Word, tile_side> rows;

    bool empty() const {
        Word any = 0;
        for (const Word row : rows) any |= row;
        return any == 0;
    }
    /// Swaps the two off-diagonal quarters of ever smaller squares.
    void transpose() {
        Word mask = ~Word{0} >> tile_side / 2;
        for (int half = tile_side / 2; half != 0; half /= 2, mask ^= mask << half) {
            for (int row = 0; row < tile_side; row = (row + half + 1) & ~half) {
                const Word differing = (rows[row] >> half ^ rows[row + half]) & mask;
                rows[row] ^= differing << half;
                rows[row + half] ^= differing;
            }
        }
    }
    bool operator==(const Tile&) const = default;
};

inline constexpr Tile empty_tile{};

/// A tile's column and row on the board. Sorts in reading order.
struct TilePos {
    std::int32_t x = 0;
    std::int32_t y = 0;

    static TilePos of_cell(std::int64_t cell_x, std::int64_t cell_y) {
        return {static_cast<std::int32_t>(cell_x / tile_side), static_cast<std::int32_t>(cell_y / tile_side)};
    }
    std::int64_t left() const { return std::int64_t{x} * tile_side; }
    std::int64_t top() const { return std::int64_t{y} * tile_side; }

    bool operator==(const TilePos&) const = default;
    bool operator<(const TilePos& other) const { return y != other.y ? y < other.y : x < other.x; }
};

/// A word with its lowest `count` bits set, for any count.
constexpr Word low_bits(std::int64_t count) {
    return count >= 64 ? ~Word{0} : count <= 0 ? 0 : (Word{1} << count) - 1;
}

constexpr Word with_bytes_mirrored(Word bits) {
    bits = (bits & 0x0f0f0f0f0f0f0f0f) << 4 | (bits >> 4 & 0x0f0f0f0f0f0f0f0f);
    bits = (bits & 0x3333333333333333) << 2 | (bits >> 2 & 0x3333333333333333);
    return (bits & 0x5555555555555555) << 1 | (bits >> 1 & 0x5555555555555555);
}

/// Calls visit(int) with the place of each set bit, from the lowest.
template <class Bits, class Visit>
void for_each_bit(Bits bits, Visit&& visit) {
    for (; bits != 0; bits &= bits - 1) visit(std::countr_zero(bits));
}

/// The box around some of the 64 columns and 64 rows from x, y on, a bit each. There must be one of each.
constexpr Rect box_of_bits(std::int64_t x, std::int64_t y, Word columns, Word rows) {
    const int left = std::countr_zero(columns);
    const int top = std::countr_zero(rows);
    return {x + left, y + top, 64 - std::countl_zero(columns) - left, 64 - std::countl_zero(rows) - top};
}

inline Rect cells_of(TilePos pos) { return {pos.left(), pos.top(), tile_side, tile_side}; }

/// Calls visit(TilePos) for the tiles that have any of the cells.
template <class Visit>
void for_each_tile_in(const Rect& cells, Visit&& visit) {
    const TilePos first = TilePos::of_cell(cells.x, cells.y);
    for (TilePos pos = first; pos.left() < cells.x + cells.width; ++pos.x) {
        for (pos.y = first.y; pos.top() < cells.y + cells.height; ++pos.y) visit(pos);
    }
}

/// The tiles of a rectangle that begins at a tile's corner.
constexpr std::uint64_t tiles_in(const Rect& cells) {
    return divide_up(cells.width, tile_side) * divide_up(cells.height, tile_side);
}

}  // namespace life_hpc::detail
