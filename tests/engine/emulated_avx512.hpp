#pragma once

#include "kernels/kernel.hpp"

namespace life_hpc::test {

/// The AVX-512 kernel's own code, eight lanes and three-input circuits, with its one intrinsic written out.
/// This tests it on processors that cannot run it.
extern const kernels::Kernel emulated_avx512_kernel;

inline std::vector<const kernels::Kernel*> kernels_to_test() {
    std::vector<const kernels::Kernel*> all = kernels::supported_kernels();
    all.push_back(&emulated_avx512_kernel);
    return all;
}

}  // namespace life_hpc::test
