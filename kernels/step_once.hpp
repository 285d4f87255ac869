#pragma once

#include <algorithm>
#include <numeric>

#include "kernels/kernel.hpp"

namespace life_hpc::kernels {

inline constexpr int most_rows_at_once = 136;

/// Advances sparse_inside of the rows by one generation, which spoils the first and the last of them.
inline void step_once(const Kernel& kernel, const CompiledRule& rule, std::span<Word> rows,
                      Scratch& scratch) {
    static constexpr auto in_order = [] {
        std::array<std::uint16_t, most_rows_at_once / group_rows + 2> groups{};
        std::iota(groups.begin(), groups.end(), 1);
        return groups;
    }();
    const std::size_t groups = (rows.size() + group_rows - 1) / group_rows + 2;
    std::array<Word, (in_order.size() + 1) * group_rows> cells;
    std::copy(rows.begin(), rows.end(), &cells[2 * group_rows]);
    std::array<std::uint8_t, in_order.size() + 1> marks;
    // With no stride, the words are their own neighbours, and only their margins suffer.
    kernel.sparse_step({rule, 1, std::span(in_order).first(groups), cells.data(), 0, marks.data()}, scratch);
    std::copy_n(&cells[2 * group_rows], rows.size(), rows.begin());
}

}  // namespace life_hpc::kernels
