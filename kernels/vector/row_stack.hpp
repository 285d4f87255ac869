// The vector kernel for a stack of rows, which are not transposed: a cell's left and right neighbours are a
// shift away.
//
// The stack is folded so that each lane holds a stretch of it, and each vector one row of every stretch. The
// rows above and below are then the vectors before and after, as the circuits expect.
#pragma once

#include "kernels/row_functions.hpp"
#include "kernels/vector/counter.hpp"
#include "kernels/vector/layout.hpp"

namespace life_hpc::kernels {

template <class Isa, class Circuit>
class RowStackRun {
    using V = Vec<Isa>;
    static constexpr int L = lanes<Isa>;
    static constexpr int most_sheets = max_stacked_rows / L;

public:
    explicit RowStackRun(const RowStack& stack)
        : table_(stack.rule), stack_(stack), sheets_(stack.count / L) {}

    void run() {
        V cells[most_sheets + 1];
        fold(stack_.rows, cells);
        if (stack_.on_board || stack_.counts) {
            step_and_watch(cells);
        } else {
            step(cells, stack_.generations);
        }
        unfold(cells, stack_.rows);
    }

private:
    [[gnu::noinline]] void step_and_watch(V* cells) {
        V on_board[most_sheets];
        V counted[most_sheets];
        V counts[most_sheets];
        if (stack_.on_board) fold(stack_.on_board, on_board);
        if (stack_.counts) fold(stack_.counts, counted);
        for (int generation = 0; generation < stack_.generations; ++generation) {
            step(cells, 1);
            for (int i = 0; stack_.on_board && i < sheets_; ++i) cells[i] &= on_board[i];
            for (int i = 0; stack_.counts && i < sheets_; ++i) {
                const V count = count_in_words<Isa>(cells[i] & counted[i]) << 8 * generation;
                counts[i] = generation == 0 ? count : counts[i] | count;
            }
        }
        if (stack_.counts) unfold(counts, stack_.counts);
    }

    [[gnu::noinline]] LIFE_HPC_INNER_LOOP void step(V* cells, int generations) {
        V* const end = cells + sheets_;
        for (; generations > 0; --generations) {
            V cell = cells[0];
            *end = rotated<1>(cell, std::make_integer_sequence<int, L>());
            Circuit circuit(table_, sum(rotated<L - 1>(end[-1], std::make_integer_sequence<int, L>())),
                            sum(cell));
            for (V* pair = cells; pair != end; pair += 2) {
                const V lower_cell = pair[1];
                pair[0] = circuit.upper(sum(lower_cell), cell);
                cell = pair[2];
                pair[1] = circuit.lower(sum(cell), lower_cell);
            }
        }
    }

    LIFE_HPC_INLINE static RowSum<Isa> sum(V cells) {
        const V right = cells >> 1;
        if constexpr (keeps_differences<Isa>) {
            const V difference = cells ^ right;
            return sum_row<Isa>(difference + difference, cells, right);
        } else {
            return sum_row<Isa>(cells + cells, cells, right);
        }
    }

    template <int by, int... lane>
    LIFE_HPC_INLINE static V rotated(V v, std::integer_sequence<int, lane...> /*lanes*/) {
        return __builtin_shufflevector(v, v, (lane + by) % L...);
    }

    LIFE_HPC_INLINE void fold(const Word* rows, V* sheets) const {
        const std::ptrdiff_t count = sheets_;
        for (std::ptrdiff_t first = 0; first < count; first += L) {
            V v[L];
#pragma GCC unroll 8
            for (int i = 0; i < L; ++i) v[i] = load_rows<Isa>(rows + i * count + first);
            Layout<Isa>::transpose_lanes(v);
#pragma GCC unroll 8
            for (int i = 0; i < L; ++i) sheets[first + i] = v[i];
        }
    }

    LIFE_HPC_INLINE void unfold(const V* sheets, Word* rows) const {
        const std::ptrdiff_t count = sheets_;
        for (std::ptrdiff_t first = 0; first < count; first += L) {
            V v[L];
#pragma GCC unroll 8
            for (int i = 0; i < L; ++i) v[i] = sheets[first + i];
            Layout<Isa>::transpose_lanes(v);
#pragma GCC unroll 8
            for (int i = 0; i < L; ++i) store_rows<Isa>(rows + i * count + first, v[i]);
        }
    }

    typename Circuit::Table table_;
    const RowStack& stack_;
    const int sheets_;
};

}  // namespace life_hpc::kernels
