// Tells the formats apart.

#include <algorithm>

#include "engine/base/format.hpp"
#include "engine/io/patterns/drawings/grid_scanner.hpp"
#include "engine/io/patterns/formats.hpp"
#include "engine/io/patterns/preamble.hpp"

namespace life_hpc {
namespace detail {
namespace {

bool is_headerless_rle(std::string_view line) {
    line = line.substr(0, std::min(line.find('!'), line.size()) + 1);
    return made_of(line, "0123456789bo.A$! \t") && has_any_of(line, "boA$") &&
           has_any_of(line, "0123456789$!");
}

/// Under a header such as "x = 3, y = 3", which is then only its size.
bool is_grid_of(Size size, std::string_view sample) {
    if (size.height < 2 || has_any_of(sample, "$!")) return false;
    const std::vector<std::string_view> rows = split(trim(sample, " \n"), '\n');
    return std::ssize(rows) == size.height && std::ranges::all_of(rows, [&](std::string_view row) {
               return std::ssize(trim(row)) == size.width || std::ssize(words_of(row)) == size.width;
           });
}

class Reader {
public:
    Reader(TextInput& input, const ReadRequest& request)
        : input_(input), builder_(input, request), alive_(request.placement.alive) {}

    Pattern read(bool is_rle) {
        const std::string_view start = input_.peek_bytes();
        if (start.starts_with("\x93NUMPY")) return read_with(read_npy, "npy");
        if (start.starts_with("\x89PNG")) return read_with(read_png, "PNG");
        if (start.size() > 2 && start[0] == 'P' && made_of(start.substr(1, 1), "123456") &&
            made_of(start.substr(2, 1), " \t\r\n#")) {
            return read_with(read_netpbm, start[1] == '1' || start[1] == '4' ? "PBM" : "PGM");
        }
        top_ = read_preamble(input_, builder_, alive_.has_value());
        if (is_rle) return read_rle();
        if (top_.declared == Declared::mcell) return read_with(read_mcell, "MCell");
        const std::string line(trim(input_.peek_line()));
        if (const auto header = builder_.layout().header)
            return is_grid_of(*header, input_.peek_sample()) ? read_rows() : read_rle();
        if (top_.declared == Declared::macrocell) {
            read_macrocell(input_, builder_, top_.timeline, top_.root_level);
            return builder_.finish("macrocell");
        }
        if ((is_headerless_rle(line) && (!alive_ || line.ends_with('!'))) ||
            (line == "!" && top_.has_hash_comment))
            return read_rle();
        if (top_.declared == Declared::life) return read_life(line);
        if (is_apgcode(line)) return read_with(read_apgcode, "apgcode");
        if (top_.block_corner && !line.empty()) return read_life(line);
        // Xlife's marks of a list of cells.
        const bool is_relative = top_.capital_rule && made_of(top_.capital_rule->text, "0123456789- \t");
        if ((is_relative || top_.lists_cells) && words_of(line).size() == 2) {
            if (is_relative) top_.capital_rule.reset();
            return read_life(line);
        }
        if (line.empty() && top_.declared != Declared::plaintext)
            input_.fail_at(0, "no pattern: the input is empty, or has only comments");
        refuse_if_foreign(input_, line);
        if (line.find('\0') != line.npos)
            input_.fail(
                "not a recognised pattern format: it has zero bytes, and text must be UTF-8, or UTF-16 with "
                "a byte-order mark");
        use_capital_rule();
        if (is_dblife(input_.peek_sample(), top_.declared == Declared::plaintext))
            return read_with(read_dblife, "dblife");
        return read_rows();
    }

private:
    template <class Read>
    Pattern read_with(Read read_format, const char* format) {
        read_format(input_, builder_);
        return builder_.finish(format);
    }

    void use_capital_rule() {
        if (top_.capital_rule) builder_.set_rule(top_.capital_rule->text, top_.capital_rule->number);
    }

    Pattern read_rle() {
        // In RLE "#R" is the top left, though some files have their rule there.
        if (const auto& mark = top_.capital_rule; mark && !mark->text.empty()) {
            if (!made_of(mark->text, "0123456789- \t,")) {
                if (!builder_.own_rule() && has_any_of(mark->text, "/BM")) use_capital_rule();
            } else if (!builder_.layout().position && words_of(mark->text).size() == 2) {
                builder_.layout().position = read_block_corner(input_, mark->text, mark->number);
            }
        }
        read_rle_cells(input_, builder_);
        return builder_.finish("RLE");
    }

    Pattern read_rows() {
        const std::uint64_t line = input_.line();
        const bool is_plaintext = top_.declared == Declared::plaintext;
        GridStart start{is_plaintext || top_.commented_columns ? GridHeading()
                                                               : read_grid_heading(input_, builder_, alive_),
                        line, is_plaintext, top_.empty_rows};
        if (const auto& columns = top_.commented_columns ? top_.commented_columns : start.heading.points) {
            read_points(input_, builder_, *columns, start.heading);
            return builder_.finish("points");
        }
        if (input_.line() == start.line) start.heading.blank_rows = top_.blank_rows;
        const std::string format = read_grid(input_, builder_, start);
        if (const std::uint64_t doubt = format == "drawing" ? top_.drawn_hash_row : top_.hash_row;
            doubt != 0 && format != "matrix")
            input_.fail_at(doubt,
                           "this could be a comment or a row of cells: remove it, or the other comments");
        // Only we name a grid in plaintext, and we write all its rows.
        if (const auto& grid = builder_.layout().grid;
            is_plaintext && grid && !grid->endless() &&
            (builder_.drawn_size().width == grid->size().width || builder_.drawn_size().height == 0) &&
            builder_.drawn_size().height < grid->size().height)
            input_.fail_at(0, "the file is cut short: it has {} of its {} rows", builder_.drawn_size().height,
                           grid->size().height);
        if (top_.rule_remark && format != "plaintext")
            warn_of_rule_in(top_.rule_remark->text, top_.rule_remark->number, builder_);
        return builder_.finish(format);
    }

    Pattern read_life(std::string_view line) {
        use_capital_rule();
        if (top_.capital_rule && top_.normal_rule > top_.capital_rule->number && builder_.rule() != Rule() &&
            !builder_.rule_is_chosen())
            input_.fail_at(top_.normal_rule,
                           "#N means B3/S23, but #R on line {} names {}: remove one, or choose with `rule`",
                           top_.capital_rule->number, builder_.rule().to_string());
        if (line.empty() ? top_.is_106 : !top_.block_corner && made_of(line.substr(0, 1), "+-0123456789")) {
            read_life_106(input_, builder_);
            return builder_.finish("Life 1.06");
        }
        const Point corner =
            top_.block_corner ? read_block_corner(input_, top_.block_corner->text, top_.block_corner->number)
                              : Point{};
        read_life_105(input_, builder_, corner);
        return builder_.finish("Life 1.05");
    }

    TextInput& input_;
    PatternBuilder builder_;
    std::optional<std::string> alive_;
    Preamble top_;
};

}  // namespace

Pattern read_stream(std::istream& stream, const std::string& name, const ReadRequest& request, bool is_rle) {
    try {
        TextInput input(stream, name);
        return Reader(input, request).read(is_rle);
    } catch (const std::bad_alloc&) {
    } catch (const ResourceError&) {
    }
    throw TooLargeError(name + ": too large: the pattern does not fit in memory");
}

}  // namespace detail

Pattern read_pattern(std::istream& stream, const std::string& name, const Placement& placement,
                     const WarningHook& warn) {
    return detail::read_stream(stream, name, {placement, warn});
}

}  // namespace life_hpc
