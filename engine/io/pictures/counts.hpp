#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "life_hpc/board.hpp"

namespace life_hpc::detail {

/// The live cells under each pixel of a grid that is laid over part of a board. Counts add up: the image of a
/// board is the sum of the images of its parts.
struct CountImage {
    Rect cells;
    Size size;
    std::vector<std::uint64_t> counts;  ///< row by row

    std::uint64_t at(std::int64_t x, std::int64_t y) const { return counts[y * size.width + x]; }
};

/// The first of `cells` cells in a line that falls under this pixel of `pixels`.
constexpr std::int64_t first_cell_under(std::int64_t pixel, std::int64_t pixels, std::int64_t cells) {
    return pixel * (cells / pixels) + pixel * (cells % pixels) / pixels;
}

/// What shading and encoding take, and a count with it.
inline constexpr int encoded_pixel_bytes = 3;
inline constexpr int density_pixel_bytes = sizeof(std::uint64_t) + encoded_pixel_bytes;

/// Why the picture does not fit in the memory that `sharers` processes split; empty if it does.
std::string lack_of_memory(Size pixels, int pixel_bytes, int sharers = 1);

/// `cells` may reach beyond the board. With more pixels than cells, each pixel has the one cell under it.
/// Takes time for the pixels and the tiles in view, not for empty space. Zero threads means all.
CountImage count_cells(const Board& board, const Rect& cells, Size size, int threads = 0, int plane = 0);
/// The state under each pixel, of which there are no fewer than cells.
std::vector<std::uint8_t> states_under(const Board& board, const Rect& cells, Size size, int threads);

}  // namespace life_hpc::detail
