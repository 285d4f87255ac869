#include "kernels/target.hpp"

#ifdef __x86_64__
LIFE_HPC_BEGIN_TARGET("avx2")
#include "kernels/vector/vector_kernel.hpp"

namespace life_hpc::kernels {
namespace {

struct Avx2 {
    using Vec = Word __attribute__((vector_size(32)));
    using Bytes = std::uint8_t __attribute__((vector_size(32)));
    static constexpr bool has_ternary = false;
};

}  // namespace
LIFE_HPC_END_TARGET

constinit const Kernel avx2_kernel =
    vector_kernel<Avx2>("avx2", []() -> bool { return __builtin_cpu_supports("avx2"); });

}  // namespace life_hpc::kernels
#endif
