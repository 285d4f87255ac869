#include "engine/model/topology.hpp"

#include "engine/base/format.hpp"

namespace life_hpc {

Boundary parse_boundary(std::string_view name) {
    if (name == "torus" || name == "toroidal") return Boundary::torus;
    if (name == "dead" || name == "bounded") return Boundary::dead;
    if (name == "open") return Boundary::open;
    detail::refuse("unknown boundary '{}': use torus, dead or open", name);
}

std::string_view to_string(Boundary boundary) {
    return boundary == Boundary::torus ? "torus" : boundary == Boundary::dead ? "dead" : "open";
}

namespace detail {

Topology::Topology(Size size, Boundary boundary) : size_(size), boundary_(boundary) {
    const auto [width, height] = size;
    if (std::min(width, height) < 1 || std::max(width, height) > max_side)
        refuse("a board cannot be {}x{}: each side must be from 1 to {}", width, height, max_side);
    if (endless() && std::min(width, height) != max_side)
        refuse("the open plane is {0}x{0}, not {1}x{2}", max_side, width, height);
}

Topology Topology::choose(const std::optional<Size>& size, const std::optional<Boundary>& boundary) {
    const Boundary chosen = boundary.value_or(size ? Boundary::torus : Boundary::open);
    if (chosen == Boundary::open) {
        if (size) throw InputError("the open plane has no size: drop the size, or choose torus or dead");
        return {{max_side, max_side}, chosen};
    }
    if (!size) refuse("the boundary '{}' needs a size, and the pattern names none", to_string(chosen));
    return {*size, chosen};
}

Topology Topology::around(Size soup, Boundary boundary) {
    const Topology checked(soup, Boundary::dead);
    return choose(boundary == Boundary::open ? std::nullopt : std::optional(checked.size()), boundary);
}

Rect Topology::to_user(const Rect& cells) const {
    return cells.width == 0 ? Rect{} : Rect{cells.x - zero(), cells.y - zero(), cells.width, cells.height};
}

Rect Topology::locate(const Rect& cells) const {
    // In this order nothing overflows.
    const auto fits = [this](std::int64_t first, std::int64_t length, std::int64_t side) {
        return length >= 0 && first >= -zero() && first <= side - zero() - length;
    };
    if (fits(cells.x, cells.width, size_.width) && fits(cells.y, cells.height, size_.height))
        return to_map(cells);
    const std::string what = cells.width == 1 && cells.height == 1
                                 ? "cell"
                                 : fmt::format("the {}x{} rectangle at", cells.width, cells.height);
    refuse("{} {},{} is off the {}x{} board", what, cells.x, cells.y, size_.width, size_.height);
}

Rect Topology::centre(Size size) const {
    return {size_.width / 2 - size.width / 2, size_.height / 2 - size.height / 2, size.width, size.height};
}

bool Topology::near_edge(const Rect& cells, std::int64_t distance) const {
    return cells.width != 0 && !contains(grown(area(), -distance), cells);
}

void Topology::check(const Rule& rule) const {
    if (endless() && fills_empty_space(rule))
        refuse("the B0 rule {} would fill the open plane: give the board a size and a torus or dead boundary",
               rule.to_string());
}

}  // namespace detail
}  // namespace life_hpc
