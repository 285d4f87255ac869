// A board's shape, and the one place that decides what lies beyond its edges.
//
// The engine counts cells from the top left, even on the open plane. Users count from that plane's middle, so
// the public functions convert with to_map() and to_user().
#pragma once

#include <optional>

#include "engine/base/geometry.hpp"
#include "life_hpc/rule.hpp"

namespace life_hpc::detail {

inline constexpr std::int64_t max_side = std::int64_t{1} << 31;

/// Consecutive coordinates that stand for consecutive cells of the board, or all for none.
struct Stretch {
    bool on_board;
    std::int64_t first;  ///< the cell that the first stands for
    std::int64_t length;
};

/// One direction of a board, as a mapping from any coordinate to the cell that it stands for.
struct Axis {
    std::int64_t side;
    bool wraps;

    /// The longest stretch that begins at `at`.
    constexpr Stretch from(std::int64_t at) const {
        if (wraps) at = wrap(at, side);
        if (at < 0) return {false, 0, -at};
        return at < side ? Stretch{true, at, side - at} : Stretch{false, 0, 2 * max_side};
    }

    /// Calls visit(first, length) with the cells that these coordinates stand for, each once.
    template <class Visit>
    void for_each_part(std::int64_t begin, std::int64_t end, Visit&& visit) const {
        if (wraps && end - begin >= side) return visit(0, side);
        for_each_image(begin, end,
                       [&](std::int64_t first, std::int64_t length, std::int64_t) { visit(first, length); });
    }

    /// Calls visit(first, length, shift) with every stretch of them, and how far on it lies from its cells.
    template <class Visit>
    void for_each_image(std::int64_t begin, std::int64_t end, Visit&& visit) const {
        for (Stretch stretch{}; begin < end; begin += stretch.length) {
            stretch = from(begin);
            if (stretch.on_board)
                visit(stretch.first, std::min(stretch.length, end - begin), begin - stretch.first);
        }
    }

    /// Calls visit with the walls among these coordinates: the lines just beyond a dead edge. Keeping them
    /// dead is enough, since whatever is born further out cannot get past them.
    template <class Visit>
    void for_each_wall(std::int64_t begin, std::int64_t end, Visit&& visit) const {
        if (!wraps && begin < 0) visit(-1);
        if (!wraps && end > side) visit(side);
    }
};

class Topology {
public:
    /// Throws InputError.
    Topology(Size size, Boundary boundary);
    /// The boundary is torus by default if there is a size, else open. Throws InputError.
    static Topology choose(const std::optional<Size>& size, const std::optional<Boundary>& boundary);
    /// For a soup of this size, which on the open plane lies in the middle.
    static Topology around(Size soup, Boundary boundary);

    Size size() const { return size_; }
    Boundary boundary() const { return boundary_; }
    Rect area() const { return {0, 0, size_.width, size_.height}; }
    bool wraps() const { return boundary_ == Boundary::torus; }
    /// Whether the edges are only a limit of the engine, which a pattern is not meant to reach.
    bool endless() const { return boundary_ == Boundary::open; }
    Axis across() const { return {size_.width, wraps()}; }
    Axis down() const { return {size_.height, wraps()}; }

    /// Calls visit(Rect) with the cells that a rectangle stands for, each once.
    template <class Visit>
    void for_each_part(const Rect& any, Visit&& visit) const {
        across().for_each_part(any.x, any.x + any.width, [&](std::int64_t x, std::int64_t width) {
            down().for_each_part(any.y, any.y + any.height, [&](std::int64_t y, std::int64_t height) {
                visit(Rect{x, y, width, height});
            });
        });
    }
    /// Calls visit(Rect, Point) with them as often as they show in it, and with their shift to that place.
    template <class Visit>
    void for_each_image(const Rect& any, Visit&& visit) const {
        across().for_each_image(
            any.x, any.x + any.width, [&](std::int64_t x, std::int64_t width, std::int64_t dx) {
                down().for_each_image(any.y, any.y + any.height,
                                      [&](std::int64_t y, std::int64_t height, std::int64_t dy) {
                                          visit(Rect{x, y, width, height}, Point{dx, dy});
                                      });
            });
    }

    /// Where users have 0, on both axes.
    std::int64_t zero() const { return endless() ? max_side / 2 : 0; }
    Rect to_map(const Rect& cells) const {
        return {cells.x + zero(), cells.y + zero(), cells.width, cells.height};
    }
    /// An empty rectangle stays all zeros.
    Rect to_user(const Rect& cells) const;
    /// to_map() for cells that must be on the board. Throws InputError.
    Rect locate(const Rect& cells) const;
    /// A rectangle of this size in the middle.
    Rect centre(Size size) const;
    /// Whether any of the cells is among the outermost `distance` rows or columns.
    bool near_edge(const Rect& cells, std::int64_t distance) const;
    /// What a picture or a printout shows by default.
    Rect shown(const Rect& live_box) const { return endless() ? live_box : area(); }

    /// Throws InputError if the rule cannot run here.
    void check(const Rule& rule) const;

private:
    Size size_;
    Boundary boundary_;
};

inline bool fills_empty_space(const Rule& rule) { return rule.next_state(false, 0); }

}  // namespace life_hpc::detail
