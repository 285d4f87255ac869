// The ways of joining a board's edges, and their names.
#include <array>
#include <mutex>
#include <set>

#include "engine/base/format.hpp"
#include "engine/model/topology.hpp"

namespace life_hpc {
namespace detail {
namespace {

/// Copies in rows, each of which is offset by the shift from the one above, or mirrors it.
Isometry copy_in_rows(Size board, std::int64_t shift, bool mirrors, Point cell) {
    const std::int64_t top = cell.y - wrap(cell.y, board.height);
    const std::int64_t row = top / board.height;
    const bool is_mirrored = mirrors && row % 2 != 0;
    const std::int64_t offset = !mirrors ? -row * shift : is_mirrored && board.width % 2 == 0 ? -shift : 0;
    const std::int64_t left = cell.x - wrap(cell.x - offset, board.width);
    return {{is_mirrored ? left + board.width : left, top}, is_mirrored};
}

/// Of a board with one pair of twisted edges.
Isometry copy_in_lines(const Gluing& gluing, Size board, Point cell) {
    const bool mirrors = gluing.golly_letter == 'K';
    if (gluing.ends == Edges::twisted) return copy_in_rows(board, gluing.shift.x, mirrors, cell);
    const Isometry copy =
        copy_in_rows({board.height, board.width}, gluing.shift.y, mirrors, {cell.y, cell.x});
    return {{copy.shift.y, copy.shift.x}, false, copy.negates_x};
}

/// Of one with two pairs, whose copies are turned by their places on a chessboard.
Isometry copy_in_lattice(const Gluing& gluing, Size board, Point cell) {
    const Point corner{cell.x - wrap(cell.x, board.width), cell.y - wrap(cell.y, board.height)};
    const bool odd_column = corner.x / board.width % 2 != 0;
    const bool odd_row = corner.y / board.height % 2 != 0;
    Isometry copy = gluing.boundary == Boundary::sphere
                        ? Isometry{{}, odd_column, odd_row, odd_column != odd_row}
                        : Isometry{{}, odd_row, odd_column};
    copy.shift = {corner.x + (copy.negates_x ? board.width : 0),
                  corner.y + (copy.negates_y ? board.height : 0)};
    return copy;
}

/// In the order of Boundary.
constexpr auto gluings = [] {
    using enum Edges;
    return std::array{
        Gluing{Boundary::torus, "torus", "toroidal", 'T', joined, joined},
        Gluing{Boundary::dead, "dead", "bounded", 'P', dead, dead},
        Gluing{Boundary::open, "open", "open", '\0', endless, endless},
        Gluing{Boundary::klein_x, "klein-x", "klein-x", 'K', joined, twisted, {}, copy_in_lines},
        Gluing{Boundary::klein_y, "klein-y", "klein", 'K', twisted, joined, {}, copy_in_lines},
        Gluing{
            Boundary::klein_x_shifted, "klein-x+1", "klein-x+1", 'K', joined, twisted, {1, 0}, copy_in_lines},
        Gluing{
            Boundary::klein_y_shifted, "klein-y+1", "klein+1", 'K', twisted, joined, {0, 1}, copy_in_lines},
        Gluing{Boundary::cross_surface, "cross-surface", "cross", 'C', twisted, twisted, {}, copy_in_lattice},
        Gluing{Boundary::sphere, "sphere", "sphere", 'S', twisted, twisted, {}, copy_in_lattice},
        Gluing{Boundary::tube_x, "tube-x", "tube-x", 'T', endless, joined},
        Gluing{Boundary::tube_y, "tube-y", "tube-y", 'T', joined, endless},
        Gluing{Boundary::strip_x, "strip-x", "strip-x", 'P', endless, dead},
        Gluing{Boundary::strip_y, "strip-y", "strip-y", 'P', dead, endless},
    };
}();

/// The Boundary of a shifted torus is this times the shift, plus 1 if that is along y.
constexpr std::int64_t shift_unit = 256;

}  // namespace

Gluing Gluing::of(Boundary boundary) {
    const auto number = static_cast<std::int64_t>(boundary);
    if (number >= 0 && number < std::ssize(gluings)) return gluings[number];
    const std::int64_t axis = wrap(number, shift_unit);
    const std::int64_t shift = (number - axis) / shift_unit;
    if (axis > 1 || std::abs(shift) > max_side) refuse("{} is no boundary", number);
    if (axis == 0)
        return {boundary, "torus-x", "", 'T', Edges::joined, Edges::twisted, {shift, 0}, copy_in_lines};
    return {boundary, "torus-y", "", 'T', Edges::twisted, Edges::joined, {0, shift}, copy_in_lines};
}

}  // namespace detail

using namespace detail;

Boundary shifted_torus(Point shift) {
    if (shift.x != 0 && shift.y != 0) refuse("a torus can be shifted along x or along y, but not both");
    const std::int64_t by = shift.x + shift.y;
    if (by < -max_side || by > max_side)
        refuse("a torus cannot be shifted by {}: the limit is {}", by, max_side);
    return static_cast<Boundary>(by * shift_unit + (shift.y != 0 ? 1 : 0));
}

Boundary parse_boundary(std::string_view name) {
    std::vector<std::string> names;
    for (const Gluing& gluing : gluings) {
        if (name == gluing.name || name == gluing.other_name) return gluing.boundary;
        names.emplace_back(gluing.name);
    }
    for (const std::string_view start : {"torus-x+", "torus-x-", "torus-y+", "torus-y-"}) {
        const auto size =
            name.starts_with(start) ? read_whole<std::uint32_t>(name.substr(start.size())) : std::nullopt;
        const std::int64_t shift = std::int64_t{size.value_or(0)} * (start.ends_with('+') ? 1 : -1);
        if (size) return shifted_torus(has_any_of(start, "x") ? Point{shift, 0} : Point{0, shift});
    }
    names.emplace_back("a shifted torus such as torus-x+5");
    refuse("unknown boundary {}: use {}", excerpt(name), one_of(names));
}

std::string_view to_string(Boundary boundary) {
    const Gluing gluing = Gluing::of(boundary);
    if (gluing.golly_letter != 'T' || gluing.shift == Point{}) return gluing.name;
    // The caller may keep the view.
    static std::mutex mutex;
    static std::set<std::string> names;
    const std::lock_guard lock(mutex);
    return *names.insert(fmt::format("{}{:+}", gluing.name, gluing.shift.x + gluing.shift.y)).first;
}

bool is_endless(Boundary boundary) {
    const Gluing gluing = Gluing::of(boundary);
    return gluing.sides == Edges::endless || gluing.ends == Edges::endless;
}

}  // namespace life_hpc
