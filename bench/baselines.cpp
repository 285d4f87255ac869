#include "bench/baselines.hpp"

#include <omp.h>

#include <algorithm>
#include <cstdint>
#include <random>
#include <vector>

namespace life_hpc::bench {
namespace {

using Word = std::uint64_t;
constexpr long side = 16384;
constexpr long words = side / 64;
constexpr long stride = words + 8;  // with a copy of the opposite edge on either side

#ifdef __x86_64__
__attribute__((target_clones("avx512f", "avx2", "default")))
#endif
void step_row(const Word* __restrict up, const Word* __restrict row, const Word* __restrict down, Word* __restrict out) {
    Word ones[words + 2];
    Word twos[words + 2];
    for (long x = 0; x < words + 2; ++x) {
        ones[x] = up[x] ^ down[x] ^ row[x];
        twos[x] = (up[x] & down[x]) | ((up[x] ^ down[x]) & row[x]);
    }
    for (long x = 1; x <= words; ++x) {
        const Word a = ones[x] << 1 | ones[x - 1] >> 63;
        const Word b = ones[x] >> 1 | ones[x + 1] << 63;
        const Word c = twos[x] << 1 | twos[x - 1] >> 63;
        const Word d = twos[x] >> 1 | twos[x + 1] << 63;
        const Word uneven = (a ^ b) | (a ^ ones[x]);
        out[x] =
            ~(c ^ d ^ twos[x] ^ uneven) & ((c & d) ^ ((c ^ d ^ b) | uneven)) & ((a ^ b ^ ones[x]) | row[x]);
    }
    out[0] = out[words];
    out[words + 1] = out[1];
}

}  // namespace

void streaming(benchmark::State& state) {
    std::vector<Word> now(side * stride);
    std::vector<Word> next(now.size());
    std::generate(now.begin(), now.end(), std::mt19937_64(1));
    while (state.KeepRunning()) {
#pragma omp parallel for
        for (long y = 0; y < side; ++y) {
            step_row(&now[(y + side - 1) % side * stride], &now[y * stride], &now[(y + 1) % side * stride],
                     &next[y * stride]);
        }
        now.swap(next);
    }
    report_rate(state, side * side);
}

void ceiling(benchmark::State& state) {
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2")) {
        constexpr long rounds = 10'000'000;
        constexpr double instructions_a_round = 12;
        const bool avx512 = __builtin_cpu_supports("avx512f");
        while (state.KeepRunning()) {
#pragma omp parallel
            {
#define LIFE_HPC_TWELVE_TIMES(instruction)                                                             \
    for (long round = 0; round < rounds; ++round)                                                      \
    asm volatile(".irp n,0,1,2,3,4,5,6,7,8,9,10,11\n" instruction "\n.endr" ::                         \
                     : "xmm0", "xmm1", "xmm2", "xmm3", "xmm4", "xmm5", "xmm6", "xmm7", "xmm8", "xmm9", \
                       "xmm10", "xmm11")
                if (avx512) {
                    LIFE_HPC_TWELVE_TIMES("vpternlogq $0xe8, %%zmm14, %%zmm15, %%zmm\\n");
                } else {
                    LIFE_HPC_TWELVE_TIMES("vpxor %%ymm14, %%ymm15, %%ymm\\n");
                }
                asm volatile("vzeroupper");
            }
        }
        report_rate(
            state, instructions_a_round * rounds * omp_get_max_threads() * (avx512 ? 512 / 8.0 : 256 / 15.0));
        return;
    }
#endif
    state.SkipWithError("needs AVX2 or AVX-512");
}

}  // namespace life_hpc::bench
