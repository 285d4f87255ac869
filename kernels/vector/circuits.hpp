// The rules as logic circuits. Every bit of a vector is a different cell.
//
// An instruction set `Isa` gives a vector type Vec and says whether it has three-input gates: then
// Isa::ternary<table>(a, b, c) is bit 4a + 2b + c of the table. The instruction overwrites `a`, so a value
// that is not needed again goes there, to save a copy.
#pragma once

#include "kernels/target.hpp"

namespace life_hpc::kernels {

template <class Isa>
using Vec = typename Isa::Vec;

template <class Isa>
inline constexpr int lanes = sizeof(Vec<Isa>) / sizeof(Word);

/// A count from 0 to 3.
template <class Isa>
struct Sum {
    Vec<Isa> ones;
    Vec<Isa> twos;
};

/// Two calls that differ only in `c` share two of their five gates, which the compiler sees.
template <class Isa>
LIFE_HPC_INLINE Sum<Isa> add(Vec<Isa> a, Vec<Isa> b, Vec<Isa> c) {
    if constexpr (Isa::has_ternary) {
        const Vec<Isa> ones = Isa::template ternary<0x96>(c, a, b);
        return {ones, Isa::template ternary<0xd4>(a, b, ones)};
    } else {
        const Vec<Isa> differ = a ^ b;
        return {differ ^ c, (differ & c) | (a & b)};
    }
}

/// Three-cell sums of four successive rows. A circuit gives the next states in the two middle rows, whose
/// neighbourhoods have two sums in common.
template <class Isa>
struct Sums {
    Sum<Isa> above, upper, lower, below;
    Vec<Isa> above_xor_upper;  // of the ones; the previous two rows have computed it already
    Vec<Isa> lower_xor_below;
};

template <class Isa>
struct CellPair {
    Vec<Isa> upper;
    Vec<Isa> lower;
};

/// B3/S23. Both circuits come from a random search that counted shared gates at half price, so their inner
/// signals have no meaning of their own. With the sums, a cell costs 7.5 three-input or 15.5 two-input gates.
template <class Isa>
class LifeCircuit {
    using V = Vec<Isa>;

public:
    /// Measured with 16 registers: 4% here, and a loss for other rules.
    static constexpr bool gains_from_scheduling = !Isa::has_ternary;

    explicit LifeCircuit(const Sweep& /*sweep*/) {}

    LIFE_HPC_INLINE CellPair<Isa> next(const Sums<Isa>& sums, const V& upper_cell, const V& lower_cell) {
        const Sum<Isa>& p = sums.upper;
        const Sum<Isa>& q = sums.lower;
        if constexpr (Isa::has_ternary) {
            const V a = Isa::template ternary<0xe8>(p.ones, p.twos, q.twos);
            const V b = Isa::template ternary<0xd4>(p.twos, q.twos, a);
            const V c = Isa::template ternary<0xe8>(p.ones, q.ones, b);
            const V upper_odd = Isa::template ternary<0x96>(sums.above.ones, p.ones, q.ones);
            const V lower_odd = Isa::template ternary<0x96>(p.ones, q.ones, sums.below.ones);
            return {finish_ternary(a, b, c, upper_odd, sums.above.twos, upper_cell),
                    finish_ternary(a, b, c, lower_odd, sums.below.twos, lower_cell)};
        } else {
            const V ones = p.ones ^ q.ones;
            const V twos = p.twos ^ q.twos;
            const V fours = p.twos & q.twos;
            const V mixed = twos ^ q.ones;
            return {
                finish(ones, twos, fours, mixed, sums.above_xor_upper, q.ones, sums.above.twos, upper_cell),
                finish(ones, twos, fours, mixed, sums.lower_xor_below, p.ones, sums.below.twos, lower_cell)};
        }
    }

private:
    LIFE_HPC_INLINE static V finish_ternary(V a, V b, V c, V odd, V outer_twos, V cell) {
        const V d = Isa::template ternary<0xe8>(b, odd, c);
        const V three_or_four = Isa::template ternary<0x16>(d, outer_twos, a);
        return Isa::template ternary<0xe0>(three_or_four, odd, cell);
    }

