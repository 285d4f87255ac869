#pragma once

#include "engine/algorithms/tiles/tuning.hpp"

namespace life_hpc::detail {

/// Block sizes that suit a kernel on this processor's caches.
struct Blocking {
    explicit Blocking(const kernels::Kernel& kernel);
    bool l2_keeps_up() const { return rows_per_sheet <= tuning::widest_sheet_fed_by_l2; }
    /// The columns of a strip that go through the generations together.
    int batch(int sheets) const;
    int max_sheets(int depth) const;

    int rows_per_sheet;
    long l1_bytes;
    long l2_bytes;
};

}  // namespace life_hpc::detail
