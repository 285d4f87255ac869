// Grids that spell out every cell: plaintext, drawings in any two symbols, and matrices of 0 and 1.

#include <algorithm>
#include <array>
#include <utility>

#include "engine/io/patterns/drawings/grid_survey.hpp"
#include "engine/io/patterns/drawings/legend.hpp"
#include "engine/io/patterns/formats.hpp"

namespace life_hpc::detail {
namespace {

constexpr std::string_view point_headers =
    "put a line 'x,y' or 'row,column' above them, and below any line that is a size";

/// What the survey and the legend have settled about the rows.
struct RowRules {
    bool blank_is_dead = false;
    bool ragged = false;    ///< rows may end early, and an empty line is one
    bool numbered = false;  ///< the first field counts the rows
    bool pairs = false;     ///< they could be points
};

class GridPainter final : public GridSink {
public:
    GridPainter(TextInput& input, PatternBuilder& builder, Legend& legend, const RowRules& rules,
                std::int64_t first_row)
        : input_(input),
          builder_(builder),
          legend_(legend),
          rules_(rules),
          y_(first_row),
          first_row_(first_row) {
        states_.fill(unknown);
    }

    void cell(std::string_view symbol) override {
        if (symbol.empty() || symbol[0] == '\t') {
            if (!symbol.empty() && rules_.blank_is_dead)
                input_.fail("a tab in a drawing could be any number of cells: use spaces");
            ++blanks_;
        } else if (rules_.numbered && !std::exchange(has_number_, true)) {
            check_number(symbol);
        } else {
            if (blanks_ != 0 || x_ == 0) pass_blanks();
            put(state_of(symbol));
        }
    }

    /// Known characters take a loop with no calls in it.
    void characters(std::string_view text) override {
        while (!text.empty()) {
            const std::size_t room =
                x_ == 0 || blanks_ != 0 ? 0 : std::min<std::size_t>(text.size(), tile_side - x_ % tile_side);
            std::size_t count = 0;
            Word bits = 0;
            for (std::uint8_t state = 0; count < room && (state = states_[text[count] & 0xff]) != unknown;
                 ++count)
                bits |= Word{state} << count;
            if (count == 0) {
                count = first_character(text).size();
                GridSink::characters(text.substr(0, count));
            } else {
                put(bits, static_cast<std::int64_t>(count));
            }
            text.remove_prefix(count);
        }
    }

    void end_row() override {
        builder_.paint(x_ - x_ % tile_side, y_, std::exchange(bits_, 0));
        const std::int64_t length = x_ + (rules_.blank_is_dead ? blanks_ : 0);
        x_ = blanks_ = 0;
        has_number_ = false;
        if (length == 0) return rules_.ragged ? void(++y_) : end_block();
        if (!rules_.ragged && size_.width != 0 && length != size_.width)
            input_.fail("this row has {} cells, but the first has {}", length, size_.width);
        size_ = {std::max(size_.width, length), ++y_};
        ++block_rows_;
    }

    void comment(TextInput& /*input*/) override {
        builder_.take_note();
        if (!rules_.ragged) end_block();
    }

    Size finish() {
        end_block();
        if (blocks_ > 1 && equal_blocks_ > 1)
            input_.fail_at(0,
                           "empty lines or comments divide this into {} boards of {} rows: give one at a "
                           "time, or remove them",
                           blocks_, equal_blocks_);
        return size_;
    }

private:
    static constexpr std::uint8_t unknown = 2;

    Word state_of(std::string_view symbol) {
        if (symbol.size() == 1 && states_[symbol[0] & 0xff] != unknown) return states_[symbol[0] & 0xff];
        const std::optional<bool> alive = legend_.is_alive(symbol);
        if (!alive && rules_.pairs && (value_of(symbol) || y_ == first_row_))
            input_.fail("these look like coordinates, in an unknown order: {}", point_headers);
        if (!alive) input_.fail("{}", legend_.refusal(symbol));
        if (symbol.size() == 1) states_[symbol[0] & 0xff] = *alive ? 1 : 0;
        return *alive ? 1 : 0;
    }

    /// The cells must not cross a word's end.
    void put(Word bits, std::int64_t count = 1) {
        bits_ |= bits << x_ % tile_side;
        x_ += count;
        if (x_ % tile_side == 0) builder_.paint(x_ - tile_side, y_, std::exchange(bits_, 0));
    }

    /// Unless they are dead cells, blanks can only be an indent, and only if all rows have the same.
    void pass_blanks() {
        if (rules_.blank_is_dead) {
            for (; blanks_ > 0; --blanks_) put(0);
        } else if (x_ != 0 && legend_.has_numbers()) {
            input_.fail("a value is missing after column {}", x_);
        } else if (x_ != 0) {
            input_.fail("unexpected character ' ': write every dead cell with the same symbol, such as '.'");
        } else if (indent_.value_or(blanks_) != blanks_) {
            input_.fail("this row is indented differently from the first, or its first cell is missing");
        }
        indent_ = std::exchange(blanks_, 0);
    }

    void check_number(std::string_view symbol) {
        const std::optional<double> number = value_of(symbol);
        const auto row = static_cast<double>(y_ - first_row_);
        if (number != row && number != row + 1)
            input_.fail("the first column has no name, but {} is not this row's number", excerpt(symbol));
    }

    void end_block() {
        if (block_rows_ == 0) return;
        equal_blocks_ = blocks_++ == 0 || block_rows_ == equal_blocks_ ? block_rows_ : 0;
        block_rows_ = 0;
    }

