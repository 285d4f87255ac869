// Cuts a grid of symbols or numbers into cells and rows, without knowing what they mean.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "engine/io/text/text_input.hpp"

namespace life_hpc::detail {

inline constexpr std::string_view opening_brackets = "[{(";
inline constexpr std::string_view closing_brackets = "]})";

struct GridSyntax {
    enum class Rows {
        lines,
        barred,       ///< lines between two '|', among the lines of a frame
        one_bracket,  ///< lines, or parts that end in ';', inside one pair of brackets
        brackets,     ///< each in its own pair, wherever the lines end
    };
    enum class Cells {
        characters,
        fields,
        characters_of_fields,  ///< each field is a row, as in a list of strings
    };

    Rows rows = Rows::lines;
    Cells cells = Cells::characters;
    char delimiter = ' ';        ///< between fields, which may then be empty; ' ' for any blanks
    std::string comments = "!";  ///< a line that begins with one of these
};

class GridSink {
public:
    virtual ~GridSink() = default;
    /// A blank, or an empty field, comes as no text.
    virtual void cell(std::string_view symbol) = 0;
    /// Gives each character to cell().
    virtual void characters(std::string_view text);
    /// Also after an empty line.
    virtual void end_row() = 0;
    /// Passes the line.
    virtual void comment(TextInput& input) { input.skip_line(); }
};

/// Reads to the end of the input.
void scan_grid(TextInput& input, const GridSyntax& syntax, GridSink& sink);

/// Where an array such as [[0, 1], ...] or ["..O", ...] begins, after a name or a JSON object's other keys.
std::optional<std::size_t> start_of_array(std::string_view text);
/// Whether the line begins with a cell such as #N/A, which is no comment.
bool is_spreadsheet_error(std::string_view line);
/// The first character of UTF-8 text that is not empty.
std::string_view first_character(std::string_view text);
/// The words of a line, without any separators, quotes and brackets.
std::vector<std::string_view> words_of(std::string_view line);
/// Of a number, with a decimal point or comma, or of true or false.
std::optional<double> value_of(std::string_view word);

}  // namespace life_hpc::detail
