// Loops over rows of cells, compiled for each kernel's instruction set.
#pragma once

#include "kernels/vector/sums.hpp"

namespace life_hpc::kernels {

template <int rows>
struct RowVectors {
    using Words = Word __attribute__((vector_size(16)));
    using Halves = std::uint32_t __attribute__((vector_size(16)));
};
template <>
struct RowVectors<4> {
    using Words = Word __attribute__((vector_size(32)));
    using Halves = std::uint32_t __attribute__((vector_size(32)));
};

/// A vector of two or four rows, and some tests on it. Wider ones would not fit a quad.
template <class Isa>
struct Rows {
    static constexpr int count = std::min(lanes<Isa>, quad_rows);
    using Words = typename RowVectors<count>::Words;
    using Halves = typename RowVectors<count>::Halves;

    LIFE_HPC_INLINE static Words load(const Word* rows) {
        Words v;
        std::memcpy(&v, rows, sizeof v);
        return v;
    }
    LIFE_HPC_INLINE static void flip(Word* rows, Words cells) {
        cells ^= load(rows);
        std::memcpy(rows, &cells, sizeof cells);
    }
    /// `bits`, in the halves of words where `v` is not 0.
    LIFE_HPC_INLINE static Words where_any(Words v, Words bits) { return ~(Words)((Halves)v == 0) & bits; }
    LIFE_HPC_INLINE static Word any_lane(Words v) {
        if constexpr (count == 4) v |= __builtin_shufflevector(v, v, 2, 3, 0, 1);
        return v[0] | v[1];
    }
};

inline constexpr Word in_both_halves = 0x100000001;

template <class Isa>
void join_rows(const Word* __restrict left, int down, const Word* __restrict right, int up, int count,
               Word* __restrict out) {
    for (int i = 0; i < count; ++i) out[i] = left[i] >> down | right[i] << up;
}

template <class Isa>
Difference compare_rows(const Word* before, const Word* after) {
    using R = Rows<Isa>;
    typename R::Words columns{};
    Word rows = 0;
    for (int first = 0; first < 64; first += 32) {
        typename R::Words found{}, bits{};
        for (int lane = 0; lane < R::count; ++lane) bits[lane] = in_both_halves << lane;
        for (int i = first; i < first + 32; i += R::count, bits <<= R::count) {
            const auto changes = R::load(before + i) ^ R::load(after + i);
            columns |= changes;
            found |= R::where_any(changes, bits);
        }
        rows |= R::any_lane((found | found << 32) >> 32) << first;
    }
    return {R::any_lane(columns), rows};
}

template <class Isa>
Word copy_rows(const Word* __restrict from, Word* __restrict to) {
    Word columns = 0;
    for (int i = 0; i < 64; ++i) columns |= to[i] = from[i];
    return columns;
}

template <class Isa>
HopDifference merge_rows(const Word* from, int quads, Word* to, std::ptrdiff_t stride) {
    using R = Rows<Isa>;
    constexpr Word sides = ~(hop_inside << hop_depth & hop_inside >> hop_depth);
    typename R::Words columns{}, anywhere{}, at_sides{};
    typename R::Words bits = typename R::Words{} + in_both_halves;
    for (const Word* const end = from + quads * quad_rows; from != end; bits += bits) {
        typename R::Words in_quad{};
#pragma GCC unroll 4
        for (int i = 0; i < quad_rows; i += R::count, from += R::count, to += R::count) {
            const auto changes = (R::load(from) ^ R::load(to)) & hop_inside;
            R::flip(to, changes);
            R::flip(to - stride, changes << hop_columns);
            R::flip(to + stride, changes >> hop_columns);
            in_quad |= changes;
        }
        columns |= in_quad;
        anywhere |= R::where_any(in_quad, bits);
        at_sides |= R::where_any(in_quad & sides, bits);
    }
    const Word any = R::any_lane(anywhere);
    const Word side = R::any_lane(at_sides);
    return {R::any_lane(columns), static_cast<std::uint32_t>(any | any >> 32), static_cast<std::uint32_t>(side),
            static_cast<std::uint32_t>(side >> 32)};
}

template <class Isa>
inline constexpr RowFunctions row_functions{join_rows<Isa>, compare_rows<Isa>, copy_rows<Isa>,
                                            merge_rows<Isa>};

}  // namespace life_hpc::kernels
