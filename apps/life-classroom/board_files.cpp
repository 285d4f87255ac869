#include "board_files.hpp"

#include <algorithm>
#include <sstream>
#include <utility>

#include "engine/base/format.hpp"

namespace classroom {
namespace {

constexpr auto npos = std::string_view::npos;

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

void add_drawn_row(Cells& cells, int row, std::string_view squares, const TextFile& file, std::size_t line) {
    for (std::size_t column = 0; column < squares.size(); ++column) {
        const char square = squares[column];
        if (std::string_view("*XxOo").find(square) != npos) {
            add_cell(cells, row, column, file, line);
        } else if (square == '\t') {
            file.reject(line, "a tab in a drawing could be any number of squares: use spaces");
        } else if (square != ' ' && square != '.' && square != '-') {
            file.reject(line, in_quotes(squares.substr(column)) + " is neither critters (*) nor spaces");
        }
    }
}

/// With a frame, only what is between bars is a row. Without one, every line is, blank or not.
void add_drawing(Cells& cells, const TextFile& file) {
    const bool framed = std::any_of(file.lines.begin(), file.lines.end(),
                                    [](const std::string& text) { return trimmed(text).starts_with('|'); });
    int row = 0;
    for (std::size_t line = 0; line < file.lines.size(); ++line) {
        const std::string_view text = trimmed(file.lines[line]);
        if (!framed) {
            add_drawn_row(cells, row++, file.lines[line], file, line);
        } else if (text.size() >= 2 && text.starts_with('|') && text.ends_with('|')) {
            add_drawn_row(cells, row++, text.substr(1, text.size() - 2), file, line);
        } else if (!text.starts_with('#') && text.find_first_of("|*") != npos) {
            file.reject(line, "this row needs a bar (|) at each end");
        }
    }
}

bool starts_with_a_number(const TextFile& file) {
    for (const std::string& line : file.lines) {
        const std::string_view text = trimmed(line);
        if (!text.empty() && !text.starts_with('#')) return text.find_first_of("(\"0123456789") == 0;
    }
    return false;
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

Cells read_biosphere(const TextFile& file, int size) {
    if (file.lines.empty()) file.reject(0, "the file is empty");
    Cells cells(size, size);
    if (starts_with_a_number(file)) {
        add_pairs(cells, numbers_in(file), 0, file);
    } else {
        add_drawing(cells, file);
    }
    return cells;
}

}  // namespace classroom
