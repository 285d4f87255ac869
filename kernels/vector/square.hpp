// The vector kernel for HashLife's smallest squares. Their rows are folded as a sparse step's are.
#pragma once

#include "kernels/row_functions.hpp"
#include "kernels/vector/rule_runner.hpp"

namespace life_hpc::kernels {

/// A leaf's rows from `first` on, in the lower halves of words.
template <class Isa, int... lane>
LIFE_HPC_INLINE Vec<Isa> widened_rows(const std::uint32_t* first,
                                      std::integer_sequence<int, lane...> /*lanes*/) {
    return Vec<Isa>{first[lane]...};
}

template <class Isa>
void step_square(const CompiledRule& rule, const std::array<const Leaf*, 4>& quarters, int generations,
                 Leaf& middle) {
    using V = Vec<Isa>;
    constexpr int L = lanes<Isa>;
    constexpr int folds = 2 * leaf_side / L;
    constexpr auto all_lanes = std::make_integer_sequence<int, L>();
    V cells[folds + 2];
#pragma GCC unroll 16
    for (int fold = 0; fold < folds; fold += L) {
#pragma GCC unroll 8
        for (int lane = 0; lane < L; ++lane) {
            const int row = lane * folds + fold;
            const Leaf* const* pair = &quarters[row / leaf_side * 2];
            cells[fold + lane] = widened_rows<Isa>(&(*pair[0])[row % leaf_side], all_lanes) |
                                 widened_rows<Isa>(&(*pair[1])[row % leaf_side], all_lanes) << leaf_side;
        }
        Layout<Isa>::transpose_lanes(cells + fold);
    }
    RuleRunner<Isa>(rule).template step_rows<folds>(cells, cells, folds, generations);
#pragma GCC unroll 16
    for (int fold = 0; fold < folds; fold += L) {
        Layout<Isa>::transpose_lanes(cells + fold);
#pragma GCC unroll 8
        for (int lane = 0; lane < L; ++lane) {
            const int row = lane * folds + fold - leaf_side / 2;
            if (row < 0 || row >= leaf_side) continue;
            const V rows = cells[fold + lane] >> leaf_side / 2;
            for (int i = 0; i < L; ++i) middle[row + i] = static_cast<std::uint32_t>(rows[i]);
        }
    }
}

}  // namespace life_hpc::kernels
