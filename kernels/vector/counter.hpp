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

/// Counts cells with carry-save adders. It starts as all zero bytes.
///
/// It takes four columns at a time, and their folds in fours, so a mask must be 0 in any folds to spare.
template <class Isa>
class Counter {
    using V = Vec<Isa>;

public:
    using Columns = std::array<V*, 4>;

    /// What the mask leaves of them.
    [[gnu::noinline]] LIFE_HPC_INNER_LOOP void add_masked(const Columns columns, const V* mask, int folds) {
        add_columns(Masked{columns, mask}, folds);
    }
    /// Where that differs from the `kept` columns, which it then replaces, in a form of its own.
    [[gnu::noinline]] LIFE_HPC_INNER_LOOP void replace_kept(const Columns columns, const V* mask,
                                                            const Columns kept, int folds) {
        add_columns(Replacing{{columns, mask}, kept}, folds);
    }
    [[gnu::noinline]] LIFE_HPC_INNER_LOOP void add_kept(const Columns kept, int folds) {
        add_columns(Kept{kept}, folds);
    }
    [[gnu::noinline]] LIFE_HPC_INNER_LOOP void add_differences(const Columns kept, const Columns others,
                                                               int folds) {
        add_columns(Differences{{kept}, {others}}, folds);
    }
    /// Makes plain cells of a kept column.
    static void restore(V* kept, int folds) {
        for (int i = 0; i < folds && !Isa::has_ternary; i += 2) kept[i + 1] ^= kept[i];
    }

    /// The 16-bit sums hold this many columns of max_folds folds.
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
        LIFE_HPC_INLINE Two operator^(Two other) const {
            return {first ^ other.first, second ^ other.second};
        }
    };

    // Each of these gives a column's bits in a fold and the next.
    struct Masked {
        Columns columns;
        const V* mask;
        LIFE_HPC_INLINE Two operator()(int column, int i) const {
            const V first = columns[column][i] & mask[i];
            const V second = columns[column][i + 1] & mask[i + 1];
            return {first, Isa::has_ternary ? second : first ^ second};
        }
    };
    struct Kept {
        Columns columns;
        LIFE_HPC_INLINE Two operator()(int column, int i) const {
            return {columns[column][i], columns[column][i + 1]};
        }
    };
    struct Differences {
        Kept one, other;
        LIFE_HPC_INLINE Two operator()(int column, int i) const { return one(column, i) ^ other(column, i); }
    };
    struct Replacing {
        Masked fresh;
        Columns kept;
        LIFE_HPC_INLINE Two operator()(int column, int i) const {
            const Two bits = fresh(column, i);
            const Two old{kept[column][i], kept[column][i + 1]};
            kept[column][i] = bits.first;
            kept[column][i + 1] = bits.second;
            return bits ^ old;
        }
    };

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

    template <class Source>
    LIFE_HPC_INLINE static Two add_column(V& ones, const Source& source, int column, int i) {
        return add_four(ones, source(column, i), source(column, i + 2));
    }

    template <class Source>
    LIFE_HPC_INLINE void add_columns(const Source source, int folds) {
        V ones = ones_;
        V twos = twos_;
        V fours = fours_;
        V eights = eights_;
        V sixteens{};
        for (int i = 0; i < folds; i += 4) {
            const Two first = add_four(twos, add_column(ones, source, 0, i), add_column(ones, source, 1, i));
            const Two second = add_four(twos, add_column(ones, source, 2, i), add_column(ones, source, 3, i));
            sixteens += count_in_bytes<Isa>(add_two(eights, add_four(fours, first, second)));
        }
        ones_ = ones;
        twos_ = twos;
        fours_ = fours;
        eights_ = eights;
        even_sixteens_ += sixteens & even_bytes;
        odd_sixteens_ += sixteens >> 8 & even_bytes;
    }

    V ones_, twos_, fours_, eights_, even_sixteens_, odd_sixteens_;
};

}  // namespace life_hpc::kernels