    LIFE_HPC_INLINE static V finish(V ones, V twos, V fours, V mixed, V outer_xor_own, V other_ones,
                                    V outer_twos, V cell) {
        const V uneven = ones | outer_xor_own;
        const V odd = outer_xor_own ^ other_ones;
        return ~(twos ^ outer_twos ^ uneven) & ((fours ^ (mixed | uneven)) & (odd | cell));
    }
};

/// Any Life-like rule: adds up all nine cells, then looks the total up.
template <class Isa>
class AnyRuleCircuit {
    using V = Vec<Isa>;

public:
    static constexpr bool gains_from_scheduling = false;

    explicit AnyRuleCircuit(const Sweep& sweep) {
        // Bit 2 * total + alive is the next state.
        unsigned next = 0;
        for (int neighbours = 0; neighbours <= 8; ++neighbours) {
            next |= (sweep.birth >> neighbours & 1) << 2 * neighbours;
            next |= (sweep.survival >> neighbours & 1) << (2 * neighbours + 3);
        }
        for (int i = 0; i < 20; ++i) outcomes_[i] = V{} - Word{next >> i & 1};
        // A function of the total's three high bits, expanded as an XOR of products of them.
        const unsigned low = next & 15;
        const unsigned terms[] = {low, low ^ next >> 4, low ^ next >> 8,
                                  low ^ next >> 4 ^ next >> 8 ^ next >> 12, low ^ next >> 16};
        for (int i = 0; i < 5; ++i) {
            const Word inverted = terms[i] & 1;
            inversions_[i] = V{} - inverted;
            choices_[i] = ((inverted ? ~terms[i] : terms[i]) & 15) >> 1;
        }
    }

    LIFE_HPC_INLINE CellPair<Isa> next(const Sums<Isa>& sums, const V& upper_cell, const V& lower_cell) {
        return {finish(sums.upper, sums.lower, sums.above, upper_cell),
                finish(sums.upper, sums.lower, sums.below, lower_cell)};
    }

private:
    LIFE_HPC_INLINE V finish(Sum<Isa> p, Sum<Isa> q, Sum<Isa> outer, V cell) {
        const Sum<Isa> low = add<Isa>(p.ones, q.ones, outer.ones);
        const Sum<Isa> high = add<Isa>(p.twos, q.twos, outer.twos);
        const V one = low.ones;
        const V two = low.twos ^ high.ones;
        const V carry = low.twos & high.ones;
        const V four = high.twos ^ carry;
        const V eight = high.twos & carry;
        if constexpr (Isa::has_ternary) {
            const V below_four = select(two, pick(2, one, cell), pick(0, one, cell));
            const V below_eight = select(two, pick(6, one, cell), pick(4, one, cell));
            return select(eight, pick(8, one, cell), select(four, below_eight, below_four));
        } else {
            // Without a one-instruction select, it is cheaper to store all functions of two bits (up to
            // inversion) and let the rule choose among them by address.
            functions_[1] = cell & ~one;
            functions_[2] = one & ~cell;
            functions_[3] = cell ^ one;
            functions_[4] = cell & one;
            functions_[5] = cell;
            functions_[6] = one;
            functions_[7] = cell | one;
            return term(0) ^ (two & term(1)) ^ (four & (term(2) ^ (two & term(3)))) ^ (eight & term(4));
        }
    }

    LIFE_HPC_INLINE static V select(V condition, V yes, V no) {
        return Isa::template ternary<0xca>(condition, yes, no);
    }

    /// The next state if the total is `even_total` or one more. A live cell makes it 1 or more, a dead one 8
    /// or less.
    LIFE_HPC_INLINE V pick(int even_total, V one, V cell) const {
        const V* outcome = &outcomes_[2 * even_total];
        return select(one, even_total == 8 ? outcome[3] : select(cell, outcome[3], outcome[2]),
                      even_total == 0 ? outcome[0] : select(cell, outcome[1], outcome[0]));
    }

    LIFE_HPC_INLINE V term(int i) const { return functions_[choices_[i]] ^ inversions_[i]; }

    V outcomes_[20];
    V functions_[8]{};  // of (one, cell); bit 2 * one + cell - 1 of the index is the value
    V inversions_[5];
    unsigned choices_[5];
};

}  // namespace life_hpc::kernels
