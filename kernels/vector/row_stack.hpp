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
    static constexpr int most_sheets = max_stacked_quads * quad_rows / L;
    using TwoRows = Word __attribute__((vector_size(16)));

public:
    explicit RowStackRun(const RowStack& stack)
        : table_(stack.rule), stack_(stack), sheets_(static_cast<int>(stack.quads.size()) * quad_rows / L) {}

    void run() {
        V cells[most_sheets + 1];
        fold(stack_.cells, cells);
        if (stack_.on_board || stack_.counted) {
            step_and_watch(cells);
        } else {
            step(cells, stack_.generations);
        }
        unfold(cells, stack_.results);
    }

private:
    [[gnu::noinline]] void step_and_watch(V* cells) {
        V on_board[most_sheets];
        V counted[most_sheets];
        V counts[most_sheets];
        if (stack_.on_board) fold(stack_.on_board, on_board);
        if (stack_.counted) fold(stack_.counted, counted);
        for (int generation = 0; generation < stack_.generations; ++generation) {
            step(cells, 1);
            for (int i = 0; stack_.on_board && i < sheets_; ++i) cells[i] &= on_board[i];
            for (int i = 0; stack_.counted && i < sheets_; ++i) {
                const V count = count_in_words<Isa>(cells[i] & counted[i]) << 16 * generation;
                counts[i] = generation == 0 ? count : counts[i] | count;
            }
        }
        if (stack_.counted) unfold(counts, stack_.counts);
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

    /// Two rows from each of every other lane's quad. Loads do most of the transposing this way.
    LIFE_HPC_INLINE static V gather(const Word* const* quads, int row) {
        TwoRows parts[L / 2];
#pragma GCC unroll 4
        for (int i = 0; i < L / 2; ++i) std::memcpy(&parts[i], quads[2 * i] + row, sizeof(TwoRows));
        if constexpr (L == 2) return parts[0];
        if constexpr (L == 4) return __builtin_shufflevector(parts[0], parts[1], 0, 1, 2, 3);
        if constexpr (L == 8) {
            return __builtin_shufflevector(__builtin_shufflevector(parts[0], parts[1], 0, 1, 2, 3),
                                           __builtin_shufflevector(parts[2], parts[3], 0, 1, 2, 3), 0, 1, 2, 3, 4, 5, 6, 7);
        }
    }

    LIFE_HPC_INLINE void fold(const Word* rows, V* sheets) const {
        const std::ptrdiff_t stretch = sheets_ / quad_rows;
        for (const std::uint16_t *index = stack_.quads.data(), *end = index + stretch; index != end; ++index) {
            const Word* quads[L];
#pragma GCC unroll 8
            for (int lane = 0; lane < L; ++lane) quads[lane] = rows + std::size_t{index[lane * stretch]} * quad_rows;
#pragma GCC unroll 2
            for (int row = 0; row < quad_rows; row += 2, sheets += 2) {
                V upper = gather(quads, row);
                V lower = gather(quads + 1, row);
                Layout<Isa>::template swap_lanes<1>(upper, lower, std::make_integer_sequence<int, L>());
                sheets[0] = upper;
                sheets[1] = lower;
            }
        }
    }

    LIFE_HPC_INLINE void unfold(const V* sheets, Word* rows) const {
        const std::ptrdiff_t count = sheets_;
        for (std::ptrdiff_t first = 0; first < count; first += Rows<Isa>::count) {
            constexpr int together = Rows<Isa>::count;
            V v[together];
#pragma GCC unroll 4
            for (int i = 0; i < together; ++i) v[i] = sheets[first + i];
            Layout<Isa>::template transpose_lanes<together>(v);
#pragma GCC unroll 8
            for (int lane = 0; lane < L; ++lane) {
                const auto* part = reinterpret_cast<const Word*>(&v[lane % together]) + lane / together * together;
                std::memcpy(rows + lane * count + first, part, together * sizeof(Word));
            }
        }
    }

    typename Circuit::Table table_;
    const RowStack& stack_;
    const int sheets_;
};

}  // namespace life_hpc::kernels
