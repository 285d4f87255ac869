#pragma once

#include <utility>

#include "engine/algorithms/tiles/canvas.hpp"

namespace life_hpc::detail {

/// The rows of a canvas in whose words something stirs, a bit each.
class RowMarks {
public:
    /// Marks row + i for each bit i.
    void mark(int column, int row, Word bits) {
        Column& marks = columns_[column + 1];
        const unsigned word = static_cast<unsigned>(row) / 64;
        const unsigned shift = static_cast<unsigned>(row) % 64;
        const Word low = bits << shift;
        const Word high = bits >> 1 >> (63 - shift);
        marks.rows[word] |= low;
        marks.rows[word + 1] |= high;
        marks.words |= (unsigned{low != 0} | unsigned{high != 0} << 1) << word;
        marked_columns_ |= unsigned{bits != 0} << (column + 1);
    }

    /// Marks every word that has any of these cells of the canvas.
    void mark(const Rect& cells) {
        const auto first =
            static_cast<int>(std::max<std::int64_t>(cells.x - 2 * hop_depth, 0) / kernels::hop_columns);
        for (int column = first; column * kernels::hop_columns < cells.x + cells.width; ++column) {
            for (std::int64_t y = 0; y < cells.height; y += 64)
                mark(column, static_cast<int>(cells.y + y), low_bits(cells.height - y));
        }
    }

    /// Calls visit(column, top, bottom) with the runs of rows within hop_depth of a mark, and clears the
    /// marks. Runs whose margins would touch are joined. They may pass the canvas's edges.
    template <class Visit>
    void take_runs(Visit&& visit) {
        for_each_bit(std::exchange(marked_columns_, 0), [&](int index) {
            std::array<int, 8 * words> edges;
            const int count = take_edges(columns_[index], edges.data());
            for (int i = 0; i < count; i += 2)
                visit(index - 1, edges[i] - hop_depth, edges[i + 1] - 3 * hop_depth);
        });
    }

private:
    static constexpr int words = Canvas::most_blocks + 1;

    struct Column {
        unsigned words = 0;  // that have a mark
        std::array<Word, RowMarks::words> rows{};
    };

    /// Smears each mark over the next 24 rows, its reach and its margins, and lists where smears begin and
    /// end.
    static int take_edges(Column& marks, int* edges) {
        static_assert(4 * hop_depth == 1 + 2 + 4 + 8 + 9);
        int count = 0;
        Word spill = 0;
        Word last_bit = 0;
        const unsigned marked = std::exchange(marks.words, 0);
        for_each_bit(marked | marked << 1, [&](int word) {
            Word smear = std::exchange(marks.rows[word], 0);
            Word tail = smear >> (64 - 4 * hop_depth);
            for (const int by : {1, 2, 4, 8, 9}) {
                smear |= smear << by;
                tail |= tail >> by;
            }
            smear |= std::exchange(spill, tail);
            for_each_bit(smear ^ (smear << 1 | last_bit), [&](int bit) { edges[count++] = 64 * word + bit; });
            last_bit = smear >> 63;
        });
        return count;
    }

    std::array<Column, Canvas::most_columns + 2> columns_{};  // with a spare one at either side
    unsigned marked_columns_ = 0;
};

}  // namespace life_hpc::detail
