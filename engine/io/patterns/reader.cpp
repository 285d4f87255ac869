// Opens a source, reads the comments at its top, and tells the formats apart.
#include "engine/io/patterns/reader.hpp"

#include <array>
#include <cerrno>
#include <cstring>
#include <fstream>
#include <iostream>
#include <sstream>
#include <utility>

#include "engine/base/format.hpp"
#include "engine/io/patterns/formats.hpp"

namespace life_hpc {
namespace detail {
namespace {

constexpr std::array<std::pair<std::string_view, std::string_view>, 10> foreign_formats{{
    {"\x89HDF",
     "this is HDF5, not a pattern: a checkpoint must be a plain file, not gzipped or through a pipe, and the "
     "library reads it with load_checkpoint"},
    {"PK\x03\x04", "not a recognised pattern format: this is a zip archive, so unpack it first"},
    {"BZh", "not a recognised pattern format: this is bzip2, so unpack it first"},
    {"\xfd\x37zXZ", "not a recognised pattern format: this is xz, so unpack it first"},
    {"\x28\xb5\x2f\xfd", "not a recognised pattern format: this is zstd, so unpack it first"},
    {"\x1f\x8b", "not a recognised pattern format: this is gzipped twice, so unpack it first"},
    {"\x89PNG", "not a recognised pattern format: this is a PNG picture"},
    {"GIF8", "not a recognised pattern format: this is a GIF picture"},
    {"<", "not a recognised pattern format: this looks like a web page"},
    {"#MCell", "the MCell format is not supported: save the pattern as RLE"},
}};

/// The rest of a line such as "#R 23/3", if it starts with that tag and not merely a word like "#Rotated".
std::optional<std::string_view> tagged(std::string_view line, std::string_view tag) {
    if (!line.starts_with(tag)) return std::nullopt;
    line.remove_prefix(tag.size());
    if (!line.empty() && !made_of(line.substr(0, 1), " \t-0123456789/B")) return std::nullopt;
    return trim(line);
}

bool is_headerless_rle(std::string_view line) {
    line = line.substr(0, std::min(line.find('!'), line.size()) + 1);
    return made_of(line, "0123456789bo.A$! \t") && has_any_of(line, "boA$") &&
           has_any_of(line, "0123456789$!");
}

class Reader {
public:
    Reader(TextInput& input, const Placement& placement, const KeepPart& keep)
        : input_(input), builder_(input, placement, keep) {}

    Pattern read() {
        read_preamble();
        const std::string_view line = trim(input_.peek_line());
        if (builder_.layout().header) return read_rle();
        if (declared_ == Declared::macrocell) {
            read_macrocell(input_, builder_);
            return builder_.finish("macrocell");
        }
        if (is_headerless_rle(line) || (line == "!" && has_hash_comment_)) return read_rle();
        if (declared_ == Declared::life) return read_life(line);
        if (is_apgcode(line)) {
            read_apgcode(input_, builder_);
            return builder_.finish("apgcode");
        }
        if (block_corner_ && !line.empty()) return read_life(line);
        if (declared_ == Declared::plaintext || (!line.empty() && is_picture_row(line))) {
            if (hash_row_ != 0)
                input_.fail_at(hash_row_,
                               "this could be a comment or a row of cells: write live cells as 'O', not '#'");
            use_capital_rule();
            read_plaintext(input_, builder_, blank_lines_, indent_);
            return builder_.finish("plaintext");
        }
        if (line.empty()) input_.fail_at(0, "no pattern: the input is empty, or has only comments");
        refuse_if_foreign(line);
        input_.fail(
            "not a recognised pattern format: {} is not RLE, plaintext, Life 1.05 or 1.06, macrocell or an "
            "apgcode",
            excerpt(line));
    }

private:
    enum class Declared { nothing, plaintext, life, macrocell };
    struct Line {
        std::string text;
        std::uint64_t number;
    };

    void refuse_if_foreign(std::string_view line) {
        for (const auto& [start, cause] : foreign_formats) {
            if (line.starts_with(start)) input_.fail_at(0, "{}", cause);
        }
    }

    /// Passes everything before the first cells.
    void read_preamble() {
        for (indent_ = input_.skip_blanks(); !input_.peek().empty(); indent_ = input_.skip_blanks()) {
            const std::string_view line = trim(input_.peek_line());
            const bool in_rle = builder_.layout().header.has_value();
            if (line.empty()) {
                blank_lines_ += declared_ == Declared::plaintext ? 1 : 0;
                input_.take_line();
                continue;
            }
            if (at_top_) refuse_if_foreign(line);
            if (!in_rle && is_rle_header(line)) {
                read_rle_header(input_, builder_);
            } else if (line.starts_with('#')) {
                read_hash_line(line);
                input_.skip_line();
            } else if (at_top_ && line.starts_with("[M2]")) {
                declared_ = Declared::macrocell;
                input_.skip_line();
            } else if (line.starts_with('!') && !in_rle && !has_hash_comment_ &&
                       declared_ != Declared::macrocell) {
                if (line.starts_with("!Generation ") && line.find(" of B") != std::string_view::npos) {
                    builder_.warn(input_.line(),
                                  "plaintext holds only cells: the rule, grid and generation in this comment "
                                  "are not read");
                }
                declared_ = Declared::plaintext;
                blank_lines_ = 0;
                input_.skip_line();
            } else {
                return;
            }
            at_top_ = std::exchange(after_cxrle_, false);
        }
    }

