// Loops over rows of cells, compiled for each kernel's instruction set.
#pragma once

#include "kernels/vector/sums.hpp"

namespace life_hpc::kernels {

template <class Isa>
LIFE_HPC_INLINE Vec<Isa> load_rows(const Word* rows) {
    Vec<Isa> v;
    std::memcpy(&v, rows, sizeof v);
    return v;
}

template <class Isa>
LIFE_HPC_INLINE void store_rows(Word* rows, Vec<Isa> v) {
    std::memcpy(rows, &v, sizeof v);
}

/// Bit i in lane i.
template <class Isa>
LIFE_HPC_INLINE Vec<Isa> lane_bits() {
    Vec<Isa> bits{};
    for (int lane = 0; lane < lanes<Isa>; ++lane) bits[lane] = Word{1} << lane;
    return bits;
}

/// `bits`, in the lanes where `v` is not 0.
template <class Isa>
LIFE_HPC_INLINE Vec<Isa> where_any(Vec<Isa> v, Vec<Isa> bits) {
    return ~(Vec<Isa>)(v == 0) & bits;
}

template <class Isa>
LIFE_HPC_INLINE Word any_lane(Vec<Isa> v) {
    Word any = 0;
    for (int lane = 0; lane < lanes<Isa>; ++lane) any |= v[lane];
    return any;
}

template <class Isa>
void join_rows(const Word* __restrict left, int down, const Word* __restrict right, int up, int count,
               Word* __restrict out) {
    for (int i = 0; i < count; ++i) out[i] = left[i] >> down | right[i] << up;
}

template <class Isa>
Difference compare_rows(const Word* before, const Word* after) {
    Vec<Isa> columns{};
    Vec<Isa> rows{};
    Vec<Isa> bits = lane_bits<Isa>();
    for (int i = 0; i < 64; i += lanes<Isa>, bits <<= lanes<Isa>) {
        const Vec<Isa> changes = load_rows<Isa>(before + i) ^ load_rows<Isa>(after + i);
        columns |= changes;
        rows |= where_any<Isa>(changes, bits);
    }
    return {any_lane<Isa>(columns), any_lane<Isa>(rows)};
}

template <class Isa>
Word copy_rows(const Word* __restrict from, Word* __restrict to) {
    Word columns = 0;
    for (int i = 0; i < 64; ++i) columns |= to[i] = from[i];
    return columns;
}

template <class Isa>
HopDifference merge_rows(const Word* from, int count, Word* to, std::ptrdiff_t stride) {
    using V = Vec<Isa>;
    V columns{}, rows{}, left_rows{}, right_rows{};
    V bits = lane_bits<Isa>();
    const V wanted = V{} + (~Word{0} >> (64 - count));
    for (int i = 0; i < count; i += lanes<Isa>, bits <<= lanes<Isa>) {
        const V old = load_rows<Isa>(to + i);
        V changes = (old ^ load_rows<Isa>(from + i)) & hop_inside;
        if (i + lanes < Isa >> count) changes = where_any<Isa>(bits & wanted, changes);
        const V left = changes << hop_columns;
        const V right = changes >> hop_columns;
        store_rows<Isa>(to + i, old ^ changes);
        store_rows<Isa>(to + i - stride, load_rows<Isa>(to + i - stride) ^ left);
        store_rows<Isa>(to + i + stride, load_rows<Isa>(to + i + stride) ^ right);
        columns |= changes;
        rows |= where_any<Isa>(changes, bits);
        left_rows |= where_any<Isa>(left, bits);
        right_rows |= where_any<Isa>(right, bits);
    }
    return {
        {any_lane<Isa>(columns), any_lane<Isa>(rows)}, any_lane<Isa>(left_rows), any_lane<Isa>(right_rows)};
}

template <class Isa>
inline constexpr RowFunctions row_functions{join_rows<Isa>, compare_rows<Isa>, copy_rows<Isa>,
                                            merge_rows<Isa>};

}  // namespace life_hpc::kernels
