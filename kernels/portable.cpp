#include "kernels/row_functions.hpp"
#include "kernels/vector/wavefront.hpp"

namespace life_hpc::kernels {
namespace {

/// 128-bit vectors, which every 64-bit processor has: SSE2 on x86-64, NEON on Arm.
struct Portable {
    using Vec = Word __attribute__((vector_size(16)));
    using Bytes = std::uint8_t __attribute__((vector_size(16)));
    static constexpr bool has_ternary = false;
};

}  // namespace

const Kernel portable_kernel{"portable", lanes<Portable>, [] { return true; }, run_sweep<Portable>,
                             row_functions<Portable>};

}  // namespace life_hpc::kernels
