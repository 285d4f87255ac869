#include <algorithm>
#include <array>

#include "engine/base/format.hpp"
#include "engine/board/states.hpp"
#include "engine/io/patterns/formats.hpp"

namespace life_hpc::detail {
namespace {

constexpr auto npos = std::string_view::npos;

/// The length of the header in `line`, without any cells that follow it.
std::size_t header_length(std::string_view line) {
    std::size_t counts_from = npos;  // the words that a lost line break may have cut from the first run
    for (std::size_t blank = line.find_first_of(blanks); blank != npos;) {
        const std::size_t next = line.find_first_of(blanks, blank + 1);
        const std::string_view word = line.substr(blank + 1, next == npos ? npos : next - blank - 1);
        if (made_of(word, "0123456789bo.ABCDEFGHIJKLMNOPQRSTUVWXpqrstuvwxy$!") &&
            has_any_of(word, made_of(word, "0123456789bo.") ? "o" : "$!"))
            return std::min(counts_from, blank);
        const std::string_view before = trim(line.substr(0, blank));
        if (!made_of(word, "0123456789b.")) {
            counts_from = npos;
        } else if (!before.empty() && is_digit(before.back())) {
            counts_from = std::min(counts_from, blank);
        }
        blank = next;
    }
    return line.size();
}

/// Older programs put more keys after the rule, which may itself hold commas, and a MAP's "==".
std::string_view without_later_keys(std::string_view rule) {
    if (const std::size_t equals = rule.find('=', rule.find(',')); equals != npos)
        rule = rule.substr(0, rule.rfind(',', equals));
    rule = trim(rule);
    if (rule.ends_with(',')) rule.remove_suffix(1);
    return rule;
}

/// What a character does on the fast path, as masks: in a soup no branch on it could be predicted.
struct Step {
    std::int16_t digit;
    std::int16_t if_digit;
    std::int16_t if_alive;
    std::uint16_t slow;  // enough to overfill any word, which is the fast path's one test
};

constexpr std::array<Step, 256> steps = [] {
    std::array<Step, 256> table{};
    table.fill({0, 0, 0, tile_side});  // GCC 12 miscompiles this table if Step has default values instead
    for (std::int16_t digit = 1; digit <= 9; ++digit) table['0' + digit] = {digit, -1, 0, 0};
    table['b'] = table['.'] = {0, 0, 0, 0};
    table['o'] = table['A'] = {0, 0, -1, 0};
    return table;
}();

class CellReader {
public:
    CellReader(TextInput& input, PatternBuilder& builder) : input_(input), builder_(builder) {}

    void read() {
        for (std::string_view text; !(text = input_.peek()).empty();) {
            const std::size_t done = read_short_runs(text);
            input_.skip(done);
            if (done == text.size()) continue;
            if (text[done] == '!') return end();
            read_one(text[done]);
        }
        flush();
        const std::int64_t rows = y_ + (x_ > 0 ? 1 : 0);
        if (const std::int64_t stated = builder_.layout().header.value_or(Size{}).height;
            rows < stated || count_ != 0)
            input_.fail_at(
                0, "the file is cut short: it has no '!', and ends {}",
                rows < stated ? fmt::format("after {} of its {} rows", rows, stated) : "in a count");
        builder_.warn(0, "the cells do not end in '!', so the last row may have been cut short");
    }

private:
    /// Anything may follow the '!', but for another pattern. One that a comment leads up to illustrates that.
    void end() {
        flush();
        bool is_led_up_to = false;
        for (input_.skip(1); !input_.peek().empty(); builder_.take_note()) {
            const std::string_view line = trim(input_.peek_line());
            if (states_rle_size(line)) {
                if (!is_led_up_to) input_.fail("a second pattern begins here: give one at a time");
                builder_.warn(input_.line(), "this second pattern is taken for part of the comment above it");
            }
            is_led_up_to = line.starts_with("#C") && line.ends_with(':');
        }
    }

    /// Takes characters for as long as their runs stay inside the current word, and returns how many.
    std::size_t read_short_runs(std::string_view text) {
        if (after_zero_) return 0;
        Word bits = planes_[0];
        Word used = used_;
        Word count = count_;
        std::size_t done = 0;
        for (; done < text.size(); ++done) {
            const Step step = steps[static_cast<unsigned char>(text[done])];
            const auto if_digit = static_cast<Word>(step.if_digit);
            const Word length = count + (count == 0 ? 1 : 0);
            if (used + length + step.slow >= tile_side) break;
            const Word end = used + (length & ~if_digit);
            bits |= ((Word{1} << end) - (Word{1} << used)) & static_cast<Word>(step.if_alive);
            used = end;
            count = (count * 10 + step.digit) & if_digit;
        }
        planes_[0] = bits;
        used_ = static_cast<std::int64_t>(used);
        count_ = static_cast<std::int64_t>(count);
        return done;
    }

