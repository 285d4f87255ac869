#pragma once

#include <span>

#include "kernels/kernel.hpp"
#include "life_hpc/board.hpp"
#include "life_hpc/rule.hpp"

namespace life_hpc::detail {

/// Advances small boards of one size on the calling thread, stacked in the kernel's strips. One such board
/// alone would leave most of each vector empty. Nothing sleeps, and no board may be open.
void advance_together(std::span<Board> boards, const Rule& rule, const kernels::Kernel& kernel,
                      std::uint64_t generations);

}  // namespace life_hpc::detail
