// Two generations of a window's cells.
//
// A column of tiles is eight folds, as in tosser.hpp, and each fold runs on from tile to tile. So the rows
// above fold 0 are fold 7, a word earlier, and no lanes are ever shuffled. Where the rows do not run on, at
// the column's ends and after a tile that is not full, there is a gap with a ghost row at either side.
#pragma once

#include "kernels/chance/tosser.hpp"
#include "kernels/vector/layout.hpp"

namespace life_hpc::kernels {

/// A tile's place in one generation.
template <class Isa>
struct DealtTile {
    Word* first;
    std::ptrdiff_t fold_words;

    /// Folds -1 and 8 are the rows above and below.
    LIFE_HPC_INLINE Word* words(int fold, int position) const {
        return first + (fold & 7) * fold_words + position + (fold >> 3);
    }
    LIFE_HPC_INLINE Vec<Isa> at(int fold, int position) const { return load_rows<Isa>(words(fold, position)); }
    LIFE_HPC_INLINE void put(int fold, int position, Vec<Isa> cells) const {
        std::memcpy(words(fold, position), &cells, sizeof cells);
    }
    /// From -1 to 64.
    LIFE_HPC_INLINE Word& row(int y) const { return *words(y & 7, y >> 3); }
};

template <class Isa>
class WindowCells {
    using V = Vec<Isa>;
    static constexpr int L = lanes<Isa>;

public:
    using Tile = DealtTile<Isa>;

    WindowCells(const WindowAxis& columns, const WindowAxis& rows, Scratch& scratch)
        : rows_(rows) {
        for (int row = 0; row < rows.lines - 1; ++row) {
            if (rows.cells[row] < 64) last_before_gap_ = row;
        }
        // An odd number of cache lines spreads the folds over the cache, and one more the columns.
        fold_words_ = tile_positions * ((rows.lines + 3) | 1);
        column_words_ = tile_folds * fold_words_ + tile_positions;
        const std::size_t words = columns.lines * column_words_;
        present_ = scratch.words(2 * words + column_words_);
        next_ = present_ + words;
        blank_ = next_ + words;
        std::memset(blank_, 0, column_words_ * sizeof(Word));
    }

    LIFE_HPC_INLINE Tile present(int column, int row) const { return tile(present_ + column * column_words_, row); }
    LIFE_HPC_INLINE Tile next(int column, int row) const { return tile(next_ + column * column_words_, row); }
    /// Of the present generation; blank for column -1.
    LIFE_HPC_INLINE Tile neighbour(int column, int row) const {
        return tile(column < 0 ? blank_ : present_ + column * column_words_, row);
    }
    void swap_generations() { std::swap(present_, next_); }

    /// Once a column's next generation is there.
    void fill_ghost_rows(int column) const {
        if (last_before_gap_ != no_gap) join(column, last_before_gap_, last_before_gap_ + 1, true);
        join(column, rows_.lines - 1, 0, rows_.joins_ends);
    }

    LIFE_HPC_INLINE static void deal(const Word* rows, Tile to) {
        for (int fold = 0; fold < tile_folds; fold += L) {
            for (int position = 0; position < tile_positions; position += L) {
                V square[L];
#pragma GCC unroll 8
                for (int i = 0; i < L; ++i) square[i] = load_rows<Isa>(rows + tile_folds * (position + i) + fold);
                Layout<Isa>::transpose_lanes(square);
#pragma GCC unroll 8
                for (int i = 0; i < L; ++i) to.put(fold + i, position, square[i]);
            }
        }
    }

    LIFE_HPC_INLINE static void gather(Tile from, Word* rows) {
        for (int fold = 0; fold < tile_folds; fold += L) {
            for (int position = 0; position < tile_positions; position += L) {
                V square[L];
#pragma GCC unroll 8
                for (int i = 0; i < L; ++i) square[i] = from.at(fold + i, position);
                Layout<Isa>::transpose_lanes(square);
#pragma GCC unroll 8
                for (int i = 0; i < L; ++i)
                    std::memcpy(rows + tile_folds * (position + i) + fold, &square[i], sizeof(V));
            }
        }
    }

private:
    static constexpr int no_gap = WindowAxis::most_lines;

    LIFE_HPC_INLINE Tile tile(Word* column, int row) const {
        return {column + tile_positions * (row + (row > last_before_gap_ ? 2 : 1)), fold_words_};
    }

    void join(int column, int upper_row, int lower_row, bool adjoin) const {
        const Tile upper = next(column, upper_row);
        const Tile lower = next(column, lower_row);
        const int height = rows_.cells[upper_row];
        upper.row(height) = adjoin ? lower.row(0) : 0;
        lower.row(-1) = adjoin ? upper.row(height - 1) : 0;
    }

    const WindowAxis& rows_;
    int last_before_gap_ = no_gap;
    std::ptrdiff_t fold_words_;
    std::ptrdiff_t column_words_;
    Word* present_;
    Word* next_;
    Word* blank_;
};

}  // namespace life_hpc::kernels
