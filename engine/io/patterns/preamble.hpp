// The comments and the header at the top of a text. What some of them mean depends on the format, which only
// the cells below decide.
#pragma once

#include "engine/io/patterns/drawings/grid_heading.hpp"

namespace life_hpc::detail {

enum class Declared { nothing, plaintext, life, macrocell, mcell };

/// A line's number is 0 if there is no such line.
struct Preamble {
    struct Line {
        std::string text;
        std::uint64_t number;
    };

    Declared declared = Declared::nothing;
    bool is_106 = false;
    bool has_hash_comment = false;
    bool lists_cells = false;            ///< Xlife's "#A"
    std::string timeline{};              ///< after "#FRAMES"
    std::int64_t root_level = 0;         ///< in our own macrocells
    std::optional<Line> capital_rule{};  ///< "#R"
    std::optional<Line> block_corner{};  ///< "#P"
    std::optional<Line> rule_remark{};   ///< any other that seems to name a rule
    std::uint64_t normal_rule = 0;       ///< the line of a "#N" after "#R"
    std::uint64_t hash_row = 0;          ///< the line of a comment that looks like a row of plaintext
    std::uint64_t drawn_hash_row = 0;    ///< likewise of a drawing
    std::optional<PointColumns> commented_columns{};  ///< numpy.savetxt makes a header a comment
    std::int64_t empty_rows = 0;  ///< lines with no symbol since the last plaintext comment
    std::int64_t blank_rows = 0;  ///< lines of blanks since any other line
};

/// Passes the lines before the first cells, or before the heading of a grid.
Preamble read_preamble(TextInput& input, PatternBuilder& builder, bool alive_is_chosen);

/// Fails if the line begins a kind of file that we know but cannot read.
void refuse_if_foreign(TextInput& input, std::string_view line);

}  // namespace life_hpc::detail
