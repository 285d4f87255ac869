#include "engine/model/grid_suffix.hpp"

#include "engine/base/format.hpp"

namespace life_hpc::detail {
namespace {

/// A pair of edges: their length, which is 0 if they have no end, and how they are twisted.
struct SuffixSide {
    std::int64_t length = 0;
    bool is_reversed = false;
    std::int64_t shift = 0;

    static std::optional<SuffixSide> read(std::string_view text) {
        const std::size_t sign = std::min(text.find_first_of("+-"), text.size());
        std::string_view length = trim(text.substr(0, sign));
        const bool is_reversed = length.ends_with('*');
        length = trim(length.substr(0, length.size() - (is_reversed ? 1 : 0)));
        const auto cells = read_whole<std::int64_t>(length);
        const auto by = sign == text.size() ? 0 : read_whole<std::uint32_t>(trim(text.substr(sign + 1)));
        if (!cells || !by) return std::nullopt;
        return SuffixSide{*cells, is_reversed, std::int64_t{*by} * (has_any_of(text, "-") ? -1 : 1)};
    }
};

/// Why the sides do not suit this kind of grid; empty if they do.
std::string_view misuse_of(char kind, const SuffixSide& across, const SuffixSide& down) {
    const bool is_endless = across.length == 0 || down.length == 0;
    const bool is_shifted = across.shift != 0 || down.shift != 0;
    if ((across.is_reversed || down.is_reversed) && kind != 'k') return "only a Klein bottle takes a *";
    if (across.is_reversed && down.is_reversed) return "a Klein bottle has one *; with two it would be :C";
    if (is_endless && kind != 't' && kind != 'p') return "only :T and :P can have a side of 0, without end";
    if (kind == 's' && across.length != down.length) return "a sphere is a square";
    if (!is_shifted) return "";
    if (kind != 't' && kind != 'k') return "only a torus or a Klein bottle can be shifted";
    if (is_endless) return "a grid without end cannot be shifted";
    if (across.shift != 0 && down.shift != 0) return "only one pair of edges can be shifted";
    return kind == 'k' && across.is_reversed != (across.shift != 0)
               ? "the shift belongs to the side with the *"
               : "";
}

Boundary boundary_for(char kind, const SuffixSide& across, const SuffixSide& down) {
    using enum Boundary;
    if (across.length == 0) return kind == 't' ? tube_x : strip_x;
    if (down.length == 0) return kind == 't' ? tube_y : strip_y;
    const Point shift{across.shift % across.length, down.shift % down.length};
    if (kind == 't') return shifted_torus(shift);
    if (kind != 'k') return kind == 'p' ? dead : kind == 'c' ? cross_surface : sphere;
    // Any shift counts as 1, and on an odd side as none.
    if (across.is_reversed) return shift.x != 0 && across.length % 2 == 0 ? klein_x_shifted : klein_x;
    return shift.y != 0 && down.length % 2 == 0 ? klein_y_shifted : klein_y;
}

}  // namespace

std::optional<Topology> read_grid_suffix(std::string_view suffix) {
    const std::string lower = lower_case(trim(suffix));
    if (lower.empty()) return std::nullopt;
    const char kind = lower[0];
    const std::size_t comma = std::min(lower.find(','), lower.size());
    const auto read_side = [&](std::string_view text) {
        const std::optional<SuffixSide> side = SuffixSide::read(text);
        if (!side || !made_of({&kind, 1}, "tpkcs"))
            refuse("cannot read the grid {}: write it like :T100,80, :P100,80, :K100*,80, :C100,80 or :S100",
                   excerpt(suffix));
        return *side;
    };
    const SuffixSide across = read_side(lower.substr(1, comma - 1));
    const SuffixSide down =
        comma + 1 >= lower.size() ? SuffixSide{across.length} : read_side(lower.substr(comma + 1));
    if (std::max(across.length, down.length) > max_side)
        refuse("the grid {} is too large: the limit is {} a side", excerpt(suffix), max_side);
    if (const std::string_view cause = misuse_of(kind, across, down); !cause.empty())
        refuse("grid {}: {}", excerpt(suffix), cause);
    if (across.length == 0 && down.length == 0) return std::nullopt;
    const auto side = [](const SuffixSide& one) { return one.length == 0 ? max_side : one.length; };
    return Topology({side(across), side(down)}, boundary_for(kind, across, down));
}

std::string grid_suffix_of(const Topology& topology) {
    const Gluing& gluing = topology.gluing();
    if (topology.is_plane()) return "";
    if (gluing.boundary == Boundary::sphere) return fmt::format(":S{}", topology.size().width);
    const auto side = [&](std::int64_t length, Edges limits, Edges edges, std::int64_t shift) {
        return fmt::format("{}{}{}", limits == Edges::endless ? 0 : length,
                           gluing.golly_letter == 'K' && edges == Edges::twisted ? "*" : "",
                           shift == 0 ? "" : fmt::format("{:+}", shift));
    };
    return fmt::format(":{}{},{}", gluing.golly_letter,
                       side(topology.size().width, gluing.sides, gluing.ends, gluing.shift.x),
                       side(topology.size().height, gluing.ends, gluing.sides, gluing.shift.y));
}

}  // namespace life_hpc::detail
