#include "engine/io/patterns/preamble.hpp"

#include <array>
#include <cctype>
#include <utility>

#include "engine/io/patterns/drawings/grid_heading.hpp"
#include "engine/io/patterns/drawings/grid_scanner.hpp"
#include "engine/io/patterns/formats.hpp"
#include "engine/io/patterns/remark.hpp"

namespace life_hpc::detail {
namespace {

constexpr std::array<std::pair<std::string_view, std::string_view>, 9> foreign_formats{{
    {"\x89HDF",
     "this is HDF5, not a pattern: a checkpoint must be a plain file, not gzipped or through a pipe, and the "
     "library reads it with resume_simulation"},
    {"PK\x03\x04",
     "not a recognised pattern format: this is a zip archive, as .npz and .xlsx are: unpack it, or save it "
     "as .npy or .csv"},
    {"BZh", "not a recognised pattern format: this is bzip2, so unpack it first"},
    {"\xfd\x37zXZ", "not a recognised pattern format: this is xz, so unpack it first"},
    {"\x28\xb5\x2f\xfd", "not a recognised pattern format: this is zstd, so unpack it first"},
    {"\x1f\x8b", "not a recognised pattern format: this is gzipped twice, so unpack it first"},
    {"\xff\xd8\xff", "not a recognised pattern format: this is a JPEG picture, so save it as PNG"},
    {"GIF8", "not a recognised pattern format: this is a GIF picture, so save it as PNG"},
    {"<", "not a recognised pattern format: this looks like a web page"},
}};

/// The rest of a line such as "#R 23/3" or "#rb36/s23", if it starts with that tag and not merely with a word
/// like "#Rotated".
std::optional<std::string_view> tagged(std::string_view line, std::string_view tag) {
    if (!line.starts_with(tag)) return std::nullopt;
    line.remove_prefix(tag.size());
    if (made_of(line.substr(0, 1), " \t-0123456789/B")) return trim(line);
    if (lower_case(tag) != "#r") return std::nullopt;
    // Also a rule that cannot run here, which must be refused rather than passed over.
    const std::string_view word = line.substr(0, line.find_first_of(" \t:"));
    if (has_any_of(word.substr(0, 1), "bsSgRW") && has_any_of(word.substr(1, 1), "0123456789/"))
        return trim(line);
    try {
        Rule::parse(line.substr(0, line.find(':')));
        return trim(line);
    } catch (const InputError&) {
        return line.starts_with("MAP") ? std::optional(line) : std::nullopt;
    }
}

class PreambleReader {
public:
    PreambleReader(TextInput& input, PatternBuilder& builder) : input_(input), builder_(builder) {}

    Preamble read(bool alive_is_chosen) {
        for (bool may_be_row = true; !input_.peek().empty();) {
            const std::string line(trim(input_.peek_line()));
            const bool in_rle = builder_.layout().header.has_value();
            if (line.empty()) {
                top_.empty_rows += top_.declared == Declared::plaintext ? 1 : 0;
                top_.blank_rows += input_.peek_line().empty() ? 0 : 1;
                input_.take_line();
                continue;
            }
            if (at_top_) refuse_if_foreign(input_, line);
            if (at_top_ && lower_case(line).starts_with("#mcell")) return {.declared = Declared::mcell};
            // A drawing has only two symbols, of which ~ may be one.
            if (at_top_ && (line.starts_with("```") ||
                            (line.starts_with("~~~") && symbols_in(input_.peek_sample(), 3).size() > 2))) {
                input_.end_before("\n" + line.substr(0, 3));
                input_.skip_line();
                continue;
            }
            if (!in_rle && is_rle_header(line) && !start_of_array(line)) {
                read_rle_header(input_, builder_);
            } else if (line.starts_with('#') && (in_rle || !is_spreadsheet_error(line))) {
                if (may_be_row && !in_rle && top_.declared <= Declared::plaintext &&
                    begins_drawing(input_, alive_is_chosen))
                    break;
                may_be_row = symbols_in(line, 3).size() > 2;  // or each line of a banner would look ahead
                read_hash_line(line) ? input_.skip_line() : builder_.take_note();
            } else if (at_top_ && line.starts_with("[M2]")) {
                top_.declared = Declared::macrocell;
                // Up to version 1.1 it wrote this, and B0's true cells.
                if (line != "[M2] (life-hpc)") builder_.holds_difference();
                if (std::string_view rest = line; take(rest, own_macrocell_header))
                    top_.root_level = take_integer(rest).value_or(0);
                input_.skip_line();
            } else if (line.starts_with('!') && !in_rle && !top_.has_hash_comment &&
                       top_.declared != Declared::macrocell) {
                read_remark(line, input_.line(), builder_) ? input_.skip_line() : builder_.take_note();
                top_.declared = Declared::plaintext;
                top_.empty_rows = 0;
            } else if (!in_rle && (header_follows_ || is_prose_above_header(line))) {
                header_follows_ = true;
                builder_.take_note();
            } else {
                break;
            }
            at_top_ = false;
            top_.blank_rows = 0;
        }
        return top_;
    }

private:
    bool is_prose_above_header(std::string_view line) {
        const bool has_words = std::ranges::any_of(line, [](char c) {
            return (c & 0x80) != 0 || (std::isalpha(c) != 0 && !has_any_of({&c, 1}, "boxAOX"));
        });
        return has_words && top_.declared <= Declared::plaintext &&
               std::ranges::any_of(split(input_.peek_sample(), '\n'), states_rle_size);
    }

