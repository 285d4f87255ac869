// The small formats of Life programs: Life 1.05, Life 1.06, dblife and apgcodes.

#include <algorithm>
#include <bit>

#include "engine/base/format.hpp"
#include "engine/io/patterns/formats.hpp"

namespace life_hpc::detail {
namespace {

constexpr std::string_view base_36 = "0123456789abcdefghijklmnopqrstuvwxyz";

/// Paints one row of a picture from `start`, and passes its line.
void read_row(TextInput& input, PatternBuilder& builder, Point start) {
    std::int64_t length = 0;
    for (std::string_view text; !(text = input.peek().substr(0, tile_side)).empty();) {
        Word bits = 0;
        std::size_t count = 0;
        for (; count < text.size(); ++count) {
            const char c = text[count];
            const int alive = int{c == 'O'} + int{c == '*'} + int{c == 'o'} + int{c == 'X'};
            if (alive + int{c == '.'} == 0) break;
            bits |= static_cast<Word>(alive) << count;
        }
        builder.paint(start.x + length, start.y, bits);
        input.skip(count);
        length += static_cast<std::int64_t>(count);
        if (count < text.size()) break;
    }
    const bool blank = input.skip_blanks() != 0;
    if (const std::string_view rest = input.peek(); !rest.empty() && rest[0] != '\n') {
        input.fail_on_character(blank ? ' ' : rest[0],
                                "a row has '.' for dead cells and 'O' or '*' for live ones");
    }
    input.skip_line();
}

/// Blanks before a row could be an indent or dead cells. Only if all rows have the same is there no doubt.
void require_indent(TextInput& input, std::int64_t indent, std::int64_t expected) {
    if (indent != expected)
        input.fail("this row is indented differently from the first: write dead cells as '.'");
}

std::optional<Point> two_integers(std::string_view text) {
    const auto x = take_integer(text);
    const bool apart = !text.empty() && made_of(text.substr(0, 1), " \t,");
    take(text, ",");
    const auto y = take_integer(text);
    if (!x || !apart || !y || !text.empty()) return std::nullopt;
    return Point{*x, *y};
}

Point checked_coordinates(TextInput& input, std::string_view text, std::uint64_t line) {
    constexpr std::int64_t limit = std::int64_t{1} << 59;
    const auto point = two_integers(text);
    if (!point) input.fail_at(line, "expected two whole numbers, x and y, not {}", excerpt(text));
    if (std::max(std::abs(point->x), std::abs(point->y)) > limit) input.fail_at(line, "coordinate too large");
    return *point;
}

/// Such as 7k18h@!, which moves the cursor before the cells are drawn.
bool is_dblife_offset(std::string_view line) {
    return line.ends_with("@!") && made_of(line, "0123456789hjkl@! ");
}

void begin_around_middle(PatternBuilder& builder) {
    builder.layout().position = Point{};
    builder.layout().corner = Corner::of_live_cells;
    builder.begin();
}

}  // namespace

bool is_dblife(std::string_view sample, bool has_comment) {
    bool counts = false;
    for (const std::string_view untrimmed : split(sample, '\n')) {
        const std::string_view line = trim(untrimmed);
        if (line.starts_with('!')) continue;
        if (is_dblife_offset(line)) return true;
        if (!made_of(line, "0123456789.O") || line.starts_with('0') ||
            (!line.empty() && is_digit(line.back())))
            return false;
        counts |= has_any_of(line, has_comment ? "123456789" : "23456789");
    }
    return counts;
}

void read_dblife(TextInput& input, PatternBuilder& builder) {
    builder.layout().size_comes_last = true;
    builder.begin();
    Size drawn;
    for (std::int64_t y = 0; !input.peek().empty(); input.take_line()) {
        while (trim(input.peek_line()).starts_with('!')) builder.take_note();
        std::string_view line = trim(input.peek_line());
        if (is_dblife_offset(line)) {
            if (drawn.width != 0) input.fail("a dblife offset must come before the cells");
            continue;
        }
        for (std::int64_t x = 0; !line.empty(); line.remove_prefix(1)) {
            const std::int64_t count = is_digit(line[0]) ? take_integer(line).value_or(0) : 1;
            if (count == 0 || line.empty())
                input.fail("a dblife count is at least 1, and stands before '.' or 'O'");
            if (line[0] != '.' && line[0] != 'O')
                input.fail_on_character(line[0], "dblife rows are counts, '.' and 'O'");
            if (x + count > Board::max_side)
                input.fail("too large: the limit is {} cells a side", Board::max_side);
            if (line[0] == 'O') builder.paint_run(x, y, count);
            x += count;
            drawn = {std::max(drawn.width, x), y + 1};
        }
        ++y;
    }
    builder.set_drawn_size(drawn);
}

Point read_block_corner(TextInput& input, std::string_view numbers, std::uint64_t line) {
    return trim(numbers).empty() ? Point{} : checked_coordinates(input, trim(numbers), line);
}

void read_life_105(TextInput& input, PatternBuilder& builder, Point first_corner) {
    begin_around_middle(builder);
    const std::int64_t indent = input.skip_blanks();
    Point next = first_corner;
    for (std::int64_t blanks_before = indent; !input.peek().empty(); blanks_before = input.skip_blanks()) {
        const std::string_view line = input.peek_line();
        if (line.empty()) {
            input.skip_line();
        } else if (line.starts_with("#P")) {
            next = read_block_corner(input, line.substr(2), input.line());
            input.skip_line();
        } else if (trim(line) == "#N" && builder.rule() != Rule()) {
            input.fail("the rule must come before the cells");
        } else if (line.starts_with('#')) {
            take_late_comment(input, builder);
        } else {
            require_indent(input, blanks_before, indent);
            read_row(input, builder, next);
            ++next.y;
        }
    }
}

void read_life_106(TextInput& input, PatternBuilder& builder) {
    begin_around_middle(builder);
    for (input.skip_blanks(); !input.peek().empty(); input.skip_blanks()) {
        const std::string_view line = input.peek_line();
        if (line.starts_with('#')) {
            take_late_comment(input, builder);
        } else if (line.empty()) {
            input.skip_line();
        } else {
            const std::uint64_t number = input.line();
            const Point cell = checked_coordinates(input, trim(line), number);
            builder.paint(cell.x, cell.y, 1);
            input.take_line();
        }
    }
}

bool is_apgcode(std::string_view text) {
    const std::size_t underscore = text.find('_');
    if (underscore == std::string_view::npos || underscore < 2 || has_any_of(text, ". \t")) return false;
    const std::string_view kind = text.substr(0, 2);
    if (kind == "ov" || kind == "zz") return underscore == 2;
    return (kind == "xs" || kind == "xp" || kind == "xq" || kind == "yl") && underscore > 2 &&
           made_of(text.substr(2, underscore - 2), "0123456789");
}

void read_apgcode(TextInput& input, PatternBuilder& builder) {
    constexpr int stripe_height = 5;
    const std::uint64_t line = input.line();
    const std::string text = input.take_line();
    std::string_view code = text;
    if (!take(code, "x"))
        input.fail_at(
            line,
            "this kind of apgcode names a pattern without holding its cells: only xs, xp and xq can be read");
    // Catagolue's addresses end in the rule.
    if (const std::size_t slash = code.find('/'); slash != std::string_view::npos) {
        builder.set_rule(code.substr(slash + 1), line);
        code = code.substr(0, slash);
    }
    const bool still_life = code.starts_with('s');
    code.remove_prefix(1);
    const std::int64_t number = take_integer(code).value_or(0);
    if (!take(code, "_") || code.empty() || !made_of(code, base_36))
        input.fail_at(line, "an apgcode has only digits and lower-case letters after its '_'");

    builder.layout().grid.reset();
    builder.begin();
    Point next;
    std::int64_t population = 0;
    for (std::size_t i = 0; i < code.size(); ++i) {
        if (code[i] == 'z') {
            next = {0, next.y + stripe_height};
        } else if (code[i] == 'y') {
            if (++i == code.size()) input.fail_at(line, "the apgcode is cut short after 'y'");
            next.x += 4 + static_cast<std::int64_t>(base_36.find(code[i]));
        } else if (code[i] >= 'w') {
            next.x += code[i] == 'w' ? 2 : 3;
        } else {
            const Word column = base_36.find(code[i]);
            for (int row = 0; row < stripe_height; ++row)
                builder.paint(next.x, next.y + row, column >> row & 1);
            population += std::popcount(column);
            ++next.x;
        }
    }
    if (still_life && population != number)
        input.fail_at(line, "the apgcode promises {} cells but holds {}", number, population);
    while (!input.peek().empty()) {
        const std::uint64_t extra = input.line();
        if (!input.take_line().empty())
            input.fail_at(extra, "unexpected text after the apgcode: give one at a time");
    }
}

}  // namespace life_hpc::detail