    TextInput& input_;
    PatternBuilder& builder_;
    Legend& legend_;
    RowRules rules_;
    std::array<std::uint8_t, 256> states_{};  // of the symbols of one byte

    std::int64_t x_ = 0;
    std::int64_t y_;
    std::int64_t first_row_;
    Word bits_ = 0;            // the cells since x_ was a multiple of 64
    std::int64_t blanks_ = 0;  // since the last symbol
    bool has_number_ = false;
    std::optional<std::int64_t> indent_;
    Size size_;
    std::int64_t block_rows_ = 0;  // since the last empty line
    std::int64_t blocks_ = 0;
    std::int64_t equal_blocks_ = 0;  // their rows, if all have the same
};

bool has_dead_blanks(const GridSurvey& survey, const GridStart& start, PatternBuilder& builder) {
    if (survey.symbols.empty()) return survey.syntax.rows == GridSyntax::Rows::barred;
    const std::string& symbol = survey.symbols[0];
    const bool may_live =
        builder.alive() ? symbol == Legend::plain(*builder.alive()) : !looks_dead(symbol) && symbol != "0";
    if (survey.symbols.size() > 1 || !may_live || start.is_plaintext) return false;
    if (survey.syntax.cells != GridSyntax::Cells::characters || survey.syntax.rows != GridSyntax::Rows::lines)
        return true;
    // Blanks that all rows have alike are an indent, unless they are to count towards the board's size.
    return survey.has_gaps || survey.indents_differ || (builder.sizes_board_by_input() && symbol != "1");
}

void check_size(TextInput& input, const GridHeading& heading, Size size) {
    const auto stated = [&](std::int64_t side) { return std::ranges::count(heading.sizes, side); };
    const bool agrees = stated(size.height) > 0 && (heading.sizes.size() == 1 || stated(size.width) > 0);
    if (heading.sizes.empty() || agrees) return;
    input.fail_at(heading.size_line, "{} neither a row like those below nor their size, {} rows of {}{}",
                  heading.last_size_line > heading.size_line
                      ? fmt::format("this and line {} are", heading.last_size_line)
                      : "this is",
                  size.height, size.width,
                  size.width == 2 ? fmt::format("; if they are coordinates, {}", point_headers) : "");
}

}  // namespace

std::string read_grid(TextInput& input, PatternBuilder& builder, const GridStart& start) {
    const GridHeading& heading = start.heading;
    const std::optional<std::string>& alive = builder.alive();
    if (alive == "light" || alive == "dark")
        input.fail_at(0, "`alive={}` is for images: name this grid's live symbol", *alive);
    const GridSurvey survey = survey_grid(input.peek_sample(), alive.value_or(""));
    const bool drawn = survey.syntax.cells == GridSyntax::Cells::characters;

    RowRules rules{.blank_is_dead = has_dead_blanks(survey, start, builder)};
    rules.numbered = !drawn && heading.labels > 1 && survey.first_row_fields == heading.labels + 1;
    if (rules.blank_is_dead && drawn && survey.has_gaps && survey.skips_columns && !alive) {
        input.fail_at(
            0,
            "every second column is blank, which could be spacing or dead cells: write dead cells as '.', "
            "or add `alive` to take each blank as one");
    }
    std::optional<Legend> legend;
    try {
        legend.emplace(survey.symbols, alive, rules.blank_is_dead);
    } catch (const InputError& error) {
        input.fail_at(0, "{}", error.message());
    }
    const bool matrix = legend->has_numbers() &&
                        !(drawn && rules.blank_is_dead && survey.syntax.rows == GridSyntax::Rows::lines);
    // The first two symbols take their roles now, since those decide whether rows may be ragged.
    for (std::size_t i = 0; i < std::min<std::size_t>(survey.symbols.size(), 2) && !matrix; ++i)
        legend->is_alive(survey.symbols[i]);
    rules.ragged = survey.syntax.cells != GridSyntax::Cells::fields && !matrix &&
                   (rules.blank_is_dead || legend->is_plaintext() ||
                    (survey.ends_rows_alive && std::ranges::any_of(survey.symbols, looks_dead)));
    rules.pairs = matrix && !drawn && !alive && survey.first_row_fields == 2;

    builder.layout().size_comes_last = true;
    builder.layout().is_board = matrix;
    builder.begin();
    const std::int64_t first_row = rules.blank_is_dead ? heading.blank_rows
                                   : rules.ragged      ? start.empty_rows
                                                       : 0;
    GridPainter painter(input, builder, *legend, rules, first_row);
    scan_grid(input, survey.syntax, painter);
    const Size size = painter.finish();
    if (!start.is_plaintext && size.height < (heading.has_title && !matrix ? 2 : 1))
        input.fail_at(start.line, "not a recognised pattern format: no grid of cells begins or follows here");
    check_size(input, heading, size);
    if (rules.pairs && heading.sizes.size() < 2 && size.height <= 4)
        builder.warn(0, fmt::format("read as a matrix; if its rows are coordinates, {}", point_headers));
    builder.set_drawn_size(size);
    return matrix ? "matrix" : drawn && legend->is_plaintext() ? "plaintext" : "drawing";
}

bool begins_drawing(TextInput& input, bool alive_is_chosen) {
    std::vector<std::string_view> all = symbols_in(input.peek_sample(), 4);
    std::erase(all, ",");
    // A lone '#' above solid plaintext is an empty comment.
    return all.size() == 1 ||
           (all.size() == 2 && (trim(input.peek_line()) != "#" || !looks_alive(all[1]) || alive_is_chosen));
}

}  // namespace life_hpc::detail
