#pragma once

#include "kernels/kernel.hpp"

namespace life_hpc::detail {

/// Block sizes that suit a kernel on this processor's caches.
struct Blocking {
    explicit Blocking(const kernels::Kernel& kernel);
    /// Whether the L2 cache can feed the kernel. Narrow vectors take so many gates that it does.
    bool l2_keeps_up() const { return rows_per_sheet <= 256; }
    /// The columns of a strip that go through the generations together.
    int batch(int sheets) const;
    int max_sheets(int depth) const;

    int rows_per_sheet;
    long l1_bytes;
    long l2_bytes;
};

}  // namespace life_hpc::detail
