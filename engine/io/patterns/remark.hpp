// The one line of comment by which a format that holds only cells tells the rest:
//
//     Generation 4 of B3/S23 at -1,0      a pattern on the open plane
//     Rule: B36/S23:P100,80               a board
#pragma once

#include "engine/io/patterns/builder.hpp"
#include "engine/model/model.hpp"

namespace life_hpc::detail {

/// Begins a PNG's text chunk, which goes on with "100x80 cells. " and a remark.
inline constexpr std::string_view png_note_key{"life-hpc\0", 9};
/// Between those, if it has them. The second goes on with the dead and the live cells' red, green and blue.
inline constexpr std::string_view png_grid_note = "grid;";
inline constexpr std::string_view png_colours_note = "colours";

/// For these cells of the tile map. A part of a finite board is a pattern. Unless it is `dated`, the
/// generation is told only where it belongs to what the cells mean: under B0 on an endless board.
std::string remark_on(const Model& model, const Rect& cells, std::uint64_t generation, bool dated = false);

bool is_remark(std::string_view text);
/// Tells the builder what a comment or title says, and returns whether it is such a line.
bool read_remark(std::string_view text, std::uint64_t line, PatternBuilder& builder);

}  // namespace life_hpc::detail
