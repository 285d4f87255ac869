#include "engine/io/patterns/drawings/grid_scanner.hpp"
#include "engine/io/patterns/drawings/grid_heading.hpp"

#include <algorithm>
#include <array>
#include <utility>

namespace life_hpc::detail {
namespace {

bool is_one_of(char c, std::string_view set) { return std::ranges::find(set, c) != set.end(); }

bool is_at_comment(TextInput& input, const GridSyntax& syntax) {
    const std::string_view line = trim(input.peek_line());
    if (!has_any_of(line.substr(0, 1), syntax.comments) || is_spreadsheet_error(line)) return false;
    return line[0] == '!' || !is_digit(line.back()) ||
           !made_of(line, "01#%, \t");  // or it is a row drawn on 0
}

void scan_characters(TextInput& input, const GridSyntax& syntax, GridSink& sink) {
    while (!input.peek().empty()) {
        if (is_at_comment(input, syntax)) {
            sink.comment(input);
            continue;
        }
        for (std::string_view text; !(text = input.peek()).empty() && text[0] != '\n';) {
            text = text.substr(0, text.find('\n'));
            sink.characters(text);
            input.skip(text.size());
        }
        sink.end_row();
        input.skip_line();
    }
}

void scan_barred(TextInput& input, const GridSyntax& syntax, GridSink& sink) {
    for (bool ended = false; !input.peek().empty(); input.take_line()) {
        const std::string_view line = trim(input.peek_line());
        const bool is_row = line.size() >= 2 && line.starts_with('|') && line.ends_with('|');
        if (!is_row) {
            const bool is_drawn = symbols_in(line, 3).size() <= 2 && !made_of(line, "+-=_ ");
            if (!line.starts_with('#') && (is_drawn || has_any_of(line, "|*")))
                input.fail("this row needs a bar (|) at each end");
            // Where every cell has its own box, lines also run between the rows.
            ended |= !line.empty() && (syntax.delimiter == ' ' || !made_of(line, "+-=_ "));
            continue;
        }
        if (ended) input.fail("a second board begins here: give one at a time");
        const std::string_view inside = line.substr(1, line.size() - 2);
        if (syntax.cells == GridSyntax::Cells::characters) {
            sink.characters(inside);
        } else if (syntax.delimiter == ' ') {
            for (const std::string_view word : words_of(inside)) sink.cell(word);
        } else if (made_of(inside, "|-: ") && inside.find("--") != inside.npos) {
            continue;  // as in a Markdown table
        } else {
            for (const std::string_view field : split(inside, '|')) sink.cell(trim(field));
        }
        sink.end_row();
    }
}

class FieldScanner {
public:
    FieldScanner(TextInput& input, const GridSyntax& syntax, GridSink& sink)
        : input_(input), syntax_(syntax), sink_(sink), in_brackets_(syntax.rows != GridSyntax::Rows::lines) {}

    void scan() {
        while (!input_.peek().empty() && !closed_) {
            if (is_at_comment(input_, syntax_)) {
                sink_.comment(input_);
                continue;
            }
            if (trim(input_.peek_line(), " ").empty() && depth_ == 0) sink_.end_row();
            scan_line();
        }
        if (depth_ != 0) input_.fail_at(0, "a bracket is never closed, so the file may have been cut short");
        if (const auto another = start_of_array(input_.peek_sample())) {
            input_.skip(*another);
            input_.fail("a second board begins here: give one at a time");
        }
    }

private:
    void scan_line() {
        for (std::string_view text; !(text = input_.peek()).empty();) {
            const std::string_view part = text.substr(0, text.find('\n'));
            std::size_t done = 0;
            while (done < part.size() && !closed_) take(part[done++]);
            input_.skip(done);
            if (closed_) return;
            if (part.size() < text.size()) break;
        }
        if (quote_ != 0) input_.fail("a quotation mark is never closed");
        syntax_.rows == GridSyntax::Rows::brackets ? end_word() : end_row();
        input_.skip_line();
    }