    /// False for a mere comment.
    bool read_hash_line(std::string_view line) {
        top_.has_hash_comment = true;
        const std::uint64_t number = input_.line();
        if (top_.hash_row == 0 && line.size() > 1 && made_of(line, "#.")) top_.hash_row = number;
        if (top_.drawn_hash_row == 0 && made_of(line, "#.-_, ")) top_.drawn_hash_row = number;
        if (read_remark(line, number, builder_)) return true;
        if (!top_.rule_remark && seems_to_hold_rule(line) && !tagged(line, "#r") && !tagged(line, "#R"))
            top_.rule_remark = Preamble::Line{std::string(line), number};
        top_.commented_columns = point_columns(line.substr(1));
        if (line.starts_with("#CXRLE")) {
            read_cxrle(line);
        } else if (lower_case(line.substr(0, 9)) == "#life 1.0") {
            top_.declared = Declared::life;
            top_.is_106 = line.ends_with('6');
        } else if (const auto rule = tagged(line, "#r")) {
            builder_.set_rule(*rule, number);
        } else if (const auto capital = tagged(line, "#R")) {
            top_.capital_rule = Preamble::Line{std::string(*capital), number};
            if (top_.declared == Declared::macrocell) builder_.set_rule(*capital, number);
        } else if (line == "#A") {
            top_.lists_cells = true;
        } else if (line.starts_with("#FRAMES ")) {
            top_.timeline = line.substr(line.find(' '));
        } else if (line == "#N" && top_.capital_rule) {
            top_.normal_rule = number;
        } else if (const auto corner = tagged(line, "#P")) {
            top_.block_corner = Preamble::Line{std::string(*corner), number};
        } else if (const auto generation = tagged(line, "#G");
                   generation && top_.declared == Declared::macrocell) {
            builder_.set_generation(*generation, number);
        } else {
            return top_.commented_columns.has_value() && !line.starts_with("#C");
        }
        return true;
    }

    void read_cxrle(std::string_view line) {
        const auto value_of = [&](std::string_view key) -> std::optional<std::string_view> {
            const std::size_t start = line.find(key);
            if (start == std::string_view::npos) return std::nullopt;
            std::string_view value = line.substr(start + key.size());
            if (!take(value, "=")) input_.fail("#CXRLE has no '=' after {}", key);
            return trim(value);
        };
        if (auto position = value_of("Pos")) {
            const auto x = take_integer(*position);
            const auto y = take(*position, ",") ? take_integer(*position) : std::nullopt;
            if (!x || !y || !made_of(position->substr(0, 1), blanks))
                input_.fail("#CXRLE needs whole numbers in Pos=x,y");
            builder_.layout().position = Point{*x, *y};
        }
        if (const auto generation = value_of("Gen")) {
            builder_.set_generation(generation->substr(0, generation->find_first_of(blanks)), input_.line());
        }
    }

    TextInput& input_;
    PatternBuilder& builder_;
    Preamble top_;
    bool at_top_ = true;
    bool header_follows_ = false;
};

}  // namespace

Preamble read_preamble(TextInput& input, PatternBuilder& builder, bool alive_is_chosen) {
    return PreambleReader(input, builder).read(alive_is_chosen);
}

void refuse_if_foreign(TextInput& input, std::string_view line) {
    for (const auto& [start, cause] : foreign_formats) {
        if (line.starts_with(start)) input.fail_at(0, "{}", cause);
    }
}

void take_late_comment(TextInput& input, PatternBuilder& builder) {
    const std::string_view line = input.peek_line();
    const auto capital = tagged(line, "#R");
    if (tagged(line, "#r") || (capital && !made_of(*capital, "0123456789- \t")))
        input.fail("the rule must come before the cells");
    capital || line.starts_with("#FRAME") ? input.skip_line() : builder.take_note();
}

}  // namespace life_hpc::detail
