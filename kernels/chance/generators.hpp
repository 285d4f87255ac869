// The two generators behind the draws, on a word or on each word of a vector. They need only additions,
// rotations and XORs, which every vector unit has. Written out, since no library has them for any vector.
#pragma once

#include "kernels/gates.hpp"
#include "kernels/target.hpp"

namespace life_hpc::kernels {

template <class Isa, int bits, class Words>
LIFE_HPC_INLINE Words rotated_up(Words words) {
    if constexpr (requires { Isa::template rotate_all_up<bits>(words); }) {
        return Isa::template rotate_all_up<bits>(words);
    } else {
        return words << bits | words >> (64 - bits);
    }
}

template <class Isa, class Words>
struct Generator {
    Words a, b, c, d;

    /// Replaces a counter by its Threefry4x64-13, of Salmon, Moraes, Dror and Shaw, under the key {seed}.
    LIFE_HPC_INLINE void encrypt(Word seed) { encrypt_all<1>(this, seed); }

    /// Their rounds take turns, which keeps the processor busier.
    template <int count, int round = 0>
    LIFE_HPC_INLINE static void encrypt_all(Generator* counters, Word seed) {
#pragma GCC unroll 2
        for (int i = 0; i < count; ++i) counters[i].template mix<round>(seed);
        if constexpr (round < 12) encrypt_all<count, round + 1>(counters, seed);
    }

    /// Takes the four words as the state of Blackman and Vigna's xoshiro256+. Its lowest bits are
    /// linear in the state, but that takes over 256 outputs to show, and no stream has a hundred.
    LIFE_HPC_INLINE Words next() {
        const Words result = a + d;
        const Words mixed = b ^ d;
        const Words next_c = xor_of(b << 17, a, c);
        *this = {a ^ mixed, xor_of(c, a, b), next_c, rotated_up<Isa, 45>(mixed)};
        return result;
    }

private:
    LIFE_HPC_INLINE static Words xor_of(Words x, Words y, Words z) {
        if constexpr (requires { Isa::template ternary<gates::parity>(x, y, z); }) {
            return Isa::template ternary<gates::parity>(x, y, z);
        } else {
            return x ^ (y ^ z);
        }
    }

    template <int round>
    LIFE_HPC_INLINE void mix(Word seed) {
        if constexpr (round % 4 == 0) {
            constexpr int turn = round / 4;
            const Word key[]{seed, 0, 0, 0, seed ^ 0x1bd11bdaa9fc1a22};
            a += key[turn % 5];
            b += key[(turn + 1) % 5];
            c += key[(turn + 2) % 5];
            d += key[(turn + 3) % 5] + turn;
        }
        constexpr int bits[8][2]{{14, 16}, {52, 57}, {23, 40}, {5, 37},
                                 {25, 33}, {46, 12}, {58, 22}, {32, 32}};
        Words& first = round % 2 == 0 ? b : d;
        Words& second = round % 2 == 0 ? d : b;
        a += first;
        c += second;
        first = rotated_up<Isa, bits[round % 8][0]>(first) ^ a;
        second = rotated_up<Isa, bits[round % 8][1]>(second) ^ c;
    }
};

}  // namespace life_hpc::kernels
