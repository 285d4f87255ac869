// Cells that are dying, as a binary counter in bit planes.
#pragma once

#include "kernels/planes/automaton.hpp"
#include "kernels/vector/sums.hpp"

namespace life_hpc::kernels {

/// The ages of some vectors of cells, whose planes lie `stride` vectors apart.
template <class Isa>
class Ages {
    using V = Vec<Isa>;

public:
    Ages(int states, std::ptrdiff_t stride)
        : bits_(planes_for(states) - 1), last_(states - 2), stride_(stride) {}

    LIFE_HPC_INLINE V dying(const V* ages) const {
        V any{};
        for (int bit = 0; bit < bits_; ++bit) any |= ages[bit * stride_];
        return any;
    }

    /// From plane 0 to the live cells, and back.
    LIFE_HPC_INLINE void remove_dying(V* cells, const V* ages, int count) const {
        for (int bit = 0; bit < bits_; ++bit, ages += stride_) {
            for (int i = 0; i < count; ++i) cells[i] &= ~ages[i];
        }
    }
    LIFE_HPC_INLINE void add_dying(V* cells, const V* ages, int count) const {
        for (int bit = 0; bit < bits_; ++bit, ages += stride_) {
            for (int i = 0; i < count; ++i) cells[i] |= ages[i];
        }
    }

    /// Takes the dying cells out of `next`, which the rule has given, and ages them and those that have just
    /// died.
    template <int bits = 1>
    LIFE_HPC_INLINE void advance(const V* alive, V* next, V* ages, int count) const {
        if (bits_ == bits) return advance_with<bits>(alive, next, ages, count);
        if constexpr (bits + 1 < most_planes) advance<bits + 1>(alive, next, ages, count);
    }

private:
    template <int bits>
    [[gnu::noinline]] void advance_with(const V* alive, V* next, V* ages, int count) const {
        const std::ptrdiff_t stride = stride_;
        V absent[bits];  // from the last age, which is the only one with all of its own bits
        for (int bit = 0; bit < bits; ++bit) absent[bit] = V{} + ((last_ >> bit & 1) - Word{1});
        for (int i = 0; i < count; ++i) {
            V age[bits];
            V any{};
            V is_last = ~V{};
#pragma GCC unroll 8
            for (int bit = 0; bit < bits; ++bit) {
                any |= age[bit] = ages[bit * stride + i];
                is_last &= age[bit] | absent[bit];
            }
            V carry = any | (alive[i] & ~next[i]);
            next[i] &= ~any;
#pragma GCC unroll 8
            for (int bit = 0; bit < bits; ++bit) {
                ages[bit * stride + i] = (age[bit] ^ carry) & ~is_last;
                carry &= age[bit];
            }
        }
    }

    const int bits_;
    const int last_;
    const std::ptrdiff_t stride_;
};

}  // namespace life_hpc::kernels