    void read_hash_line(std::string_view line) {
        has_hash_comment_ = true;
        const std::uint64_t number = input_.line();
        if (hash_row_ == 0 && line.size() > 1 && made_of(line, "#.")) hash_row_ = number;
        if (line.starts_with("#CXRLE")) {
            if (at_top_) {
                read_cxrle(line);
                after_cxrle_ = true;
            } else {
                builder_.warn(number,
                              "#CXRLE is ignored, as in Golly, because it is not at the top of the file");
            }
        } else if (lower_case(line.substr(0, 9)) == "#life 1.0") {
            declared_ = Declared::life;
            is_106_ = line.ends_with('6');
        } else if (const auto rule = tagged(line, "#r")) {
            builder_.set_rule(*rule, number);
            has_rule_ = true;
        } else if (const auto capital = tagged(line, "#R")) {
            capital_rule_ = Line{std::string(*capital), number};
            if (declared_ == Declared::macrocell) use_capital_rule();
        } else if (const auto corner = tagged(line, "#P")) {
            block_corner_ = Line{std::string(*corner), number};
        } else if (const auto generation = tagged(line, "#G");
                   generation && declared_ == Declared::macrocell) {
            builder_.set_generation(*generation, number);
        }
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

    void use_capital_rule() {
        if (capital_rule_) builder_.set_rule(capital_rule_->text, capital_rule_->number);
    }

    Pattern read_rle() {
        // In RLE "#R" is an old offset, which Golly ignores.
        if (capital_rule_ && !has_rule_ && has_any_of(capital_rule_->text, "/")) {
            builder_.warn(capital_rule_->number,
                          "#R does not set the rule in RLE: put the rule in the header");
        }
        read_rle_cells(input_, builder_);
        return builder_.finish("RLE");
    }

    Pattern read_life(std::string_view line) {
        use_capital_rule();
        if (line.empty() ? is_106_ : !block_corner_ && made_of(line.substr(0, 1), "+-0123456789")) {
            read_life_106(input_, builder_);
            return builder_.finish("Life 1.06");
        }
        const Point corner =
            block_corner_ ? read_block_corner(input_, block_corner_->text, block_corner_->number) : Point{};
        read_life_105(input_, builder_, corner, indent_);
        return builder_.finish("Life 1.05");
    }

    TextInput& input_;
    PatternBuilder builder_;
    Declared declared_ = Declared::nothing;
    bool is_106_ = false;
    bool at_top_ = true;
    bool after_cxrle_ = false;
    bool has_hash_comment_ = false;
    std::uint64_t hash_row_ = 0;  // the line of a comment that looks like a row of cells
    bool has_rule_ = false;
    std::optional<Line> capital_rule_;  // what these mean depends on the format, which the cells decide
    std::optional<Line> block_corner_;
    std::int64_t blank_lines_ = 0;  // since the last plaintext comment
    std::int64_t indent_ = 0;       // of the first line of cells
};

Pattern read_stream(std::istream& stream, const std::string& name, const Placement& placement,
                    const KeepPart& keep) {
    try {
        TextInput input(stream, name);
        return Reader(input, placement, keep).read();
    } catch (const std::bad_alloc&) {
    } catch (const ResourceError&) {
    }
    refuse("{}: too large: the pattern does not fit in memory", name);
}

}  // namespace

void skip_late_comment(TextInput& input) {
    const std::string_view line = input.peek_line();
    const auto capital = tagged(line, "#R");
    if (tagged(line, "#r") || (capital && !made_of(*capital, "0123456789- \t")))
        input.fail("the rule must come before the cells");
    input.skip_line();
}

static Pattern read_source(const std::string& source, const Placement& placement, const KeepPart& keep) {
    if (source == "-") return read_stream(std::cin, "standard input", placement, keep);
    std::ifstream file(source, std::ios::binary);
    if (file) return read_stream(file, source, placement, keep);
    const int cause = errno;
    if (!is_apgcode(source)) refuse("cannot read {}: {}", source, std::strerror(cause));
    std::istringstream code(source);
    return read_stream(code, excerpt(source), placement, keep);
}

Pattern read_pattern_part(const std::string& source, const Placement& placement,
                          const std::function<Rect(const Board&)>& keep) {
    try {
        return read_source(source, placement, {keep});
    } catch (const MeasuredOnly& first) {
        return read_source(source, placement, {keep, first.extent});
    }
}

}  // namespace detail

Pattern read_pattern(const std::string& source, const Placement& placement) {
    return detail::read_source(source, placement, {});
}

Pattern read_pattern(std::istream& stream, const std::string& name, const Placement& placement) {
    return detail::read_stream(stream, name, placement, {});
}

}  // namespace life_hpc
