#include "kernels/target.hpp"

#ifdef __x86_64__
#include <immintrin.h>

LIFE_HPC_BEGIN_TARGET("avx2")
#include "kernels/vector/vector_kernel.hpp"

namespace life_hpc::kernels {
namespace {

struct Avx2 {
    using Vec = Word __attribute__((vector_size(32)));
    using Halves = std::uint32_t __attribute__((vector_size(32)));
    using Bytes = std::uint8_t __attribute__((vector_size(32)));
    static constexpr bool has_ternary = false;

    // These are optional, and only quicker than what the compiler makes of the general code.
    using HalfVec = Word __attribute__((vector_size(16)));
    LIFE_HPC_INLINE static Vec concatenate(HalfVec low, HalfVec high) {
        return (Vec)_mm256_set_m128i((__m128i)high, (__m128i)low);
    }
    LIFE_HPC_INLINE static Word top_bits(Vec bytes) {
        return static_cast<std::uint32_t>(_mm256_movemask_epi8((__m256i)bytes));
    }
    LIFE_HPC_INLINE static Vec count_in_words(Vec v) {
        constexpr Word low_half = 0x0302020102010100;  // the bits in each number to 15
        constexpr Word high_half = 0x0403030203020201;
        const auto table = (__m256i)Vec{low_half, high_half, low_half, high_half};
        constexpr Word nibbles = 0x0f0f0f0f0f0f0f0f;
        const Vec bytes = (Vec)_mm256_shuffle_epi8(table, (__m256i)(v & nibbles)) +
                          (Vec)_mm256_shuffle_epi8(table, (__m256i)(v >> 4 & nibbles));
        return (Vec)_mm256_sad_epu8((__m256i)bytes, __m256i{});
    }
};

}  // namespace
LIFE_HPC_END_TARGET

constinit const Kernel avx2_kernel =
    vector_kernel<Avx2>("avx2", []() -> bool { return __builtin_cpu_supports("avx2"); });

}  // namespace life_hpc::kernels
#endif