    void take(char c) {
        if (is_digit(c)) return extend(c);  // most are
        if (quote_ != 0) {
            c == quote_ ? void(quote_ = 0) : extend(c);
        } else if (c == syntax_.delimiter || c == ' ' || c == '\t' || (in_brackets_ && c == ',')) {
            separate(c);
        } else if (c == '"' || c == '\'') {
            quote_ = c;
            has_field_ = true;
        } else if (c == ';') {
            end_row();
        } else if (in_brackets_ && is_one_of(c, opening_brackets)) {
            deepest_ = std::max(deepest_, ++depth_);
            if (depth_ > 2) input_.fail("the array has more than two dimensions: give one board of it");
        } else if (in_brackets_ && is_one_of(c, closing_brackets)) {
            end_row();
            closed_ = --depth_ <= 0 && (deepest_ == 2 || syntax_.rows == GridSyntax::Rows::one_bracket);
        } else if (c != '[' || syntax_.delimiter != ']') {
            extend(c);
        }
    }

    void extend(char c) {
        if (std::exchange(after_blank_, false)) field_ += ' ';
        field_ += c;
        has_field_ = true;
        if (field_.size() >= TextInput::longest_line)
            input_.fail("a field is too long: the limit is {} bytes", TextInput::longest_line - 1);
    }

    void separate(char c) {
        if (syntax_.delimiter == ' ') return end_word();
        after_blank_ = c != syntax_.delimiter && !field_.empty();
        if (c != syntax_.delimiter) return;
        end_field();
        has_field_ = c != ']';  // one follows a delimiter, even if it is empty
    }

    void end_word() {
        if (has_field_) end_field();
    }

    void end_field() {
        if (syntax_.cells == GridSyntax::Cells::fields) {
            sink_.cell(trim(field_));
            has_row_ = true;
        } else if (!field_.empty()) {
            sink_.characters(field_);
            sink_.end_row();
        }
        field_.clear();
        has_field_ = after_blank_ = false;
    }

    void end_row() {
        end_word();
        if (std::exchange(has_row_, false)) sink_.end_row();
    }

    TextInput& input_;
    const GridSyntax& syntax_;
    GridSink& sink_;
    bool in_brackets_;
    std::string field_;
    bool has_field_ = false;
    bool after_blank_ = false;
    bool has_row_ = false;
    char quote_ = 0;
    int depth_ = 0;
    int deepest_ = 0;
    bool closed_ = false;  // the outermost bracket, after which may come a dtype or more of a JSON object
};

}  // namespace

void GridSink::characters(std::string_view text) {
    while (!text.empty()) {
        const std::string_view symbol = first_character(text);
        cell(symbol == " " ? "" : symbol);
        text.remove_prefix(symbol.size());
    }
}

void scan_grid(TextInput& input, const GridSyntax& syntax, GridSink& sink) {
    if (syntax.rows == GridSyntax::Rows::barred) return scan_barred(input, syntax, sink);
    if (syntax.cells == GridSyntax::Cells::characters) return scan_characters(input, syntax, sink);
    FieldScanner(input, syntax, sink).scan();
}

std::optional<std::size_t> start_of_array(std::string_view text) {
    constexpr std::size_t farthest = 4096;
    text = text.substr(0, farthest);
    for (std::size_t at = 0; (at = text.find_first_of("[{", at)) != text.npos; ++at) {
        const std::string_view next = trim(text.substr(at + 1), " \t\n").substr(0, 1);
        const bool after_name = trim(text.substr(0, at), " \t\n").ends_with('=');
        if (has_any_of(next, text[at] == '[' ? "[(\"'" : "{") || (after_name && has_any_of(next, "01")))
            return at;
    }
    return std::nullopt;
}

bool is_spreadsheet_error(std::string_view line) {
    return std::ranges::any_of(std::array{"#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!"},
                               [&](const char* error) { return line.starts_with(error); });
}

std::string_view first_character(std::string_view text) {
    std::size_t length = 1;
    while ((text[0] & 0x80) != 0 && length < text.size() && continues_character(text[length])) ++length;
    return text.substr(0, length);
}

std::vector<std::string_view> words_of(std::string_view line) {
    constexpr std::string_view between = " \t,;|\"'[]{}()";
    std::vector<std::string_view> words;
    while (!(line = trim(line, between)).empty()) {
        words.push_back(line.substr(0, line.find_first_of(between)));
        line.remove_prefix(words.back().size());
    }
    return words;
}

std::optional<double> value_of(std::string_view word) {
    std::string text = lower_case(word.substr(word.starts_with('+') ? 1 : 0));
    if (text == "true" || text == "false") return text == "true" ? 1 : 0;
    std::ranges::replace(text, ',', '.');
    const std::optional<double> value = read_whole<double>(text);
    return value == 0.0 ? 0.0 : value;  // not -0
}

}  // namespace life_hpc::detail
