// The formats that spell out every cell: plaintext, Life 1.05, Life 1.06 and apgcodes.

#include <algorithm>
#include <bit>

#include "engine/base/format.hpp"
#include "engine/io/patterns/formats.hpp"

namespace life_hpc::detail {
namespace {

constexpr std::string_view base_36 = "0123456789abcdefghijklmnopqrstuvwxyz";

/// Paints one row of a picture from `start`, passes its line, and returns its length.
std::int64_t read_row(TextInput& input, PatternBuilder& builder, Point start) {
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
    return length;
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

void begin_around_middle(PatternBuilder& builder) {
    builder.layout().position = Point{};
    builder.layout().has_corner = false;
    builder.begin();
}

}  // namespace

bool is_picture_row(std::string_view line) { return made_of(trim(line), ".O*oX"); }

void read_plaintext(TextInput& input, PatternBuilder& builder, std::int64_t first_row, std::int64_t indent) {
    builder.begin();
    Size drawn;
    std::int64_t y = first_row;
    for (std::int64_t blanks_before = indent; !input.peek().empty(); blanks_before = input.skip_blanks()) {
        const char first = input.peek()[0];
        if (first == '!') {
            input.skip_line();
            continue;
        }
        if (first != '\n') require_indent(input, blanks_before, indent);
        const std::int64_t length = read_row(input, builder, {0, y++});
        if (length != 0) drawn = {std::max(drawn.width, length), y};
    }
    builder.set_drawn_size(drawn);
}

Point read_block_corner(TextInput& input, std::string_view numbers, std::uint64_t line) {
    return trim(numbers).empty() ? Point{} : checked_coordinates(input, trim(numbers), line);
}

void read_life_105(TextInput& input, PatternBuilder& builder, Point first_corner, std::int64_t indent) {
    begin_around_middle(builder);
    Point next = first_corner;
    for (std::int64_t blanks_before = indent; !input.peek().empty(); blanks_before = input.skip_blanks()) {
        const std::string_view line = input.peek_line();
        if (line.empty()) {
            input.skip_line();
        } else if (line.starts_with("#P")) {
            next = read_block_corner(input, line.substr(2), input.line());
            input.skip_line();
        } else if (line.starts_with('#')) {
            skip_late_comment(input);
        } else {
            require_indent(input, blanks_before, indent);
            read_row(input, builder, next);
            ++next.y;
        }
    }
}

void read_life_106(TextInput& input, PatternBuilder& builder) {
    begin_around_middle(builder);
    for (; !input.peek().empty(); input.skip_blanks()) {
        const std::string_view line = input.peek_line();
        if (line.starts_with('#')) {
            skip_late_comment(input);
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
