#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "life_hpc/error.hpp"
#include "life_hpc/geometry.hpp"

namespace life_hpc {

namespace detail {
class TileMap;
struct BoardAccess;
}  // namespace detail

/// A random board. Each cell depends on these two values and its own x and y alone, in every release.
struct Soup {
    double density = 0.5;
    std::uint64_t seed = 1;

    bool operator==(const Soup&) const = default;
};

/// How a rectangle of cells lies in a buffer: row after row from the top, with no gaps.
enum class CellPacking {
    bytes,  ///< `width` bytes a row. Each is a state; with two, anything but 0 is written as 1
    bits,   ///< (width + 7) / 8 bytes a row, with cell x in bit x % 8 of byte x / 8, as in a checkpoint.
            ///< Any state but 0 is read as 1
};

/// The cells of one generation. Memory, and the time of every measurement, follow the live area.
/// An open plane from HashLife or a macrocell may be far larger than the memory, and have life beyond area().
/// What cannot be done with it then throws TooLargeError. Any number of threads may read a board while none
/// changes it.
class LIFE_HPC_API Board {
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

    /// 2, unless it has been set, as a Simulation does from its rule. A cell in any state but 0 counts as
    /// live below.
    int states() const;
    /// Throws InputError if a cell has a higher state.
    void set_states(int states);

    /// All throw InputError for a cell off the board.
    int state(std::int64_t x, std::int64_t y) const;
    bool get(std::int64_t x, std::int64_t y) const;
    void set(std::int64_t x, std::int64_t y, bool alive = true);
    /// Both throw InputError unless the cells are on the board and the buffer has exactly their size, and a
    /// write for a state that the board lacks.
    void read_cells(const Rect& cells, std::span<std::uint8_t> into,
                    CellPacking packing = CellPacking::bytes) const;
    void write_cells(const Rect& cells, std::span<const std::uint8_t> from,
                     CellPacking packing = CellPacking::bytes);
    /// Row by row, from the left. Throws InputError if the list would not fit in memory.
    std::vector<Point> live_cells() const;

    std::uint64_t population() const;
    /// The cells in state 1, in state 2, and so on.
    std::vector<std::uint64_t> state_counts() const;
    /// A hash of the live cells' coordinates and states alone, the same in every release.
    std::uint64_t digest() const;
    /// The smallest rectangle that holds every live cell; all zeros on an empty board.
    Rect live_box() const;

    /// Same size, boundary and cells.
    bool operator==(const Board& other) const;

private:
    friend struct detail::BoardAccess;
    explicit Board(std::unique_ptr<detail::TileMap> map);

    std::unique_ptr<detail::TileMap> map_;
};

}  // namespace life_hpc
