#include "board_files.hpp"

#include <algorithm>
#include <sstream>
#include <utility>

#include "apps/cli/spelling.hpp"
#include "biosphere_drawings.hpp"
#include "engine/base/format.hpp"
#include "life_hpc/patterns.hpp"

namespace classroom {
namespace {

using life_hpc::detail::has_any_of;
using life_hpc::detail::made_of;

struct Number {
    std::uint64_t value;
    std::size_t line;
};

/// Commas, brackets and quotes count as spaces, and # starts a comment.
std::vector<Number> numbers_in(const TextFile& file) {
    std::vector<Number> numbers;
    for (std::size_t line = 0; line < file.lines.size(); ++line) {
        std::string text = file.lines[line].substr(0, file.lines[line].find('#'));
        for (const char separator : {',', ';', '(', ')', '"'})
            std::replace(text.begin(), text.end(), separator, ' ');
        std::istringstream words(text);
        for (std::string word; words >> word;) {
            const auto value = read_whole(word);
            if (!value) file.reject(line, why_not_a_number(word));
            numbers.push_back({*value, line});
        }
    }
    return numbers;
}

/// A pair must share a line, or one forgotten number would silently shift all that follow it.
bool starts_pair(const std::vector<Number>& numbers, std::size_t i) {
    return i + 1 < numbers.size() && numbers[i].line == numbers[i + 1].line;
}

void add_cell(Cells& cells, std::uint64_t row, std::uint64_t column, const TextFile& file, std::size_t line) {
    if (std::cmp_greater_equal(row, cells.rows()) || std::cmp_greater_equal(column, cells.columns())) {
        file.reject(line, fmt::format("row {}, column {} is off the board, which has rows 0 to {} and "
                                      "columns 0 to {}",
                                      row, column, cells.rows() - 1, cells.columns() - 1));
    }
    cells.at(row, column) = 1;
}

void add_pairs(Cells& cells, const std::vector<Number>& numbers, std::size_t first, const TextFile& file) {
    for (std::size_t i = first; i < numbers.size(); i += 2) {
        if (!starts_pair(numbers, i)) {
            file.reject(numbers[i].line, fmt::format("half a pair: row {} has no column", numbers[i].value));
        }
        add_cell(cells, numbers[i].value, numbers[i + 1].value, file, numbers[i].line);
    }
}

/// Of a matrix or a drawing. A pair has two numbers, and neither has three digits.
bool is_row_of_cells(std::string text) {
    if (made_of(text, "*XxOo@.- ")) return true;
    if (!made_of(text, "01.e+,;\" \t")) return false;
    std::ranges::replace_if(
        text,
        [](char c) {
            return has_any_of({&c, 1}, ",;\"");
        },
        ' ');
    std::istringstream words(text);
    int count = 0;
    for (std::string word; words >> word; ++count) {
        if (word.size() > 2) return true;
        if (word.size() == 2) return false;
    }
    return count > 2;
}

bool has_pairs(const TextFile& file) {
    bool first = true;
    int rows = 0;
    for (const std::string& line : file.lines) {
        const std::string_view text = trimmed(line);
        if (text.empty() || text.starts_with('#')) continue;
        if (std::exchange(first, false) && text.find_first_of("(\"0123456789") != 0) return false;
        rows += is_row_of_cells(std::string(text)) ? 1 : 0;
    }
    return !first && rows < 2;
}

/// In the handout's drawings a blank is always an empty square, even in an indent or an empty line. The
/// library cannot take that for granted, so it gets dots.
std::string with_dots_for_blanks(const std::string& text) {
    const bool spaced = has_any_of(text, ".-") && std::ranges::adjacent_find(text, [](char left, char right) {
                                                      return left > ' ' && right > ' ';
                                                  }) == text.end();
    const auto live_symbols =
        std::ranges::count_if(std::string_view("*XxOo#@"), [&](char c) { return text.find(c) != text.npos; });
    if (spaced || !made_of(text, "*XxOo#@ .-\n") || (live_symbols > 1 && !has_any_of(text, " .-")))
        return text;
    std::string dotted;
    for (const char square : text)
        dotted += square == '\n' ? ".\n" : made_of({&square, 1}, " .-") ? "." : "*";
    return dotted;
}

Cells read_with_library(const TextFile& file, int size, std::optional<std::string> alive) {
    std::string text;
    for (const std::string& line : file.lines) text += line + '\n';
    if (!alive && has_any_of(text, "|") && has_any_of(text, "*"))
        alive = "*";  // in a frame, too, no blank is mere spacing
    std::istringstream stream(alive ? text : with_dots_for_blanks(text));
    const life_hpc::Pattern pattern = life_hpc::read_pattern(
        stream, file.name,
        {life_hpc::Size{size, size}, life_hpc::Boundary::dead, {}, life_hpc::Point{0, 0}, alive},
        [](const life_hpc::Message& warning) {
            fmt::print(stderr, "life-classroom: {}\n", life_hpc::cli::with_flags(warning));
        });
    if (pattern.rule != life_hpc::Rule())
        refuse("{} is for the rule {}, but critters follow B3/S23", file.name, pattern.rule.to_string());
    Cells cells(size, size);
    for (const auto [x, y] : pattern.board.live_cells()) cells.at(y, x) = 1;
    return cells;
}

}  // namespace

LifeInput read_life_input(const TextFile& file) {
    const std::vector<Number> numbers = numbers_in(file);
    if (numbers.empty()) file.reject(0, "the number of generations is missing");
    if (!starts_pair(numbers, 1)) {
        file.reject(numbers.size() == 1 ? numbers[0].line + 1 : numbers[1].line,
                    "expected the number of generations, then a line with the numbers of rows and columns");
    }
    const std::uint64_t rows = numbers[1].value, columns = numbers[2].value;
    if (std::min(rows, columns) < 1 || std::max(rows, columns) > max_side) {
        file.reject(numbers[1].line, fmt::format("rows and columns must be from 1 to {}, not {} and {}",
                                                 max_side, rows, columns));
    }
    LifeInput input{numbers[0].value, Cells(rows, columns)};
    add_pairs(input.cells, numbers, 3, file);
    return input;
}

Cells read_biosphere(const TextFile& file, int size, const std::optional<std::string>& alive) {
    if (file.lines.empty()) file.reject(0, "the file is empty");
    if (alive || !has_pairs(file)) return read_with_library(file, size, alive);
    Cells cells(size, size);
    add_pairs(cells, numbers_in(file), 0, file);
    return cells;
}

Cells numbered_biosphere(const std::string& number, int size) {
    return read_biosphere(TextFile("biosphere " + number, biosphere_drawings.at(std::stoi(number) - 1)),
                          size);
}

}  // namespace classroom
