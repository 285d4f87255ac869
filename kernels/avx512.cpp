#include "kernels/target.hpp"

#ifdef __x86_64__
#include <immintrin.h>

LIFE_HPC_BEGIN_TARGET("avx512f")
#include "kernels/vector/vector_kernel.hpp"

namespace life_hpc::kernels {
namespace {

struct Avx512 {
    using Vec = Word __attribute__((vector_size(64)));
    using Halves = std::uint32_t __attribute__((vector_size(64)));
    static constexpr bool has_ternary = true;

    template <int table>
    LIFE_HPC_INLINE static Vec ternary(Vec a, Vec b, Vec c) {
#ifdef __clang__
        return (Vec)_mm512_ternarylogic_epi64((__m512i)a, (__m512i)b, (__m512i)c, table);
#else
        // With the intrinsic's casts, GCC carries each value round the loop in both types.
        asm("vpternlogq %3, %2, %1, %0" : "+v"(a) : "v"(b), "vm"(c), "n"(table));
        return a;
#endif
    }
};

}  // namespace
LIFE_HPC_END_TARGET

constinit const Kernel avx512_kernel =
    vector_kernel<Avx512>("avx512", []() -> bool { return __builtin_cpu_supports("avx512f"); });

}  // namespace life_hpc::kernels
#endif
