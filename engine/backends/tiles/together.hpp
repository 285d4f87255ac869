#pragma once

#include "engine/backends/algorithm.hpp"
#include "kernels/kernel.hpp"

namespace life_hpc::detail {

/// Advances small boards of one size on the calling thread, stacked in the kernel's strips. One such board
/// alone would leave most of each vector empty. Nothing sleeps, and no board may be open.
void advance_together(std::span<Board> boards, const Rule& rule, const kernels::Kernel& kernel,
                      std::uint64_t generations);

}  // namespace life_hpc::detail
