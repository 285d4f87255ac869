#pragma once

#include <cstdint>
#include <string_view>

#include "life_hpc/export.hpp"

namespace life_hpc {

enum class Boundary {
    torus,  ///< opposite edges are joined
    dead,   ///< cells beyond the edges are always dead
    open,   ///< the endless plane: dead edges, so far away that patterns do not reach them
};

/// Reads "torus", "toroidal", "dead", "bounded" or "open". Throws InputError.
LIFE_HPC_API Boundary parse_boundary(std::string_view name);
LIFE_HPC_API std::string_view to_string(Boundary boundary);

/// x is the column and y the row, from 0 at the top left. On the open plane they are signed, with 0,0 in the
/// middle, as in Golly.
struct Point {
    std::int64_t x = 0;
    std::int64_t y = 0;

    bool operator==(const Point&) const = default;
};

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
