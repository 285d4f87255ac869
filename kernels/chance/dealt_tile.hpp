// A tile with its 64 rows dealt out: row y lies in fold y % 8, at position y / 8. So the rows above and below
// a fold's cells are the folds before and after it, and each position has a generator of its own.
#pragma once

#include "kernels/vector/layout.hpp"

namespace life_hpc::kernels {

inline constexpr int tile_folds = 8;
inline constexpr int tile_positions = 8;

template <class Isa>
struct alignas(64) DealtTile {
    using V = Vec<Isa>;
    static constexpr int L = lanes<Isa>;
    static constexpr int count = 64 / L;
    static constexpr int parts = tile_positions / L;  ///< the vectors in a fold

    /// Fold after fold.
    V vectors[count];

    LIFE_HPC_INLINE V& at(int fold, int part) { return vectors[parts * fold + part]; }
    LIFE_HPC_INLINE const V& at(int fold, int part) const { return vectors[parts * fold + part]; }
    LIFE_HPC_INLINE Word& row(unsigned y) {
        return reinterpret_cast<Word*>(vectors)[y % tile_folds * tile_positions + y / tile_folds];
    }

    /// Likewise, but folds -1 and 8 are the rows above and below. Those reach into the tiles before and after
    /// it in memory.
    LIFE_HPC_INLINE V reaching(int fold, int part) const {
        constexpr auto all_lanes = std::make_integer_sequence<int, L>();
        if (fold < 0)
            return joined<L - 1>(part == 0 ? this[-1].at(7, parts - 1) : at(7, part - 1), at(7, part),
                                 all_lanes);
        if (fold < tile_folds) return at(fold, part);
        return joined<1>(at(0, part), part == parts - 1 ? this[1].at(0, 0) : at(0, part + 1), all_lanes);
    }

    LIFE_HPC_INLINE void clear() {
#pragma GCC unroll 32
        for (V& cells : vectors) cells = V{};
    }
    LIFE_HPC_INLINE void deal(const Word* rows) { transpose(rows, vectors); }
    LIFE_HPC_INLINE void gather(Word* rows) const { transpose(vectors, rows); }

private:
    template <int first, int... lane>
    LIFE_HPC_INLINE static V joined(V low, V high, std::integer_sequence<int, lane...> /*lanes*/) {
        return __builtin_shufflevector(low, high, (first + lane)...);
    }

    /// Of 8 x 8 words.
    LIFE_HPC_INLINE static void transpose(const void* from, void* to) {
        for (int x = 0; x < 8; x += L) {
            for (int y = 0; y < 8; y += L) {
                V square[L];
#pragma GCC unroll 8
                for (int i = 0; i < L; ++i)
                    square[i] = load_rows<Isa>(static_cast<const Word*>(from) + 8 * (y + i) + x);
                Layout<Isa>::transpose_lanes(square);
#pragma GCC unroll 8
                for (int i = 0; i < L; ++i)
                    std::memcpy(static_cast<Word*>(to) + 8 * (x + i) + y, &square[i], sizeof(V));
            }
        }
    }
};

template <class Isa>
LIFE_HPC_INLINE bool has_any(Vec<Isa> cells) {
    if constexpr (requires { Isa::words_with_any(cells); }) {
        return Isa::words_with_any(cells) != 0;
    } else {
        return any_lane<Isa>(cells) != 0;
    }
}

}  // namespace life_hpc::kernels
