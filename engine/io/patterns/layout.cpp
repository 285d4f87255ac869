#include "engine/io/patterns/layout.hpp"

#include <algorithm>

#include "engine/base/format.hpp"
#include "engine/board/tile_map.hpp"
#include "engine/io/text/text_input.hpp"

namespace life_hpc::detail {
namespace {

bool fits(Size inner, Size outer) { return inner.width <= outer.width && inner.height <= outer.height; }

Point centred(Size inner, Size outer) {
    return {outer.width / 2 - inner.width / 2, outer.height / 2 - inner.height / 2};
}

/// Golly trusts the header here, even one that is wrong.
Point origin_on_named_grid(Size grid, const std::optional<Size>& header) {
    if (!header) return centred({}, grid);
    return header->width > 0 && header->height > 0 && fits(*header, grid) ? centred(*header, grid) : Point{};
}

Point centred_origin(const Board& board, const std::optional<Size>& header, const Extent& extent) {
    const Size size = topology_of(board).size();
    // Margins as wide as the open plane would put the cells near its edge.
    const Point zero = topology_of(board).zero();
    const Size room{size.width - zero.x, size.height - zero.y};
    const Rect& live = extent.live;
    const Size reach{live.x + live.width, live.y + live.height};
    if (header && fits(reach, *header) && fits(*header, room)) return centred(*header, size);
    const Size drawn{std::max(reach.width, extent.drawn.width), std::max(reach.height, extent.drawn.height)};
    if (fits(drawn, room) && std::min(live.x, live.y) >= 0) return centred(drawn, size);
    const Point corner = centred({live.width, live.height}, size);
    return {corner.x - live.x, corner.y - live.y};
}

}  // namespace

Topology topology_for(const Layout& layout, const Placement& placement) {
    const std::optional<Topology>& named = layout.grid;
    const std::optional<Boundary> boundary =
        placement.boundary || !named ? placement.boundary : named->boundary();
    // A size alone closes a tube or a strip.
    if (placement.size && !placement.boundary && named && named->endless())
        return {*placement.size, named->gluing().golly_letter == 'T' ? Boundary::torus : Boundary::dead};
    // The file's size goes with its own grid, not with the open plane.
    if (placement.size || boundary == Boundary::open || !named)
        return Topology::choose(placement.size, boundary);
    if (named->endless() && Topology(named->size(), *boundary).zero() != named->zero())
        refuse("the grid {} has a side without end, so `boundary={}` needs a `size`", grid_suffix_of(*named),
               to_string(*boundary));
    return {named->size(), *boundary};
}

std::optional<Point> origin_on(const Board& board, const Layout& layout, const Placement& placement,
                               const std::optional<Extent>& extent) {
    const Size size{board.width(), board.height()};
    const Point middle = centred({}, size);
    if (placement.at) {
        const auto safe = [](std::int64_t value) {
            return std::clamp(value, -4 * Board::max_side, 4 * Board::max_side);
        };
        const Point zero = topology_of(board).zero();
        const Point at{zero.x + safe(placement.at->x), zero.y + safe(placement.at->y)};
        if (layout.corner == Corner::at_zero) return at;
        if (!extent) return std::nullopt;
        const std::int64_t last = layout.corner == Corner::of_live_cells ? INT64_MAX : 0;
        return Point{at.x - std::min(extent->live.x, last), at.y - std::min(extent->live.y, last)};
    }
    if (placement.names_grid && layout.header == size) return Point{};
    if (layout.position) return Point{middle.x + layout.position->x, middle.y + layout.position->y};
    if (layout.is_centred_as_mcell && !extent) return std::nullopt;
    if (layout.is_centred_as_mcell && layout.grid && layout.grid->size() == size) {
        // Any blank rows or columns that it begins with come on top, as far as there is room.
        const auto start = [](std::int64_t side, std::int64_t first, std::int64_t length) {
            return std::min((side + 1 - length) / 2, side - first - length);
        };
        return Point{start(size.width, extent->live.x, extent->live.width),
                     start(size.height, extent->live.y, extent->live.height)};
    }
    if (layout.grid && layout.grid->size() == size && (layout.header || !layout.size_comes_last))
        return origin_on_named_grid(size, layout.header);
    if (!extent) return std::nullopt;
    return centred_origin(board, layout.header, *extent);
}

std::string misfit(const Board& board, const Rect& live, Point origin) {
    const Rect placed{live.x + origin.x, live.y + origin.y, live.width, live.height};
    if (live.width == 0 || intersect(placed, {0, 0, board.width(), board.height()}) == placed) return {};
    const bool open = topology_of(board).is_plane();
    const std::string where =
        fmt::format("{}x{} {}", board.width(), board.height(), open ? "open plane" : "board");
    if (!fits({live.width, live.height}, {board.width(), board.height()})) {
        return fmt::format("{}the {}x{} pattern does not fit the {}", open ? "too large: " : "", live.width,
                           live.height, where);
    }
    const Point zero = topology_of(board).zero();
    return fmt::format("the {}x{} pattern at {},{} lies outside the {}: give it another position{}",
                       live.width, live.height, placed.x - zero.x, placed.y - zero.y, where,
                       open ? "" : " or a larger board");
}

void hold_at(Board& plane, Quadtree tree, const std::optional<Point>& at) {
    if (const WideBox live = at ? tree.live_box() : WideBox{}; !live.empty())
        tree.move_by(at->x - live.left, at->y - live.top);
    if (tree.level > Quadtree::plane_level)
        throw TooLargeError(
            "too large: the pattern reaches beyond the open plane, which ends 2^63 cells from its middle");
    BoardAccess::map(plane).hold(std::make_shared<Quadtree>(std::move(tree)));
}

}  // namespace life_hpc::detail

void life_hpc::set_rule_and_grid(Placement& placement, std::string_view text) {
    using namespace detail;
    const std::size_t colon = text.find(':');
    const Rule rule = Rule::parse(text.substr(0, colon));
    if (colon != text.npos && !trim(text.substr(colon + 1)).empty()) {
        const Topology grid = read_grid_suffix(text.substr(colon + 1)).value_or(Topology::open_plane());
        // Along a tube, a size is the soup's.
        const Size size = placement.size.value_or(grid.size());
        const bool same_size =
            !placement.size || (!grid.is_plane() && (grid.zero().x != 0 || size.width == grid.size().width) &&
                                (grid.zero().y != 0 || size.height == grid.size().height));
        if (!same_size && grid.endless() && !grid.is_plane()) {
            const bool runs_along_x = grid.zero().x != 0;
            refuse("on the grid of the rule {}, a soup's `size` is {}", excerpt(text),
                   runs_along_x ? fmt::format("WIDTHx{}", grid.size().height)
                                : fmt::format("{}xHEIGHT", grid.size().width));
        }
        if (!same_size || placement.boundary.value_or(grid.boundary()) != grid.boundary())
            refuse("the grid of the rule {} contradicts `{}`", excerpt(text),
                   same_size ? "boundary" : "size");
        if (!grid.is_plane()) placement.size = size;
        placement.boundary = grid.boundary();
        placement.names_grid = true;
    }
    placement.rule = rule;
}
