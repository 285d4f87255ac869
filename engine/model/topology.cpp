#include "engine/model/topology.hpp"

#include <array>

#include "engine/base/format.hpp"

namespace life_hpc {
namespace {

using detail::Gluing;

/// In the order of Boundary.
constexpr std::array gluings{
    Gluing{Boundary::torus, "torus", "toroidal", 'T', true, true},
    Gluing{Boundary::dead, "dead", "bounded", 'P', false, false},
    Gluing{Boundary::open, "open", "open", '\0', false, false},
};

}  // namespace

Boundary parse_boundary(std::string_view name) {
    std::vector<std::string> names;
    for (const Gluing& gluing : gluings) {
        if (name == gluing.name || name == gluing.other_name) return gluing.boundary;
        names.emplace_back(gluing.name);
    }
    detail::refuse("unknown boundary '{}': use {}", name, detail::one_of(names));
}

std::string_view to_string(Boundary boundary) { return gluings.at(static_cast<std::size_t>(boundary)).name; }

namespace detail {

const Gluing* Gluing::of_golly_letter(char letter) {
    const auto* found = std::ranges::find(gluings, letter, &Gluing::golly_letter);
    return found == gluings.end() ? nullptr : found;
}

Topology::Topology(Size size, Boundary boundary)
    : Topology(size, gluings.at(static_cast<std::size_t>(boundary))) {}

Topology::Topology(Size size, const Gluing& gluing) : size_(size), gluing_(&gluing) {
    const auto [width, height] = size;
    const Rect across = gluing.joins_sides ? everywhere : area();
    const Rect down = gluing.joins_ends ? everywhere : area();
    bounds_ = {across.x, down.y, across.width, down.height};
    if (std::min(width, height) < 1 || std::max(width, height) > max_side)
        refuse("a board cannot be {}x{}: each side must be from 1 to {}", width, height, max_side);
    if (endless() && std::min(width, height) != max_side)
        refuse("the open plane is {0}x{0}, not {1}x{2}", max_side, width, height);
}

Topology Topology::choose(const std::optional<Size>& size, const std::optional<Boundary>& boundary) {
    const Boundary chosen = boundary.value_or(size ? Boundary::torus : Boundary::open);
    if (chosen == Boundary::open) {
        if (size) throw InputError("the open plane has no size: drop the size, or choose torus or dead");
        return open_plane();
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

}  // namespace detail
}  // namespace life_hpc
