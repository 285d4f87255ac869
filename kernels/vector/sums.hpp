// Adding up cells with logic gates. Every bit of a vector is a different cell.
//
// An instruction set `Isa` gives a vector type Vec and says whether it has three-input gates: then
// Isa::ternary<table>(a, b, c) is bit 4a + 2b + c of the table. The instruction overwrites `a`, so a value
// that is not needed again goes there, to save a copy. One without them may have Isa::select(mask, a, b),
// which takes a's bits where the mask is set, and b's elsewhere.
#pragma once

#include "kernels/gates.hpp"
#include "kernels/target.hpp"

namespace life_hpc::kernels {

template <class Isa>
using Vec = typename Isa::Vec;

template <class Isa>
inline constexpr int lanes = sizeof(Vec<Isa>) / sizeof(Word);

template <class Isa>
inline constexpr bool has_select = requires(Vec<Isa> v) {
    Isa::select(v, v, v);
};

template <class Isa>
LIFE_HPC_INLINE Vec<Isa> chosen(Vec<Isa> mask, Vec<Isa> where_set, Vec<Isa> elsewhere) {
    if constexpr (Isa::has_ternary) {
        return Isa::template ternary<gates::select>(mask, where_set, elsewhere);
    } else {
        return elsewhere ^ ((elsewhere ^ where_set) & mask);
    }
}

/// A count from 0 to 3.
template <class Isa>
struct Sum {
    Vec<Isa> ones;
    Vec<Isa> twos;
};

/// Two calls that differ only in `c` share the gates that do not read it, which the compiler sees.
template <class Isa>
LIFE_HPC_INLINE Sum<Isa> add(Vec<Isa> a, Vec<Isa> b, Vec<Isa> c) {
    if constexpr (Isa::has_ternary) {
        const Vec<Isa> ones = Isa::template ternary<gates::parity>(c, a, b);
        return {ones, Isa::template ternary<gates::majority_with_not_third>(a, b, ones)};
    } else if constexpr (has_select<Isa>) {
        return {a ^ b ^ c, Isa::select(a ^ b, c, a)};
    } else {
        const Vec<Isa> differ = a ^ b;
        return {differ ^ c, (differ & c) | (a & b)};
    }
}

/// The count of a cell and its left and right neighbours, in the two bits that are cheapest to get.
template <class Isa>
struct RowSum {
    Vec<Isa> ones;
    Vec<Isa> other;  ///< the twos; with only two-input gates, whether the count is 1 or 2

    LIFE_HPC_INLINE Vec<Isa> twos() const {
        return Isa::has_ternary || has_select<Isa> ? other : ones ^ other;
    }
};

/// Without three-input gates, a sum is made from the differences between adjacent cells. Each serves two
/// columns, so a step leaves the one to its right in place of the cell, and expects `left` to be such a one.
template <class Isa>
inline constexpr bool keeps_differences = !Isa::has_ternary;

template <class Isa>
LIFE_HPC_INLINE RowSum<Isa> sum_row(Vec<Isa> left, Vec<Isa>& cell, Vec<Isa> right) {
    if constexpr (has_select<Isa>) {
        const RowSum<Isa> sum{left ^ right, Isa::select(left, right, cell)};
        cell ^= right;
        return sum;
    } else if constexpr (keeps_differences<Isa>) {
        cell ^= right;
        return {left ^ right, left | cell};
    } else {
        const Sum<Isa> sum = add<Isa>(right, cell, left);
        return {sum.ones, sum.twos};
    }
}

}  // namespace life_hpc::kernels