    void read_one(char c) {
        if (is_digit(c)) {
            count_ = count_ * 10 + (c - '0');
            after_zero_ = count_ == 0;
            if (count_ > Board::max_side)
                input_.fail("run count too large: the limit is {}", Board::max_side);
        } else if (c == 'b' || c == '.' || c == 'o' || c == 'A') {
            add_run(c == 'o' || c == 'A' ? 1 : 0);
        } else if (c == '$') {
            flush();
            x_ = 0;
            y_ = advanced(y_, take_count());
        } else if (c == '\n') {
            input_.skip(1);
            for (input_.skip_blanks(); input_.peek().starts_with('#'); input_.skip_blanks())
                take_late_comment(input_, builder_);
            return;
        } else if (c >= 'B' && c <= 'X') {
            add_run(builder_.state_for(c - 'A' + 1, {&c, 1}));
        } else if (c >= 'p' && c <= 'y') {
            return read_high_letter(c);
        } else if (c == '\x1b') {
            input_.fail("the text has a terminal's colour codes: copy it without them");
        } else if (c != ' ' && c != '\t') {
            input_.fail_on_character(c, "RLE cells are counts, b, o, $ and !");
        }
        input_.skip(1);
    }

    /// Before a capital it starts a state above 24. Alone it is a live cell that an old program has marked.
    void read_high_letter(char letter) {
        input_.skip(1);
        const std::string_view next = input_.peek();
        if (!next.empty() && next[0] >= 'A' && next[0] <= 'X') {
            add_run(
                builder_.state_for(24 * (letter - 'o') + next[0] - 'A' + 1, std::string{letter, next[0]}));
            return input_.skip(1);
        }
        if (!builder_.layout().header)
            input_.fail_on_character(letter, "RLE cells are counts, b, o, $ and !");
        if (!warned_of_letter_)
            builder_.warn(input_.line(), fmt::format("'{}' is read as a live cell", letter));
        warned_of_letter_ = true;
        add_run(1);
    }

    std::int64_t take_count() {
        if (after_zero_) input_.fail("a run count cannot be 0");
        const std::int64_t count = std::max<std::int64_t>(count_, 1);
        count_ = 0;
        return count;
    }

    std::int64_t advanced(std::int64_t coordinate, std::int64_t count) {
        if (coordinate + count > 2 * Board::max_side)
            input_.fail("too large: the limit is {} cells a side", Board::max_side);
        return coordinate + count;
    }

    void add_run(int state) {
        const std::int64_t length = take_count();
        if (used_ + length >= tile_side) flush();
        if (length < tile_side) {
            for_each_bit(planes_of_state(state),
                         [&](int plane) { planes_[plane] |= low_bits(length) << used_; });
            used_ += length;
        } else {
            if (state != 0) builder_.paint_run(x_, y_, length, state);
            x_ = advanced(x_, length);
        }
    }

    void flush() {
        for (int plane = 0; plane < plane_count_; ++plane)
            builder_.paint(x_, y_, std::exchange(planes_[plane], 0), plane);
        x_ += used_;
        used_ = 0;
    }

    TextInput& input_;
    PatternBuilder& builder_;
    std::int64_t x_ = 0;  // of bit 0 of the planes
    std::int64_t y_ = 0;
    const int plane_count_ = kernels::planes_for(builder_.rule().states());
    std::array<Word, kernels::most_planes> planes_{};
    std::int64_t used_ = 0;
    std::int64_t count_ = 0;
    bool after_zero_ = false;  // the count so far is all zeros
    bool warned_of_letter_ = false;
};

}  // namespace

bool is_rle_header(std::string_view line) { return (take(line, "x") || take(line, "X")) && take(line, "="); }

bool states_rle_size(std::string_view line) {
    const auto take_side = [&](std::string_view small, std::string_view capital) {
        return (take(line, small) || take(line, capital)) && take(line, "=") && take_integer(line);
    };
    return take_side("x", "X") && (take(line, ","), take_side("y", "Y")) &&
           (trim(line, " \t,").empty() || take(line, ",") || take(line, "rule") || line.ends_with('!'));
}

void read_rle_header(TextInput& input, PatternBuilder& builder) {
    input.skip_blanks();
    const std::string_view line = input.peek_line();
    const std::string_view header = line.substr(0, header_length(line));
    const std::string lower = lower_case(header);
    std::string_view rest = lower;
    const auto take_size = [&](std::string_view key) {
        const auto size = take(rest, key) && take(rest, "=") ? take_integer(rest) : std::nullopt;
        take(rest, ",");
        return size.value_or(-1);
    };
    const Size size{take_size("x"), take_size("y")};
    bool understood = size.width >= 0 && size.height >= 0 && header.size() < TextInput::longest_line;
    while (understood && !(rest = trim(rest)).empty()) {
        const std::size_t equals = rest.find('=');
        const std::string_view key = trim(rest.substr(0, equals));
        understood = equals != npos && made_of(key, "abcdefghijklmnopqrstuvwxyz");
        if (!understood) break;
        rest.remove_prefix(equals + 1);
        if (key.starts_with('r')) {
            builder.set_rule(without_later_keys(header.substr(rest.data() - lower.data())), input.line());
            break;
        }
        understood = take_integer(rest).has_value();  // an old program's setting, such as fps = 10
        take(rest, ",");
    }
    if (!understood)
        input.fail("cannot read the header {}: write it like x = 3, y = 3, rule = B3/S23", excerpt(header));
    builder.layout().header = size;
    input.skip(header.size());
}

void read_rle_cells(TextInput& input, PatternBuilder& builder) {
    builder.holds_difference();
    builder.begin();
    CellReader(input, builder).read();
}

}  // namespace life_hpc::detail
