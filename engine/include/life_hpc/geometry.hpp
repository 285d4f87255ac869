#pragma once

#include <cstdint>
#include <string_view>

#include "life_hpc/export.hpp"

namespace life_hpc {

/// What lies beyond a board's edges. docs/rules.md has each one's definition, and Golly's suffix for it.
enum class Boundary : std::int64_t {
    torus,            ///< opposite edges are joined
    dead,             ///< cells beyond the edges are always dead
    open,             ///< the endless plane: dead edges, so far away that patterns do not reach them
    klein_x,          ///< a torus, but x is reversed between the top and the bottom
    klein_y,          ///< or y between the sides
    klein_x_shifted,  ///< and moved by one cell, if the reversed edges have an even length
    klein_y_shifted,
    cross_surface,  ///< both are reversed
    sphere,         ///< of a square: the top joins the left, and the bottom the right
    tube_x,         ///< endless in x, with the top joined to the bottom
    tube_y,
    strip_x,  ///< endless in x, with a dead top and bottom
    strip_y,
};

/// Reads "torus", "toroidal", "dead", "bounded", "open", "klein-x", "sphere", "torus-x+5" and the like.
/// Throws InputError.
LIFE_HPC_API Boundary parse_boundary(std::string_view name);
LIFE_HPC_API std::string_view to_string(Boundary boundary);
/// The open plane, tubes and strips. Their endless axes are signed, with 0 in the middle.
LIFE_HPC_API bool is_endless(Boundary boundary);

/// x is the column and y the row, from 0 at the top left. On the open plane they are signed, with 0,0 in the
/// middle, as in Golly.
struct Point {
    std::int64_t x = 0;
    std::int64_t y = 0;

    bool operator==(const Point&) const = default;
};

/// A torus on which the bottom row's x - shift.x lies above column x, or the last column's y - shift.y to the
/// left of row y. Throws InputError unless one of those is 0.
LIFE_HPC_API Boundary shifted_torus(Point shift);

struct Size {
    std::int64_t width = 0;
    std::int64_t height = 0;

    bool operator==(const Size&) const = default;
};

/// A rectangle of cells, by its top left.
struct Rect {
    std::int64_t x = 0;
    std::int64_t y = 0;
    std::int64_t width = 0;
    std::int64_t height = 0;

    bool operator==(const Rect&) const = default;
};

}  // namespace life_hpc
