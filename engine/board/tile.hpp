#pragma once

#include <algorithm>
#include <array>
#include <compare>
#include <cstdint>

#include "life_hpc/board.hpp"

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

constexpr std::int64_t divide_up(std::int64_t value, std::int64_t divisor) {
    return (value + divisor - 1) / divisor;
}

/// The tiles of a rectangle that begins at a tile's corner.
constexpr std::uint64_t tiles_in(const Rect& cells) {
    return divide_up(cells.width, tile_side) * divide_up(cells.height, tile_side);
}

/// The remainder that is never negative.
constexpr std::int64_t wrap(std::int64_t value, std::int64_t size) {
    value += value < 0 ? size : value >= size ? -size : 0;  // nearly always enough, and much cheaper
    return value >= 0 && value < size ? value : (value % size + size) % size;
}

/// The cells that two rectangles share; all zeros if there are none.
constexpr Rect intersect(const Rect& a, const Rect& b) {
    const std::int64_t x = std::max(a.x, b.x);
    const std::int64_t y = std::max(a.y, b.y);
    const std::int64_t width = std::min(a.x + a.width, b.x + b.width) - x;
    const std::int64_t height = std::min(a.y + a.height, b.y + b.height) - y;
    return width > 0 && height > 0 ? Rect{x, y, width, height} : Rect{};
}

/// The smallest rectangle around both; one without width adds nothing.
constexpr Rect enclose(const Rect& a, const Rect& b) {
    if (a.width == 0) return b;
    if (b.width == 0) return a;
    const std::int64_t x = std::min(a.x, b.x);
    const std::int64_t y = std::min(a.y, b.y);
    return {x, y, std::max(a.x + a.width, b.x + b.width) - x, std::max(a.y + a.height, b.y + b.height) - y};
}

}  // namespace life_hpc::detail
