#pragma once

#include <string>

#include "engine/board/grid.hpp"

namespace life_hpc::detail {

/// Fills the part of an empty grid where `extent` and `part` overlap with a soup whose cell (0, 0) lies at
/// the top left of `extent`. Throws InputError if that would not fit in memory.
void fill_soup(Grid& grid, const Rect& extent, const Rect& part, const Soup& soup, int threads);

/// Throws InputError about `what` unless a soup on these cells fits in memory.
void check_soup_fits(const Rect& cells, const std::string& what, double density, int sharers = 1);

/// An empty board for a width x height soup, and where on it the soup lies.
std::pair<Board, Rect> board_for_soup(std::int64_t width, std::int64_t height, Boundary boundary);

}  // namespace life_hpc::detail
