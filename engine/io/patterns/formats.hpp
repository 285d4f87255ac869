// The reader of each format. Each starts at the first line that is neither blank nor a comment.
#pragma once

#include <cstdint>
#include <string_view>

#include "engine/io/patterns/builder.hpp"
#include "engine/io/text/text_input.hpp"

namespace life_hpc::detail {

bool is_rle_header(std::string_view line);
/// Passes the header. Cells that follow on its line, as when a paste has lost its line breaks, are left.
void read_rle_header(TextInput& input, PatternBuilder& builder);
void read_rle_cells(TextInput& input, PatternBuilder& builder);

bool is_picture_row(std::string_view line);
/// The first row, whose indent has been passed, is row `first_row`.
void read_plaintext(TextInput& input, PatternBuilder& builder, std::int64_t first_row, std::int64_t indent);
/// Reads the numbers of a "#P x y" line.
Point read_block_corner(TextInput& input, std::string_view numbers, std::uint64_t line);
void read_life_105(TextInput& input, PatternBuilder& builder, Point first_corner, std::int64_t indent);
void read_life_106(TextInput& input, PatternBuilder& builder);

/// True also for the kinds of apgcode that hold no cells, which read_apgcode() refuses.
bool is_apgcode(std::string_view text);
void read_apgcode(TextInput& input, PatternBuilder& builder);

void read_macrocell(TextInput& input, PatternBuilder& builder);

/// Passes a '#' line that stands among the cells. Fails if it is a rule, which comes too late there.
void skip_late_comment(TextInput& input);

}  // namespace life_hpc::detail
