#pragma once

#include "kernels/vector/sums.hpp"

namespace life_hpc::kernels {

template <class Isa>
LIFE_HPC_INLINE Vec<Isa> count_in_bytes(Vec<Isa> v) {
    v -= v >> 1 & 0x5555555555555555;
    v = (v & 0x3333333333333333) + (v >> 2 & 0x3333333333333333);
    return (v + (v >> 4)) & 0x0f0f0f0f0f0f0f0f;
}

template <class Isa>
LIFE_HPC_INLINE Vec<Isa> count_in_words(Vec<Isa> v) {
    if constexpr (requires { Isa::count_in_words(v); }) {
        return Isa::count_in_words(v);
    } else {
        v = count_in_bytes<Isa>(v);
        v += v >> 32;
        v += v >> 16;
        return (v + (v >> 8)) & 0xff;
    }
}

/// Counts one generation's live cells with carry-save adders. It starts as all zero bytes.
template <class Isa>
class Counter {
    using V = Vec<Isa>;

public:
    /// Counts what the mask leaves of four columns.
    [[gnu::noinline]] LIFE_HPC_INNER_LOOP void add_columns(const V* const (&columns)[4], const V* mask,
                                                           int sheets) {
        V ones = ones_;
        V twos = twos_;
        V fours = fours_;
        V eights = eights_;
        V sixteens{};
        int i = 0;
        for (; i + 4 <= sheets; i += 4) {
            const Two first =
                add_four(twos, add_sheet(ones, columns, mask, i), add_sheet(ones, columns, mask, i + 1));
            const Two second =
                add_four(twos, add_sheet(ones, columns, mask, i + 2), add_sheet(ones, columns, mask, i + 3));
            sixteens += count_in_bytes<Isa>(add_two(eights, add_four(fours, first, second)));
        }
        for (; i < sheets; ++i) {
            const V four = add_two(twos, add_sheet(ones, columns, mask, i));
            const V eight = fours & four;
            sixteens += count_in_bytes<Isa>(eights & eight);
            fours ^= four;
            eights ^= eight;
        }
        ones_ = ones;
        twos_ = twos;
        fours_ = fours;
        eights_ = eights;
        even_sixteens_ += sixteens & even_bytes;
        odd_sixteens_ += sixteens >> 8 & even_bytes;
    }

    /// The 16-bit sums hold this many columns of max_sheets sheets.
    static constexpr int columns_between_flushes = 512;

    /// Returns the count, and starts again.
    std::uint64_t flush() {
        const V rest = count_in_words<Isa>(ones_) + (count_in_words<Isa>(twos_) << 1) +
                       (count_in_words<Isa>(fours_) << 2) + (count_in_words<Isa>(eights_) << 3);
        std::uint64_t total = 0;
        for (int lane = 0; lane < lanes<Isa>; ++lane) {
            total += rest[lane];
            for (int bit = 0; bit < 64; bit += 16)
                total +=
                    16 * ((even_sixteens_[lane] >> bit & 0xffff) + (odd_sixteens_[lane] >> bit & 0xffff));
        }
        ones_ = twos_ = fours_ = eights_ = even_sixteens_ = odd_sixteens_ = V{};
        return total;
    }

private:
    static constexpr Word even_bytes = 0x00ff00ff00ff00ff;

    /// Two bits of one weight. Without three-input gates they are held as the first and their XOR, in which
    /// form two adders take eight gates, not ten (Demenkov, Kojevnikov, Kulikov and Yaroslavtsev, 2010).
    struct Two {
        V first;
        V second;
    };

    LIFE_HPC_INLINE static Two masked(V a, V b, V mask) {
        return {a & mask, (Isa::has_ternary ? b : a ^ b) & mask};
    }

    /// Adds the bits to the digit, and returns the carry.
    LIFE_HPC_INLINE static V add_two(V& digit, Two bits) {
        if constexpr (Isa::has_ternary) {
            const Sum<Isa> sum = add<Isa>(bits.first, bits.second, digit);
            digit = sum.ones;
            return sum.twos;
        } else {
            const V uneven = (bits.first ^ digit) | bits.second;
            digit ^= bits.second;
            return uneven ^ digit;
        }
    }

    LIFE_HPC_INLINE static Two add_four(V& digit, Two a, Two b) {
        if constexpr (Isa::has_ternary) {
            return {add_two(digit, a), add_two(digit, b)};
        } else {
            const V uneven = (a.first ^ digit) | a.second;
            const V between = digit ^ a.second;
            digit = between ^ b.second;
            return {uneven ^ between, uneven ^ ((b.first ^ between) & ~b.second)};
        }
    }

    LIFE_HPC_INLINE static Two add_sheet(V& ones, const V* const (&columns)[4], const V* mask, int i) {
        return add_four(ones, masked(columns[0][i], columns[1][i], mask[i]),
                        masked(columns[2][i], columns[3][i], mask[i]));
    }

    V ones_, twos_, fours_, eights_, even_sixteens_, odd_sixteens_;
};

}  // namespace life_hpc::kernels
