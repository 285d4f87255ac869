// A thread's own copy of some tiles of a sector and their surroundings, in the form that hops need.
//
// It has columns of 52 cells. A word holds a row of one, and the 6 cells on either side of it again:
//
//     column 0   | 6 |      52      | 6 |
//     column 1                  | 6 |      52      | 6 |
//
// So any run of words can be advanced 6 generations by itself. A column is fetched from the grid in blocks of
// 64 rows, when they are first needed. Its first word begins deep_depth cells left of the tiles, and one
// block above them.
#pragma once

#include <vector>

#include "engine/algorithms/tiles/tile_writer.hpp"

namespace life_hpc::detail {

class Canvas {
public:
    static constexpr int most_columns =
        divide_up(sector_cells + 2 * (deep_depth - hop_depth), kernels::hop_columns);
    static constexpr int most_blocks = sector_side + 2;
    using Blocks = std::uint32_t;  ///< a bit each

    static constexpr Blocks blocks_of(int top, int bottom) {
        return (Blocks{2} << (bottom - 1) / tile_side) - (Blocks{1} << top / tile_side);
    }

    Canvas(TileReader& reader, const kernels::RowFunctions& functions)
        : reader_(reader), functions_(functions) {}

    /// Starts afresh on these tiles.
    void open(Grid& grid, const Rect& tiles);
    /// From the board's coordinates to the canvas's.
    Rect locate(const Rect& cells) const {
        return {cells.x - left(0), cells.y - top(), cells.width, cells.height};
    }
    /// On the board, where a column's words and its first row begin.
    std::int64_t left(int column) const { return tiles_.x - deep_depth + column * kernels::hop_columns; }
    std::int64_t top() const { return tiles_.y - tile_side; }
    int columns() const { return columns_; }
    /// From one column's rows to the next one's.
    std::ptrdiff_t stride() const { return stride_; }

    const Word* rows(int column) const { return words_.data() + (column + 1) * stride_; }
    /// Makes sure of these blocks, and returns those that were new.
    Blocks fetch(int column, Blocks blocks) {
        blocks &= ~fetched_[column + 1];
        if (blocks != 0) fetch_new(column, blocks);
        return blocks;
    }
    /// Replaces up to 64 rows of a column, which have been fetched.
    kernels::HopDifference paint(int column, int row, const Word* from, int count) {
        const kernels::HopDifference difference =
            functions_.merge(from, count, writable(column) + row, stride_);
        const Blocks blocks = blocks_of(row, row + count);
        touched_[column] |= difference.left_rows != 0 ? blocks : 0;
        touched_[column + 1] |= difference.rows != 0 ? blocks : 0;
        touched_[column + 2] |= difference.right_rows != 0 ? blocks : 0;
        return difference;
    }

    /// Writes the tiles that may have changed.
    void store(TileWriter& writer, const Rect& unshared);

private:
    Word* writable(int column) { return words_.data() + (column + 1) * stride_; }
    void fetch_new(int column, Blocks blocks);
    void copy_margin(int column, int neighbour, int block);

    TileReader& reader_;
    const kernels::RowFunctions& functions_;
    Grid* grid_ = nullptr;
    Rect tiles_;
    int columns_ = 0;
    std::ptrdiff_t stride_ = 0;
    // These have a spare column at either side.
    std::vector<Word> words_;
    std::array<Blocks, most_columns + 2> fetched_{};
    std::array<Blocks, most_columns + 2> touched_{};
};

}  // namespace life_hpc::detail
