// The reader of each format. Each starts at the first line that is neither blank nor a comment.
#pragma once

#include <cstdint>
#include <string_view>

#include "engine/io/patterns/builder.hpp"
#include "engine/io/patterns/drawings/grid_heading.hpp"
#include "engine/io/text/text_input.hpp"

namespace life_hpc::detail {

/// Tells the formats apart, unless the stream is known to be RLE. `name` stands for it in messages.
Pattern read_stream(std::istream& stream, const std::string& name, const ReadRequest& request,
                    bool is_rle = false);

bool is_rle_header(std::string_view line);
/// Stricter, for a line among prose.
bool states_rle_size(std::string_view line);
/// Passes the header. Cells that follow on its line, as when a paste has lost its line breaks, are left.
void read_rle_header(TextInput& input, PatternBuilder& builder);
void read_rle_cells(TextInput& input, PatternBuilder& builder);

/// What is known of a grid before its first row.
struct GridStart {
    GridHeading heading{};
    std::uint64_t line = 0;       ///< where the heading begins
    bool is_plaintext = false;    ///< by a '!' comment
    std::int64_t empty_rows = 0;  ///< the empty lines since that comment
};
/// Returns the format's name.
std::string read_grid(TextInput& input, PatternBuilder& builder, const GridStart& start);
/// Whether the present line, which begins with '#', is a row of a drawing rather than a comment.
bool begins_drawing(TextInput& input, bool alive_is_chosen);
void read_points(TextInput& input, PatternBuilder& builder, const PointColumns& columns,
                 const GridHeading& heading);

bool is_dblife(std::string_view sample, bool has_comment);
void read_dblife(TextInput& input, PatternBuilder& builder);
/// Reads the numbers of a "#P x y" line.
Point read_block_corner(TextInput& input, std::string_view numbers, std::uint64_t line);
void read_life_105(TextInput& input, PatternBuilder& builder, Point first_corner);
void read_life_106(TextInput& input, PatternBuilder& builder);

/// True also for the kinds of apgcode that hold no cells, which read_apgcode() refuses.
bool is_apgcode(std::string_view text);
void read_apgcode(TextInput& input, PatternBuilder& builder);

inline constexpr std::string_view own_macrocell_header = "[M2] (life-hpc, level ";
/// `timeline` is what follows "#FRAMES", if anything. `root_level` is 0 unless the header names it.
void read_macrocell(TextInput& input, PatternBuilder& builder, std::string_view timeline,
                    std::int64_t root_level);

void read_mcell(TextInput& input, PatternBuilder& builder);

/// These start at the first byte.
void read_npy(ByteInput& input, PatternBuilder& builder);
void read_netpbm(ByteInput& input, PatternBuilder& builder);
void read_png(ByteInput& input, PatternBuilder& builder);

/// Notes a '#' line that stands among the cells. Fails if it is a rule, which comes too late there.
void take_late_comment(TextInput& input, PatternBuilder& builder);

}  // namespace life_hpc::detail
