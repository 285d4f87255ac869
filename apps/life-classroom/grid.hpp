#pragma once

#include <cstdint>
#include <vector>

namespace classroom {

/// The handouts' two-dimensional array. Rows and columns count from 0 at the top left.
template <typename Square>
class Grid {
public:
    Grid(int rows, int columns)
        : rows_(rows), columns_(columns), squares_(static_cast<std::size_t>(rows) * columns) {}

    int rows() const { return rows_; }
    int columns() const { return columns_; }
    Square& at(int row, int column) { return squares_[row * columns_ + column]; }
    const Square& at(int row, int column) const { return squares_[row * columns_ + column]; }

    bool operator==(const Grid&) const = default;

private:
    int rows_;
    int columns_;
    std::vector<Square> squares_;
};

/// One generation: 1 where a cell is alive, 0 where it is empty.
using Cells = Grid<std::uint8_t>;

/// The most rows, and the most columns, that a grid may have.
inline constexpr int max_side = 10'000;

}  // namespace classroom
