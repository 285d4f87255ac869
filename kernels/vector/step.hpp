// The innermost loop: one generation of two adjacent columns.
#pragma once

#include "kernels/vector/layout.hpp"

namespace life_hpc::kernels {

/// The sums that one column carries from two rows to the next two.
template <class Isa>
class Descent {
public:
    LIFE_HPC_INLINE Descent(Sum<Isa> above, Sum<Isa> upper)
        : above_(above), upper_(upper), above_xor_upper_(above.ones ^ upper.ones) {}

    template <class Circuit>
    LIFE_HPC_INLINE CellPair<Isa> next(Circuit& circuit, Sum<Isa> lower, Sum<Isa> below,
                                       const Vec<Isa>& upper_cell, const Vec<Isa>& lower_cell) {
        const Sums<Isa> sums{above_, upper_, lower, below, above_xor_upper_, lower.ones ^ below.ones};
        above_ = lower;
        upper_ = below;
        above_xor_upper_ = sums.lower_xor_below;
        return circuit.next(sums, upper_cell, lower_cell);
    }

private:
    Sum<Isa> above_;
    Sum<Isa> upper_;
    Vec<Isa> above_xor_upper_;
};

/// The three-cell sums around columns b and c in one plane.
template <class Isa>
struct PlaneSums {
    Sum<Isa> left;
    Sum<Isa> right;
};

template <class Isa>
LIFE_HPC_INLINE PlaneSums<Isa> sum_plane(Vec<Isa> a, Vec<Isa> b, Vec<Isa> c, Vec<Isa> d) {
    return {add<Isa>(b, c, a), add<Isa>(b, c, d)};
}

/// Reads four adjacent columns a, b, c, d, and writes the next generation of b and c over a and b.
template <class Isa, class Circuit>
LIFE_HPC_INLINE void step_columns(const Layout<Isa>& layout, Circuit& circuit, Vec<Isa>* a, Vec<Isa>* b,
                                  const Vec<Isa>* c, const Vec<Isa>* d) {
    const std::ptrdiff_t last = layout.planes - 1;
    const PlaneSums<Isa> end = sum_plane<Isa>(a[last], b[last], c[last], d[last]);
    const PlaneSums<Isa> start = sum_plane<Isa>(a[0], b[0], c[0], d[0]);
    Descent<Isa> left({layout.from_above(end.left.ones), layout.from_above(end.left.twos)}, start.left);
    Descent<Isa> right({layout.from_above(end.right.ones), layout.from_above(end.right.twos)}, start.right);
    const PlaneSums<Isa> beyond{{layout.from_below(start.left.ones), layout.from_below(start.left.twos)},
                                {layout.from_below(start.right.ones), layout.from_below(start.right.twos)}};

    std::ptrdiff_t i = 0;
    for (; i + 2 <= last; i += 2) {
        const PlaneSums<Isa> lower = sum_plane<Isa>(a[i + 1], b[i + 1], c[i + 1], d[i + 1]);
        const PlaneSums<Isa> below = sum_plane<Isa>(a[i + 2], b[i + 2], c[i + 2], d[i + 2]);
        const CellPair<Isa> next_b = left.next(circuit, lower.left, below.left, b[i], b[i + 1]);
        a[i] = next_b.upper;
        a[i + 1] = next_b.lower;
        const CellPair<Isa> next_c = right.next(circuit, lower.right, below.right, c[i], c[i + 1]);
        b[i] = next_c.upper;
        b[i + 1] = next_c.lower;
    }
    if (i == last) {
        a[i] = left.next(circuit, beyond.left, beyond.left, b[i], b[i]).upper;
        b[i] = right.next(circuit, beyond.right, beyond.right, c[i], c[i]).upper;
    } else {
        const CellPair<Isa> next_b = left.next(circuit, end.left, beyond.left, b[i], b[last]);
        a[i] = next_b.upper;
        a[last] = next_b.lower;
        const CellPair<Isa> next_c = right.next(circuit, end.right, beyond.right, c[i], c[last]);
        b[i] = next_c.upper;
        b[last] = next_c.lower;
    }
}

}  // namespace life_hpc::kernels
