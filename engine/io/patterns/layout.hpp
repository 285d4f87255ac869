// Which board a pattern gets, and where on it the pattern goes.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "engine/board/quadtree.hpp"
#include "engine/model/grid_suffix.hpp"
#include "life_hpc/patterns.hpp"

namespace life_hpc::detail {

/// Where a pattern's top left is, in its file's coordinates.
enum class Corner {
    at_zero,
    at_zero_or_before,  ///< if some cells have negative ones
    of_live_cells,
};

/// What a file says about where its cells go.
struct Layout {
    std::optional<Topology> grid{};
    std::optional<Size> header{};     ///< its columns and rows, such as RLE's x and y
    std::optional<Point> position{};  ///< of the file's 0,0, from the board's middle
    Corner corner = Corner::at_zero;
    bool is_centred_as_mcell = false;  ///< on its own grid: by the live cells, and rounding the other way
    bool size_comes_last = false;      ///< it has columns and rows, which are known once they are read
    bool is_board =
        false;  ///< they are a torus, unless it has a grid or position, or the user says otherwise
};

/// What is known only once all cells have been seen, in the file's coordinates.
struct Extent {
    Rect live{};
    Size drawn{};  ///< from 0,0, with any dead cells that the file spells out
};

/// Throws InputError.
Topology topology_for(const Layout& layout, const Placement& placement);

/// Where on the board the file's 0,0 goes; none if that depends on an extent which is not yet known.
std::optional<Point> origin_on(const Board& board, const Layout& layout, const Placement& placement,
                               const std::optional<Extent>& extent);

/// Why the cells in `live` are not all on the board when moved by `origin`; empty if they are.
std::string misfit(const Board& board, const Rect& live, Point origin);

/// Makes the open plane hold the tree: with the live cells' top left `at`, or else where it is.
void hold_at(Board& plane, Quadtree tree, const std::optional<Point>& at);

}  // namespace life_hpc::detail
