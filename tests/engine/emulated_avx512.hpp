#pragma once

#include "kernels/kernel.hpp"

namespace life_hpc::test {

/// The AVX-512 kernel's own code, eight lanes and three-input circuits, with its one intrinsic written out.
/// This tests it on processors that cannot run it.
extern const kernels::Kernel emulated_avx512_kernel;

}  // namespace life_hpc::test
