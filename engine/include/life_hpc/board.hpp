#pragma once

#include <cstdint>
#include <memory>
#include <string_view>

#include "life_hpc/error.hpp"

namespace life_hpc {

namespace detail {
class Grid;
struct BoardAccess;
}  // namespace detail

enum class Boundary {
    torus,  ///< opposite edges are joined
    dead,   ///< cells beyond the edges are always dead
    open,   ///< the endless plane: dead edges, so far away that patterns do not reach them
};

/// Reads "torus", "toroidal", "dead", "bounded" or "open". Throws InputError.
Boundary parse_boundary(std::string_view name);
std::string_view to_string(Boundary boundary);

/// x is the column and y the row, from 0 at the top left. On the open plane they are signed, with 0,0 in the
/// middle, as in Golly.
struct Point {
    std::int64_t x = 0;
    std::int64_t y = 0;

    bool operator==(const Point&) const = default;
};

struct Size {
    std::int64_t width = 0;
    std::int64_t height = 0;

    bool operator==(const Size&) const = default;
};

/// A rectangle of cells, by its top left.
struct Rect {
    std::int64_t x = 0;
    std::int64_t y = 0;
    std::int64_t width = 0;
    std::int64_t height = 0;

    bool operator==(const Rect&) const = default;
};

/// A random board. Each cell depends on these two values and its own x and y alone, in every release.
struct Soup {
    double density = 0.5;
    std::uint64_t seed = 1;

    bool operator==(const Soup&) const = default;
};

/// The cells of one generation. Memory, and the time of every measurement, follow the live area.
/// Any number of threads may read a board while none changes it.
class Board {
public:
    /// The longest side of any board, and the side of the open plane.
    static constexpr std::int64_t max_side = std::int64_t{1} << 31;

    /// An empty board. An open one is max_side square. Throws InputError.
    Board(std::int64_t width, std::int64_t height, Boundary boundary = Boundary::torus);
    static Board open_plane();
    /// A width x height soup; under Boundary::open it lies in the middle of the plane.
    /// Zero threads means all. Throws InputError at once if it would not fit in memory.
    static Board random(std::int64_t width, std::int64_t height, Boundary boundary = Boundary::torus,
                        const Soup& soup = {}, int threads = 0);

    Board(const Board& other);
    /// What is moved from may only be assigned to or destroyed, here and in the library's other classes.
    Board(Board&& other) noexcept;
    Board& operator=(const Board& other);
    Board& operator=(Board&& other) noexcept;
    ~Board();

    std::int64_t width() const;
    std::int64_t height() const;
    Boundary boundary() const;
    /// All of the board's cells.
    Rect area() const;

    /// Both throw InputError for a cell off the board.
    bool get(std::int64_t x, std::int64_t y) const;
    void set(std::int64_t x, std::int64_t y, bool alive = true);

    std::uint64_t population() const;
    /// A hash of the live cells' coordinates alone, the same in every release.
    std::uint64_t digest() const;
    /// The smallest rectangle that holds every live cell; all zeros on an empty board.
    Rect live_box() const;

    /// Same size, boundary and cells.
    bool operator==(const Board& other) const;

private:
    friend struct detail::BoardAccess;
    std::unique_ptr<detail::Grid> grid_;
};

}  // namespace life_hpc
