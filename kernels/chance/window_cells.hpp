// Two generations of a window's cells, in columns of tiles. Where the rows do not run on from one tile to the
// next, at a column's ends and after a tile that is not full, there is a gap with a ghost row at either side.
#pragma once

#include "kernels/chance/dealt_tile.hpp"
#include "kernels/vector/step.hpp"

namespace life_hpc::kernels {

/// Gives the RowCells of a part of a tile, for RuleRunner::step_folds.
template <class Isa>
struct Surroundings {
    const DealtTile<Isa>*left, *middle, *right;
    Vec<Isa> left_shift, right_shift;  ///< one less than the widths of the first two
    int part = 0;

    LIFE_HPC_INLINE RowCells<Isa> operator()(int fold) const {
        const Vec<Isa> cells = middle->reaching(fold, part);
        return {(cells + cells) | left->reaching(fold, part) >> left_shift, cells,
                cells >> 1 | right->reaching(fold, part) << right_shift};
    }
};

template <class Isa>
class WindowCells {
    using V = Vec<Isa>;
    using Tile = DealtTile<Isa>;

public:
    /// One column, in a step.
    struct Column {
        const Tile *left, *right;
        Tile *present, *next;
        V left_shift, right_shift;
        V on_board;  ///< its columns that are
        int short_row;
        const Tile* short_rows;  ///< those that are, in the row of tiles that is not full

        LIFE_HPC_INLINE int slot(int row) const { return row > short_row ? row + 1 : row; }
        LIFE_HPC_INLINE const Tile& before(int row) const { return present[slot(row)]; }
        LIFE_HPC_INLINE Tile& after(int row) const { return next[slot(row)]; }
        LIFE_HPC_INLINE Surroundings<Isa> around(int row) const {
            return {left + slot(row), present + slot(row), right + slot(row), left_shift, right_shift};
        }
        /// Of a tile's vector number i.
        LIFE_HPC_INLINE V cells_on_board(int row, int i) const {
            return row == short_row ? on_board & short_rows->vectors[i] : on_board;
        }
    };

    WindowCells(const WindowAxis& columns, const WindowAxis& rows, Scratch& scratch)
        : columns_(columns), rows_(rows), column_tiles_((rows.lines + 3) | 1) {
        for (int row = 0; row < rows.lines; ++row) {
            if (rows.cells[row] == 64) continue;
            short_row_ = row;
            for (int y = 0; y < rows.cells[row]; ++y) short_rows_.row(y) = ~Word{0};
        }
        for (int width = 0; width < 64; ++width) shifts_[width] = V{} + width;
        const std::size_t tiles = columns.lines * column_tiles_;
        present_ = reinterpret_cast<Tile*>(scratch.words(64 * (2 * tiles + column_tiles_))) + 1;
        next_ = present_ + tiles;
        blank_ = next_ + tiles;
        std::memset(blank_ - 1, 0, column_tiles_ * sizeof(Tile));
    }

    LIFE_HPC_INLINE Column column(int index) const {
        const int left = columns_.beside(index, -1);
        const int right = columns_.beside(index, 1);
        return {left < 0 ? blank_ : present_ + left * column_tiles_,
                right < 0 ? blank_ : present_ + right * column_tiles_,
                present_ + index * column_tiles_,
                next_ + index * column_tiles_,
                shifts_[left < 0 ? 63 : columns_.cells[left] - 1],
                shifts_[columns_.cells[index] - 1],
                V{} + (~Word{0} >> (64 - columns_.cells[index])),
                short_row_,
                &short_rows_};
    }
    void swap_generations() { std::swap(present_, next_); }

    /// A bit for each of its tiles that reaches past the board's edge.
    Word partial_tiles(int column) const {
        return columns_.cells[column] < 64 ? ~Word{0} : short_row_ < rows_.lines ? Word{1} << short_row_ : 0;
    }

    /// Once a column's next generation is there.
    LIFE_HPC_INLINE void fill_ghost_rows(const Column& column) const {
        if (short_row_ < rows_.lines - 1) join(column, short_row_, short_row_ + 1, true);
        join(column, rows_.lines - 1, 0, rows_.joins_ends);
    }

private:
    LIFE_HPC_INLINE void join(const Column& column, int upper_row, int lower_row, bool adjoin) const {
        Tile* const upper = &column.after(upper_row);
        Tile* const lower = &column.after(lower_row);
        const int height = rows_.cells[upper_row];
        upper[height / 64].row(height % 64) = adjoin ? lower->row(0) : 0;
        lower[-1].row(63) = adjoin ? upper->row(height - 1) : 0;
    }

    Tile short_rows_{};
    V shifts_[64];  // in memory, or the compiler would shift all lanes by one count, which is slower
    const WindowAxis& columns_;
    const WindowAxis& rows_;
    const std::ptrdiff_t column_tiles_;
    int short_row_ = WindowAxis::most_lines;
    Tile* present_;
    Tile* next_;
    Tile* blank_;
};

}  // namespace life_hpc::kernels
