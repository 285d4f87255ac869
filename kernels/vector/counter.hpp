#pragma once

#include "kernels/vector/sums.hpp"

namespace life_hpc::kernels {

/// Counts one generation's live cells with carry-save adders, separately in each byte of the vector.
/// It starts as all zero bytes.
template <class Isa>
class Counter {
    using V = Vec<Isa>;

public:
    /// Counts what the mask leaves of two columns. Reads up to the next multiple of four planes.
    LIFE_HPC_INLINE void add_columns(const V* a, const V* b, const V* mask, int planes) {
        V ones = ones_;
        V twos = twos_;
        V fours = fours_;
        V eights{};
        for (int i = 0; i < planes; i += 4) {
            const V first = carry(twos, carry(ones, a[i] & mask[i], b[i] & mask[i]),
                                  carry(ones, a[i + 1] & mask[i + 1], b[i + 1] & mask[i + 1]));
            const V second = carry(twos, carry(ones, a[i + 2] & mask[i + 2], b[i + 2] & mask[i + 2]),
                                   carry(ones, a[i + 3] & mask[i + 3], b[i + 3] & mask[i + 3]));
            eights += count_in_bytes(carry(fours, first, second));
        }
        ones_ = ones;
        twos_ = twos;
        fours_ = fours;
        even_eights_ += eights & even_bytes;
        odd_eights_ += eights >> 8 & even_bytes;
    }

    /// The 16-bit sums hold this many columns of max_planes planes.
    static constexpr int columns_between_flushes = 256;

    /// Moves the counts to one total for each byte.
    void flush(std::uint64_t* totals) {
        const V rest = count_in_bytes(ones_) + (count_in_bytes(twos_) << 1) + (count_in_bytes(fours_) << 2);
        for (int lane = 0; lane < lanes<Isa>; ++lane) {
            for (int byte = 0; byte < 8; ++byte) {
                const Word eights =
                    (byte % 2 == 0 ? even_eights_ : odd_eights_)[lane] >> 16 * (byte / 2) & 0xffff;
                totals[8 * lane + byte] += 8 * eights + (rest[lane] >> 8 * byte & 0xff);
            }
        }
        ones_ = twos_ = fours_ = even_eights_ = odd_eights_ = V{};
    }

private:
    static constexpr Word even_bytes = 0x00ff00ff00ff00ff;

    LIFE_HPC_INLINE static V carry(V& digit, V a, V b) {
        const Sum<Isa> sum = add<Isa>(a, b, digit);
        digit = sum.ones;
        return sum.twos;
    }

    LIFE_HPC_INLINE static V count_in_bytes(V v) {
        v -= v >> 1 & 0x5555555555555555;
        v = (v & 0x3333333333333333) + (v >> 2 & 0x3333333333333333);
        return (v + (v >> 4)) & 0x0f0f0f0f0f0f0f0f;
    }

    V ones_, twos_, fours_, even_eights_, odd_eights_;
};

}  // namespace life_hpc::kernels
