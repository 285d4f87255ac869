// The two generators behind the draws, on a word or on each word of a vector. They need only additions,
// rotations and XORs, which every vector unit has. Written out, since no library has them for any vector.
#pragma once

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
    LIFE_HPC_INLINE void encrypt(Word seed) {
        const Word parity = seed ^ 0x1bd11bdaa9fc1a22;
        a += seed;
        four_rounds<14, 16, 52, 57, 23, 40, 5, 37>();
        d += parity + 1;
        four_rounds<25, 33, 46, 12, 58, 22, 32, 32>();
        c += parity;
        d += seed + 2;
        four_rounds<14, 16, 52, 57, 23, 40, 5, 37>();
        b += parity;
        c += seed;
        d += 3;
        mix<25>(a, b);
        mix<33>(c, d);
    }

    /// Takes the four words as the state of Blackman and Vigna's xoshiro256++.
    LIFE_HPC_INLINE Words next() {
        const Words result = rotated_up<Isa, 23>(a + d) + a;
        *this = {xor_of(a, b, d), xor_of(c, a, b), xor_of(b << 17, a, c), rotated_up<Isa, 45>(b ^ d)};
        return result;
    }

private:
    LIFE_HPC_INLINE static Words xor_of(Words x, Words y, Words z) {
        if constexpr (requires { Isa::template ternary<0x96>(x, y, z); }) {
            return Isa::template ternary<0x96>(x, y, z);
        } else {
            return x ^ (y ^ z);
        }
    }

    template <int bits>
    LIFE_HPC_INLINE static void mix(Words& sum, Words& other) {
        sum += other;
        other = rotated_up<Isa, bits>(other) ^ sum;
    }

    template <int r0, int r1, int r2, int r3, int r4, int r5, int r6, int r7>
    LIFE_HPC_INLINE void four_rounds() {
        mix<r0>(a, b), mix<r1>(c, d);
        mix<r2>(a, d), mix<r3>(c, b);
        mix<r4>(a, b), mix<r5>(c, d);
        mix<r6>(a, d), mix<r7>(c, b);
    }
};

}  // namespace life_hpc::kernels
