#pragma once

#include <numeric>

#include "engine/algorithms/tiles/pass.hpp"

namespace life_hpc::detail {

/// Advances up to 160 rows by one generation, which spoils the outermost rows and columns.
inline void step_once(const PassContext& context, std::span<Word> rows) {
    using kernels::quad_rows;
    static constexpr auto in_order = [] {
        std::array<std::uint16_t, 40> quads{};
        std::iota(quads.begin(), quads.end(), 0);
        return quads;
    }();
    const auto quads = static_cast<std::size_t>(divide_up(std::ssize(rows), quad_rows * context.kernel.lanes) * context.kernel.lanes);
    std::array<Word, in_order.size() * quad_rows> cells, results;
    std::fill(std::copy(rows.begin(), rows.end(), cells.begin()), cells.begin() + quads * quad_rows, 0);
    context.kernel.run_rows({context.masks(), 1, std::span(in_order).first(quads), cells.data(), results.data()});
    std::copy_n(results.begin(), rows.size(), rows.begin());
}

}  // namespace life_hpc::detail
