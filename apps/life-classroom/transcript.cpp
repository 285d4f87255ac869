#include "transcript.hpp"

#include <algorithm>
#include <optional>
#include <utility>

namespace classroom {
namespace {

constexpr auto npos = std::string_view::npos;

struct Heading {
    std::uint64_t number;
    bool alone;  // if not, it follows a prompt that had no newline, or is only part of a prompt
};

/// "Turn 3" or "Generation number: 3" at the end of the line, whatever the case and punctuation.
std::optional<Heading> heading_in(std::string_view line, bool torus) {
    const auto without_punctuation = [](std::string_view text) {
        return text.substr(0, text.find_last_not_of(" \t:#=.*-") + 1);
    };
    line = without_punctuation(line);
    const std::size_t digits = line.find_last_not_of("0123456789") + 1;
    const auto number = read_whole(line.substr(digits));
    if (!number) return std::nullopt;
    const std::string capitals = in_capitals(line.substr(0, digits));
    std::string_view words = without_punctuation(capitals);
    if (words.ends_with("NUMBER")) words = without_punctuation(words.substr(0, words.rfind("NUMBER")));
    const std::string_view name = torus ? "GENERATION" : "TURN";
    if (!words.ends_with(name)) return std::nullopt;
    return Heading{*number, words == name};
}

std::optional<std::string> torus_row(std::string_view line) {
    if (line.find_first_not_of("-Xx \t") != npos) return std::nullopt;
    std::string row;
    for (const char cell : line) {
        if (cell != ' ' && cell != '\t') row += cell == '-' ? ' ' : '*';
    }
    return row;
}

std::optional<std::string> biosphere_row(std::string_view line) {
    if (line.size() < 3 || !line.starts_with('|') || !line.ends_with('|')) return std::nullopt;
    const std::string_view row = line.substr(1, line.size() - 2);
    if (row.find_first_not_of("* ") != npos) return std::nullopt;
    return std::string(row);
}

/// A line of dashes drawn between generations, which only its width tells from an empty row.
bool is_divider(const std::string& row, const Frame& frame) {
    return !frame.rows.empty() && row.size() != frame.rows.front().size() && row.find('*') == npos;
}

/// The line as a row, if it would be one but for the character of its live cells.
std::optional<ForeignRow> foreign_row(std::string_view line, bool torus) {
    const std::size_t at = line.find_first_not_of(torus ? "-+ \t" : "| ");
    if (at == npos || line.find(torus ? '-' : ' ') == npos) return std::nullopt;
    std::string mended(line);
    std::replace(mended.begin(), mended.end(), line[at], torus ? 'X' : '*');
    const auto row = torus ? torus_row(mended) : biosphere_row(mended);
    return row ? std::optional(ForeignRow{line[at], row->size()}) : std::nullopt;
}

void add_frame(std::vector<Run>& runs, Frame frame) {
    if (runs.empty() || frame.number <= runs.back().front().number) runs.emplace_back();
    runs.back().push_back(std::move(frame));
}

/// The biosphere handout does not ask for turn numbers. Without them, only a new size shows a new run.
std::uint64_t next_number(const std::vector<Run>& runs, const std::string& first_row) {
    if (runs.empty()) return 0;
    const Frame& last = runs.back().back();
    return last.rows.empty() || last.rows.front().size() == first_row.size() ? last.number + 1 : 0;
}

}  // namespace

std::vector<Run> read_transcript(const TextFile& file, bool torus) {
    std::vector<Run> runs;
    std::optional<Frame> frame;  // the one being read
    Heading heading{};           // the latest
    bool numbered = false;
    const auto end_frame = [&] {
        if (frame && (!frame->rows.empty() || heading.alone)) add_frame(runs, std::move(*frame));
        frame.reset();
    };
    for (std::size_t line = 0; line < file.lines.size(); ++line) {
        const std::string_view text = trimmed(file.lines[line]);
        if (text.empty()) {
            if (!numbered) end_frame();
        } else if (const auto found = heading_in(text, torus)) {
            end_frame();
            frame = Frame{found->number, line, {}, {}};
            heading = *found;
            numbered = true;
        } else if (auto row = torus ? torus_row(text) : biosphere_row(text)) {
            if (!frame && !torus) frame = Frame{next_number(runs, *row), line, {}, {}};
            if (frame && !(torus && is_divider(*row, *frame))) {
                // One of another width was only a line under the heading.
                if (frame->foreign_row && frame->foreign_row->width != row->size())
                    frame->foreign_row.reset();
                frame->rows.push_back(std::move(*row));
                frame->row_lines.push_back(line);
            } else if (row->find('*') != npos) {
                file.reject(line, "this row is not in a block of rows under a 'Generation number: N' line");
            }
        } else if (frame) {
            const auto foreign = foreign_row(text, torus);
            if (foreign && (frame->rows.empty() || foreign->width == frame->rows.front().size())) {
                frame->foreign_row = foreign;
            } else if (!frame->rows.empty()) {
                end_frame();
            }
        }
    }
    end_frame();
    return runs;
}

}  // namespace classroom
