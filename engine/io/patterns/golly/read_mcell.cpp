// Mirek's Cellebration: lines with a tag each, of which #L has the cells.
#include <map>

#include "engine/base/format.hpp"
#include "engine/io/patterns/formats.hpp"

namespace life_hpc::detail {
namespace {

class McellReader {
public:
    McellReader(TextInput& input, PatternBuilder& builder) : input_(input), builder_(builder) {}

    void read() {
        for (input_.skip_blanks(); !input_.peek().empty(); input_.skip_blanks()) {
            const std::string_view line = input_.peek_line();
            const std::string tag = lower_case(line.substr(0, line.find_first_of(blanks)));
            if (tag == "#l") {
                if (!std::exchange(has_begun_, true)) begin();
                input_.skip(tag.size());
                read_cells();
                continue;
            }
            if (!line.empty() && !line.starts_with('#'))
                input_.fail("each line of an MCell file begins with a tag, such as #L");
            if (tag == "#game" || tag == "#rule" || tag == "#board" || tag == "#wrap") {
                if (has_begun_) input_.fail("{} must come before the cells", line.substr(0, tag.size()));
                // A long rule takes several lines.
                Setting& setting = settings_[tag];
                setting = {(tag == "#rule" ? setting.text : "") + std::string(trim(line.substr(tag.size()))),
                           input_.line()};
                if (tag == "#game") check_game(setting);
            }
            if (tag == "#div" && lower_case(line).find("#system,act=1") != std::string::npos)
                builder_.warn(input_.line(), "MCell's diversities, such as its noise, are left out");
            tag == "#d" || tag == "#n" || tag == "#c" ? builder_.take_note() : input_.skip_line();
        }
        if (!has_begun_) begin();
        if (count_ != 0 || prefix_ != 0)
            input_.fail_at(0, "the file is cut short: it ends in a count or a state");
    }

private:
    struct Setting {
        std::string text;
        std::uint64_t line = 0;
    };

    void check_game(const Setting& game) {
        const std::string name = lower_case(game.text);
        knows_game_ = name.empty() || name == "life" || name == "generations" || name == "larger than life";
        if (knows_game_) return;
        const std::string cause = fmt::format("MCell's game {} is not supported", excerpt(game.text));
        if (!builder_.rule_is_chosen())
            input_.fail("{}: only Life, Generations and Larger than Life are", cause);
        builder_.warn(game.line,
                      fmt::format("{}; its cells are run under {}", cause, builder_.rule().to_string()));
    }

    void begin() {
        if (const Setting& rule = settings_["#rule"]; knows_game_) builder_.set_rule(rule.text, rule.line);
        if (const Setting& board = settings_["#board"]; board.line != 0)
            builder_.layout().grid = grid_of(board);
        builder_.layout().is_centred_as_mcell = true;
        builder_.holds_difference();
        builder_.begin();
    }

    Topology grid_of(const Setting& board) {
        const Setting& wrap = settings_["#wrap"];
        if (wrap.line != 0 && wrap.text != "0" && wrap.text != "1")
            input_.fail_at(wrap.line, "#WRAP is 0 or 1, not {}", excerpt(wrap.text));
        const std::string size = lower_case(board.text);
        const std::vector<std::string_view> sides = split(size, 'x');
        const auto side = [&](std::string_view text) {
            return read_whole<std::int64_t>(trim(text)).value_or(0);
        };
        const auto [least, most] = std::minmax({side(sides.front()), side(sides.back())});
        if (sides.size() != 2 || least < 1 || most > max_side)
            input_.fail_at(board.line, "#BOARD is a size such as 100x80, not {}", excerpt(board.text));
        return {{side(sides[0]), side(sides[1])}, wrap.text == "1" ? Boundary::torus : Boundary::dead};
    }

    /// To the end of the line.
    void read_cells() {
        for (std::string_view text; !(text = input_.peek()).empty() && text[0] != '\n'; input_.skip(1)) {
            const char c = text[0];
            if (c == ' ' || c == '\t') continue;
            if (c >= 'A' && c <= 'X') {
                const int state = state_for(std::exchange(prefix_, 0) + c - 'A' + 1);
                const std::int64_t x = next_.x;
                move(next_.x);
                builder_.paint_run(x, next_.y, next_.x - x, state);
            } else if (prefix_ != 0 || !has_any_of({&c, 1}, "0123456789.$abcdefghij")) {
                input_.fail_on_character(
                    c, "MCell's cells are counts, '.', '$' and A to X, which may follow a to j");
            } else if (is_digit(c)) {
                count_ = 10 * count_ + c - '0';
                if (count_ > max_side) input_.fail("run count too large: the limit is {}", max_side);
            } else if (c == '.') {
                move(next_.x);
            } else if (c == '$') {
                move(next_.y);
                next_.x = 0;
            } else {
                prefix_ = 24 * (c - 'a' + 1);
            }
        }
    }

    /// MCell takes a state that the file's rule lacks for 1. Under two states, those are its colours for
    /// ages.
    int state_for(int state) {
        const std::optional<Rule>& rule = builder_.own_rule();
        if (!rule || state < rule->states()) return builder_.state_for(state, std::to_string(state));
        if (rule->states() > 2 && !std::exchange(has_warned_, true)) {
            builder_.warn(input_.line(),
                          fmt::format("the rule {} lacks cell state {}, which is read as 1, as in MCell",
                                      rule->to_string(), state));
        }
        return 1;
    }

    void move(std::int64_t& coordinate) {
        coordinate += std::max<std::int64_t>(std::exchange(count_, 0), 1);
        if (coordinate > max_side) input_.fail("too large: the limit is {} cells a side", max_side);
    }

    TextInput& input_;
    PatternBuilder& builder_;
    std::map<std::string, Setting> settings_;
    bool knows_game_ = true;
    bool has_begun_ = false;
    bool has_warned_ = false;
    Point next_;
    std::int64_t count_ = 0;
    int prefix_ = 0;
};

}  // namespace

void read_mcell(TextInput& input, PatternBuilder& builder) { McellReader(input, builder).read(); }

}  // namespace life_hpc::detail
