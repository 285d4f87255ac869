#pragma once

#include <utility>

#include "engine/algorithms/tiles/canvas.hpp"

namespace life_hpc::detail {

/// The quads of a canvas in whose words something stirs, a bit each.
class QuadMarks {
public:
    /// Marks what painting a run has changed, in its own column and in its neighbours' margins.
    void mark(const Canvas::Run& run, const kernels::HopDifference& changes) {
        mark(run.column - 1, run.first, changes.left_quads);
        mark(run.column, run.first, changes.quads);
        mark(run.column + 1, run.first, changes.right_quads);
        columns_ |= (unsigned{changes.left_quads != 0} | unsigned{changes.quads != 0} << 1 |
                     unsigned{changes.right_quads != 0} << 2) << run.column;
    }

    /// Marks every word that has any of these cells of the canvas.
    void mark(const Rect& cells) {
        const auto first = static_cast<int>(cells.y / quad_rows);
        const auto end = static_cast<int>(divide_up(cells.y + cells.height, quad_rows));
        for (auto column = static_cast<int>(std::max<std::int64_t>(cells.x - 2 * hop_depth, 0) / hop_columns);
             column * hop_columns < cells.x + cells.width; ++column) {
            for (int quad = first; quad < end; quad += 64) mark(column, quad, low_bits(end - quad));
            columns_ |= 2U << column;
        }
    }

    /// Calls visit(Run) with the marked quads and those next to them, and clears the marks. Runs whose margins
    /// would touch are joined. They may pass the canvas's edges. `quads` is how many a column has.
    template <class Visit>
    void take_runs(int quads, Visit&& visit) {
        int count = 0;
        const int words = (quads + smear_length) / 64 + 1;
        for_each_bit(std::exchange(columns_, 0), [&](int index) { count = take_edges(index, words, count); });
        for (int i = 0; i < count; i += 2) {
            const int first = edges_[i] % bits_a_column - 1;
            visit(Canvas::Run{edges_[i] / bits_a_column - 1, first, edges_[i + 1] - edges_[i] - 2});
        }
    }

private:
    static constexpr int smear_length = 4;  // a quad and a margin on either side
    static constexpr int bits_a_column = 512;
    static_assert(Canvas::most_quads + 64 < bits_a_column);

    void mark(int column, int first, Word quads) {
        const auto bit = static_cast<unsigned>((column + 1) * bits_a_column + first);
        bits_[bit / 64] |= quads << bit % 64;
        bits_[bit / 64 + 1] |= quads >> 1 >> (63 - bit % 64);
    }

    /// Smears each of a column's marks over the next quads, and lists where the smears begin and end.
    int take_edges(int index, int words, int count) {
        Word above = 0;
        for (int word = index * bits_a_column / 64, end = word + words; word < end; ++word) {
            const Word marks = std::exchange(bits_[word], 0);
            const auto shifted = [&](int by) { return marks << by | above >> (64 - by); };
            const Word between = shifted(1) | shifted(2) | shifted(3) | shifted(smear_length);
            Word edges = (marks ^ shifted(smear_length + 1)) & ~between;
            above = marks;
            // Mostly without a branch, which could not be predicted.
            while (edges != 0) {
#pragma GCC unroll 4
                for (int i = 0; i < 4; ++i, edges &= edges - 1) {
                    edges_[count] = static_cast<std::uint16_t>(64 * word + std::countr_zero(edges | Word{1} << 63));
                    count += edges != 0;
                }
            }
        }
        return count;
    }

    // With a spare column at either side.
    static constexpr int most_columns = Canvas::most_columns + 2;
    std::array<Word, most_columns * bits_a_column / 64> bits_{};
    unsigned columns_ = 0;  // that have a mark
    std::array<std::uint16_t, most_columns * Canvas::most_quads / 2> edges_;
};

}  // namespace life_hpc::detail
