// A board's shape, and the one place that decides what lies beyond its edges.
//
// The engine counts cells from the top left, even on the open plane. Users count from the middle of an
// endless axis, so the public functions convert with to_map() and to_user().
#pragma once

#include <optional>

#include "engine/base/geometry.hpp"

namespace life_hpc::detail {

inline constexpr std::int64_t max_side = std::int64_t{1} << 31;

/// Further than anything gets from a board.
inline constexpr Rect everywhere{-4 * max_side, -4 * max_side, 8 * max_side, 8 * max_side};

/// Joining a board's edges covers the plane with copies of it. This takes the board's cells to those of one
/// copy: it swaps x and y, negates them, and shifts, as far as it says so and in that order.
struct Isometry {
    Point shift{};
    bool negates_x = false;
    bool negates_y = false;
    bool swaps = false;

    constexpr Rect operator()(const Rect& cells) const { return moved(negated(swapped(cells)), shift); }
    constexpr Rect undo(const Rect& image) const {
        return swapped(negated(moved(image, {-shift.x, -shift.y})));
    }

private:
    constexpr Rect swapped(const Rect& box) const {
        return swaps ? Rect{box.y, box.x, box.height, box.width} : box;
    }
    constexpr Rect negated(const Rect& box) const {
        return {negates_x ? -box.x - box.width : box.x, negates_y ? -box.y - box.height : box.y, box.width,
                box.height};
    }
};

/// What becomes of a pair of opposite edges.
enum class Edges { dead, endless, joined, twisted };

/// A way of joining a board's edges: a row of the table in boundary.cpp.
struct Gluing {
    Boundary boundary;
    std::string_view name;
    std::string_view other_name;
    char golly_letter;
    Edges sides;
    Edges ends;     ///< the top and the bottom
    Point shift{};  ///< along twisted edges
    /// The copy that a cell of the plane lies in. Null unless some edges are twisted.
    Isometry (*copy_at)(const Gluing& gluing, Size board, Point cell) = nullptr;

    /// Throws InputError for a value that is no Boundary.
    static Gluing of(Boundary boundary);

    bool joins_sides() const { return sides >= Edges::joined; }
    bool joins_ends() const { return ends >= Edges::joined; }
};

class Topology {
public:
    /// The endless side of a tube or strip is max_side, whatever `size` has. Throws InputError.
    Topology(Size size, Boundary boundary);
    static Topology open_plane() { return {{max_side, max_side}, Boundary::open}; }
    /// The boundary is torus by default if there is a size, else open. Throws InputError.
    static Topology choose(const std::optional<Size>& size, const std::optional<Boundary>& boundary);
    /// For a soup of this size, which lies in the middle of any endless axis.
    static Topology around(Size soup, Boundary boundary);

    Size size() const { return size_; }
    const Gluing& gluing() const { return gluing_; }
    Boundary boundary() const { return gluing_.boundary; }
    Rect area() const { return {0, 0, size_.width, size_.height}; }
    bool is_twisted() const { return gluing_.copy_at != nullptr; }
    /// Whether the plane of its copies repeats after one width, or after one height.
    bool wraps_across() const { return gluing_.sides == Edges::joined; }
    bool wraps_down() const { return gluing_.ends == Edges::joined; }
    bool is_torus() const { return wraps_across() && wraps_down(); }
    /// The two on which every back end and analysis of a finite board works.
    bool is_torus_or_dead() const { return is_torus() || boundary() == Boundary::dead; }
    bool is_plane() const { return boundary() == Boundary::open; }
    /// Whether some edges are only a limit of the engine, which a pattern is not meant to reach.
    bool endless() const { return zero() != Point{}; }

    /// For messages: "the open plane", or such as "a klein-x board".
    std::string in_words() const;

    /// The part of the plane that the board's copies cover. Keeping the lines just beyond it dead is enough,
    /// since whatever is born further out cannot get past those walls.
    const Rect& bounds() const { return bounds_; }

    /// Calls visit(cells, copy) with each piece of the board that shows in a rectangle of the plane, as often
    /// as it does. It lies at copy(cells).
    template <class Visit>
    void for_each_image(const Rect& any, Visit&& visit) const {
        if (contains(area(), any)) return visit(any, Isometry{});
        const Rect box = intersect(any, bounds_);
        if (is_twisted()) return visit_twisted(box, visit);
        for (auto x = box.x - wrap(box.x, size_.width); x < box.x + box.width; x += size_.width) {
            for (auto y = box.y - wrap(box.y, size_.height); y < box.y + box.height; y += size_.height)
                visit(intersect(area(), moved(box, {-x, -y})), Isometry{{x, y}});
        }
    }
    /// Calls visit(cells) with those pieces, without repeating them on a torus.
    template <class Visit>
    void for_each_part(Rect any, Visit&& visit) const {
        if (is_torus() && any.width >= size_.width) any = {0, any.y, size_.width, any.height};
        if (is_torus() && any.height >= size_.height) any = {any.x, 0, any.width, size_.height};
        for_each_image(any, [&](const Rect& cells, const Isometry&) { visit(cells); });
    }

    /// Where users have 0, 0.
    Point zero() const {
        return {gluing_.sides == Edges::endless ? max_side / 2 : 0,
                gluing_.ends == Edges::endless ? max_side / 2 : 0};
    }
    Rect to_map(const Rect& cells) const { return moved(cells, zero()); }
    /// An empty rectangle stays all zeros.
    Rect to_user(const Rect& cells) const;
    /// to_map() for cells that must be on the board. Throws InputError.
    Rect locate(const Rect& cells) const;
    /// A rectangle of this size in the middle.
    Rect centre(Size size) const;
    /// Whether any of the cells is among the outermost `distance` rows or columns of an endless axis.
    bool near_edge(const Rect& cells, std::int64_t distance) const;
    /// What a picture or a printout shows by default.
    Rect shown(const Rect& live_box) const;

private:
    template <class Visit>
    void visit_twisted(Rect rest, Visit& visit) const {
        while (rest.width > 0 && rest.height > 0) {
            const Isometry copy = gluing_.copy_at(gluing_, size_, {rest.x, rest.y});
            const Rect image = intersect(rest, copy(area()));
            visit(copy.undo(image), copy);
            visit_twisted({rest.x, rest.y + image.height, image.width, rest.height - image.height}, visit);
            rest = {rest.x + image.width, rest.y, rest.width - image.width, rest.height};
        }
    }

    Size size_;
    Gluing gluing_;
    Rect bounds_;
};

}  // namespace life_hpc::detail
