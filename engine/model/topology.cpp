#include "engine/model/topology.hpp"

#include <array>

#include "engine/base/format.hpp"

namespace life_hpc::detail {

Topology::Topology(Size size, Boundary boundary) : size_(size), gluing_(Gluing::of(boundary)) {
    const auto [width, height] = size;
    if (std::min(width, height) < 1 || std::max(width, height) > max_side)
        refuse("a board cannot be {}x{}: each side must be from 1 to {}", width, height, max_side);
    if (is_plane() && std::min(width, height) != max_side)
        refuse("the open plane is {0}x{0}, not {1}x{2}", max_side, width, height);
    if (boundary == Boundary::sphere && width != height)
        refuse(
            "a sphere joins the top of a square to its left, so it cannot be {}x{}: give it a square `size`",
            width, height);
    if (gluing_.sides == Edges::endless) size_.width = max_side;
    if (gluing_.ends == Edges::endless) size_.height = max_side;
    const Rect across = gluing_.joins_sides() ? everywhere : area();
    const Rect down = gluing_.joins_ends() ? everywhere : area();
    bounds_ = {across.x, down.y, across.width, down.height};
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

std::string Topology::in_words() const {
    return is_plane() ? "the open plane" : fmt::format("a {} board", to_string(boundary()));
}

Rect Topology::to_user(const Rect& cells) const {
    return cells.width == 0 ? Rect{} : moved(cells, {-zero().x, -zero().y});
}

Rect Topology::locate(const Rect& cells) const {
    // In this order nothing overflows.
    const auto fits = [](std::int64_t first, std::int64_t length, std::int64_t side, std::int64_t zero) {
        return length >= 0 && first >= -zero && first <= side - zero - length;
    };
    if (fits(cells.x, cells.width, size_.width, zero().x) &&
        fits(cells.y, cells.height, size_.height, zero().y))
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
    const std::int64_t x = zero().x == 0 ? 0 : distance;
    const std::int64_t y = zero().y == 0 ? 0 : distance;
    return cells.width != 0 && !contains({x, y, size_.width - 2 * x, size_.height - 2 * y}, cells);
}

Rect Topology::shown(const Rect& live_box) const {
    if (endless() && live_box.width == 0) return {};
    const Rect across = zero().x == 0 ? area() : live_box;
    const Rect down = zero().y == 0 ? area() : live_box;
    return {across.x, down.y, across.width, down.height};
}

}  // namespace life_hpc::detail
