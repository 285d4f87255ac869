#pragma once

#include "kernels/vector/sums.hpp"

namespace life_hpc::kernels {

/// A number for each bit of a vector, modulo 2^bits: a vector for each binary digit, from the lowest.
template <class Isa, int bits>
struct SlicedNumber {
    using V = Vec<Isa>;

    V digits[bits];

    LIFE_HPC_INLINE static SlicedNumber all(int value) {
        SlicedNumber number;
#pragma GCC unroll 20
        for (int i = 0; i < bits; ++i) number.digits[i] = V{} - static_cast<Word>(value >> i & 1);
        return number;
    }

    /// A shorter one is taken as signed.
    template <int other_bits>
    LIFE_HPC_INLINE void add_signed(const SlicedNumber<Isa, other_bits>& other) {
        V carry = digits[0] & other.digits[0];
        digits[0] ^= other.digits[0];
#pragma GCC unroll 20
        for (int i = 1; i < bits; ++i) {
            // In this form a carry waits for one gate, not two.
            const V addend = other.digits[std::min(i, other_bits - 1)];
            const V differ = digits[i] ^ addend;
            digits[i] = differ ^ carry;
            carry = chosen<Isa>(differ, carry, addend);
        }
    }

    /// Adds 2^digit for each of the two that is set, and returns the carry to the next digit.
    LIFE_HPC_INLINE V add_at(int digit, V first, V second) {
        const Sum<Isa> sum = add<Isa>(first, second, digits[digit]);
        digits[digit] = sum.ones;
        return sum.twos;
    }

    LIFE_HPC_INLINE void carry_into(int digit, V carry) {
#pragma GCC unroll 20
        for (int i = digit; i < bits; ++i) {
            digits[i] ^= carry;
            carry &= ~digits[i];
        }
    }

    /// Adds a + b - c - d.
    LIFE_HPC_INLINE void add_difference(V a, V b, V c, V d) {
        // With the last two inverted the sum is 2 too large, which is taken from its upper digits.
        const Sum<Isa> three = add<Isa>(a, b, ~c);
        const V carry = three.ones & ~d;
        add_signed(SlicedNumber<Isa, 3>{{~(three.ones ^ d), ~(three.twos ^ carry), ~(three.twos | carry)}});
    }
};

}  // namespace life_hpc::kernels
