#include "engine/io/patterns/notes.hpp"

#include "engine/io/patterns/remark.hpp"

namespace life_hpc::detail {
namespace {

constexpr std::string_view name_label = "Name:";
constexpr std::string_view author_label = "Author:";
/// Before a comment of plaintext that would else be read as something more.
constexpr std::string_view comment_label = "Comment:";

/// Passes the mark and one space, since more of them may be part of a drawing.
bool take_mark(std::string_view& line, std::string_view mark) {
    if (!line.starts_with(mark)) return false;
    line.remove_prefix(mark.size() + (line.substr(mark.size()).starts_with(' ') ? 1 : 0));
    return true;
}

/// Not the start of a word, as in "#Note".
bool take_tag(std::string_view& line, std::string_view tag) {
    return line.starts_with(tag) && made_of(line.substr(tag.size(), 1), blanks) && take_mark(line, tag);
}

std::string_view without_end_blanks(std::string_view text) {
    return text.substr(0, text.find_last_not_of(blanks) + 1);
}

/// At least one. Golly would take the rest of a very long line for cells.
std::vector<std::string> short_lines(std::string_view text) {
    constexpr std::size_t longest = 4000;
    std::vector<std::string> lines;
    do {
        std::size_t end =
            std::min(text.substr(0, longest).find_first_of("\r\n"), std::min(text.size(), longest));
        for (int back = 0; back < 3 && end < text.size() && continues_character(text[end]); ++back) --end;
        lines.emplace_back(without_end_blanks(text.substr(0, end)));
        text.remove_prefix(end + (has_any_of(text.substr(end, 1), "\r\n") ? 1 : 0));
    } while (!text.empty());
    return lines;
}

/// With one such line in each string.
Notes in_short_lines(const Notes& notes) {
    Notes result;
    for (const auto field : {&Notes::name, &Notes::author}) {
        const std::vector<std::string> lines = short_lines(trim(notes.*field));
        result.*field = lines[0];
        result.comments.insert(result.comments.end(), lines.begin() + 1, lines.end());
    }
    for (const std::string& comment : notes.comments)
        std::ranges::move(short_lines(comment), std::back_inserter(result.comments));
    return result;
}

std::string line_if_any(std::string_view mark, const std::string& text) {
    return text.empty() ? "" : fmt::format("{} {}\n", mark, text);
}

}  // namespace

void NoteTaker::take_line(TextInput& input) {
    std::string line;
    input.skip_blanks();
    for (std::string_view part; !is_full() && !(part = input.peek_line()).empty(); input.skip(part.size())) {
        line += part;
        bytes_ += part.size();
    }
    input.skip_line();
    if (is_full() || line.empty() || line.starts_with("#CXRLE")) return;
    bytes_ += sizeof(std::string);
    add(without_end_blanks(line));
}

void NoteTaker::add(std::string_view line) {
    std::string* field = nullptr;
    if (take_tag(line, "#N")) {
        field = &notes.name;
    } else if (take_tag(line, "#O")) {
        field = &notes.author;
    } else if (!take_tag(line, "#C") && !take_tag(line, "#c") &&
               (take_tag(line, "#D") || take_mark(line, "#") || take_mark(line, "!"))) {
        if (notes.name.empty() && take_mark(line, name_label)) {
            field = &notes.name;
        } else if (notes.author.empty() && take_mark(line, author_label)) {
            field = &notes.author;
        } else {
            take_mark(line, comment_label);
        }
    }
    if (field && field->empty()) {
        *field = trim(line);
    } else if (!field || !line.empty()) {
        notes.comments.emplace_back(line);
    }
}

std::string tagged_lines(const Notes& notes) {
    const auto [name, author, comments] = in_short_lines(notes);
    std::string text = line_if_any("#N", name) + line_if_any("#O", author);
    for (const std::string& comment : comments) text += comment.empty() ? "#C\n" : line_if_any("#C", comment);
    return text;
}

std::string plaintext_lines(const Notes& notes) {
    const auto [name, author, comments] = in_short_lines(notes);
    std::string text = line_if_any(fmt::format("!{}", name_label), name) +
                       line_if_any(fmt::format("!{}", author_label), author);
    for (const std::string& comment : comments) {
        const bool misleads = is_remark(comment) || comment.starts_with(name_label) ||
                              comment.starts_with(author_label) || comment.starts_with(comment_label);
        text += fmt::format("!{}{}{}\n", misleads ? comment_label : "",
                            misleads || comment.starts_with(' ') ? " " : "", comment);
    }
    return text;
}

}  // namespace life_hpc::detail
