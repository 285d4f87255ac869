#include "kernels/target.hpp"

#ifdef __x86_64__
#include <immintrin.h>

LIFE_HPC_BEGIN_TARGET("avx512f")
#include "kernels/vector/avx2_shortcuts.hpp"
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

    LIFE_HPC_INLINE static Vec rotate_up(Vec v, Vec bits) {
        return (Vec)_mm512_maskz_rolv_epi64(0xff, (__m512i)v, (__m512i)bits);
    }

    template <int bits>
    LIFE_HPC_INLINE static Vec rotate_all_up(Vec v) {
        return (Vec)_mm512_maskz_rol_epi64(0xff, (__m512i)v, bits);
    }

    LIFE_HPC_INLINE static Word words_with_any(Vec v) {
        return _mm512_test_epi64_mask((__m512i)v, (__m512i)v);
    }

    using Half = Avx2Shortcuts::Vec;
    LIFE_HPC_INLINE static Half low(Vec v) { return __builtin_shufflevector(v, v, 0, 1, 2, 3); }
    LIFE_HPC_INLINE static Half high(Vec v) { return __builtin_shufflevector(v, v, 4, 5, 6, 7); }
    LIFE_HPC_INLINE static Vec load_halves(const Word* low, const Word* high) {
        return (Vec)_mm512_mask_broadcast_i64x4(
            _mm512_castsi256_si512(_mm256_loadu_si256((const __m256i*)low)), 0xf0,
            _mm256_loadu_si256((const __m256i*)high));
    }
    LIFE_HPC_INLINE static void store_halves(Vec v, Word* first, Word* second) {
        _mm256_storeu_si256((__m256i*)first, (__m256i)low(v));
        _mm256_storeu_si256((__m256i*)second, _mm512_maskz_extracti64x4_epi64(0xff, (__m512i)v, 1));
    }
    LIFE_HPC_INLINE static Word top_bits(Vec bytes) {
        return Avx2Shortcuts::top_bits(low(bytes)) | Avx2Shortcuts::top_bits(high(bytes)) << 32;
    }
    LIFE_HPC_INLINE static Vec count_in_words(Vec v) {
        return __builtin_shufflevector(Avx2Shortcuts::count_in_words(low(v)),
                                       Avx2Shortcuts::count_in_words(high(v)), 0, 1, 2, 3, 4, 5, 6, 7);
    }
};

}  // namespace
LIFE_HPC_END_TARGET

constinit const Kernel avx512_kernel = vector_kernel<Avx512>(
    "avx512", Circuits::avx512, []() -> bool { return __builtin_cpu_supports("avx512f"); });

}  // namespace life_hpc::kernels
#endif
