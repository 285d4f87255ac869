// A thread's own copy of some tiles of a sector and their surroundings, in the form that hops need.
//
// It has columns of 56 cells. A word holds a row of one, and the 4 cells on either side of it again:
//
//     column 0   | 4 |      56      | 4 |
//     column 1                  | 4 |      56      | 4 |
//
// So any run of words can be advanced 4 generations by itself. A column is fetched from the grid in blocks of
// 64 rows, when they are first needed. The first word begins deep_depth cells left of the tiles, and one block
// above them.
#pragma once

#include <vector>

#include "engine/algorithms/tiles/tile_writer.hpp"

namespace life_hpc::detail {

using kernels::hop_columns;
using kernels::quad_rows;

class Canvas {
public:
    static constexpr int most_columns = divide_up(sector_cells + 2 * (deep_depth - hop_depth), hop_columns);
    static constexpr int quads_a_block = tile_side / quad_rows;
    static constexpr int most_quads = (sector_side + 2) * quads_a_block;  ///< in a column

    /// Quads of one column.
    struct Run {
        int column;
        int first;
        int count;
    };

    Canvas(const PassContext& context, TileReader& reader) : context_(context), reader_(reader) {}

    /// Starts afresh on these tiles.
    void open(Grid& grid, const Rect& tiles);
    /// From the board's coordinates to the canvas's.
    Rect locate(const Rect& cells) const { return {cells.x - left(0), cells.y - top(), cells.width, cells.height}; }
    /// On the board, where a column's words and its first row begin.
    std::int64_t left(int column) const { return tiles_.x - deep_depth + column * hop_columns; }
    std::int64_t top() const { return tiles_.y - tile_side; }

    /// A run's first quad among all of them.
    int index_of(const Run& run) const { return (run.column + 1) * quads_a_column_ + run.first; }
    int quads() const { return (columns_ + 2) * quads_a_column_; }
    int quads_a_column() const { return quads_a_column_; }
    /// With its arrays filled in.
    kernels::RowStack stack() const;
    /// Each row's populations in its last hop, as a RowStack counts them.
    Word* counts(const Run& run) { return &counts_[index_of(run) * quad_rows]; }

    void fetch(const Run& run) { fetch(run.column, blocks_of(run)); }
    /// Replaces up to 32 quads, which have been fetched.
    kernels::HopDifference paint(const Run& run, const Word* from) {
        const kernels::HopDifference difference =
            context_.kernel.rows.merge(from, run.count, &cells_[index_of(run) * quad_rows], quads_a_column_ * quad_rows);
        const Blocks blocks = blocks_of(run);
        touched_[run.column] |= blocks * (difference.left_quads != 0);
        touched_[run.column + 1] |= blocks * (difference.quads != 0);
        touched_[run.column + 2] |= blocks * (difference.right_quads != 0);
        return difference;
    }

    /// Writes the tiles that may have changed.
    void store(TileWriter& writer);

private:
    using Blocks = std::uint32_t;  // a bit each
    /// A quad never straddles two cache lines.
    struct Words {
        kernels::Scratch memory;
        Word* first = nullptr;

        Word& operator[](std::size_t index) const { return first[index]; }
    };

    static Blocks blocks_of(const Run& run) {
        const auto block = [](int quad) { return static_cast<unsigned>(quad) / quads_a_block; };
        return (Blocks{2} << block(run.first + run.count - 1)) - (Blocks{1} << block(run.first));
    }
    std::size_t row_of(int column, int block) const { return index_of({column, block * quads_a_block, 0}) * quad_rows; }

    void fetch(int column, Blocks blocks) {
        if (const Blocks missing = blocks & ~fetched_[column + 1]) fetch_missing(column, missing);
    }
    void fetch_missing(int column, Blocks blocks);
    void fill_masks(int column, int block);
    void copy_margin(int column, int neighbour, int block);

    const PassContext& context_;
    TileReader& reader_;
    Grid* grid_ = nullptr;
    Rect tiles_;
    bool has_walls_ = false;
    int columns_ = 0;
    int quads_a_column_ = 0;
    // All these have a spare column at either side.
    Words cells_, on_board_, counted_, counts_;
    std::array<Blocks, most_columns + 2> fetched_{};
    std::array<Blocks, most_columns + 2> touched_{};
};

}  // namespace life_hpc::detail
