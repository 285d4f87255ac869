// How a kernel holds cells while it works on them.
//
// A column of the strip is folded into `folds` vectors. Row y lies in fold y % folds, at position
// y / folds. So the rows above and below a fold's cells are simply the folds before and after it, and the
// cells to the left and right are the same fold of the next columns. Only at a column's two ends is a shift
// needed.
//
// Positions run across the lanes first, then up the bits, which makes that shift two instructions. In a
// layout by lane they run up the bits first, so that each lane can hold cells of its own.
#pragma once

#include "kernels/row_functions.hpp"

namespace life_hpc::kernels {

template <class Isa>
class Layout {
    using V = Vec<Isa>;
    static constexpr int L = lanes<Isa>;

public:
    Layout(int fold_count, int spare_folds, bool lanes_apart)
        : folds(fold_count),
          // Whole groups of folds, then an odd number of cache lines, to spread the columns over the cache.
          stride(((folds + spare_folds + group - 1) / group * group * L / 8 | 1) * 8 / L),
          by_lane(lanes_apart) {}

    /// With no more vectors between two columns than two, or what converting them needs.
    explicit Layout(int fold_count)
        : folds(fold_count),
          stride(std::max(folds + 2, (folds + group - 1) / group * group + 1)),
          by_lane(false) {}

    /// Folds are converted `lanes` at a time, and a group is whole cache lines too.
    static constexpr int group = L < 4 ? 4 : L;
    const int folds;
    const int stride;  ///< vectors from one column to the next
    const bool by_lane;

    /// Whether the last position comes before the first, which costs nothing where words can be rotated.
    static constexpr bool joins_ends = L == 8;

    /// What each position holds one position earlier.
    LIFE_HPC_INLINE V from_above(V v) const {
        if (by_lane) return v << 1;
        if constexpr (L == 2) return V{v[1] << 1, v[0]};
        if constexpr (L == 4) return __builtin_shufflevector(v, v, 3, 0, 1, 2) << V{1};
        if constexpr (L == 8)
            return Isa::rotate_up(__builtin_shufflevector(v, v, 7, 0, 1, 2, 3, 4, 5, 6), V{1});
    }
    LIFE_HPC_INLINE V from_below(V v) const {
        if (by_lane) return v >> 1;
        if constexpr (L == 2) return V{v[1], v[0] >> 1};
        if constexpr (L == 4) return __builtin_shufflevector(v >> V{1}, v, 1, 2, 3, 0);
        if constexpr (L == 8)
            return __builtin_shufflevector(Isa::rotate_up(v, V{63}), v, 1, 2, 3, 4, 5, 6, 7, 0);
    }

    /// Gives each fold of a column the cells so many rows below its own, or above, with its ends joined.
    LIFE_HPC_INLINE void move_rows(const V* column, int rows, V* out) const {
        constexpr int all_positions = 64 * L;
        const int wrapped = rows % (all_positions * folds) + all_positions * folds;
        const int first = wrapped % folds;
        move_positions(column + first, folds - first, wrapped / folds, out);
        move_positions(column, first, wrapped / folds + 1, out + folds - first);
    }

    /// Likewise for some vectors, by whole positions.
    LIFE_HPC_INLINE static void move_positions(const V* from, int count, int positions, V* to) {
        V sources;
        for (int lane = 0; lane < L; ++lane) sources[lane] = lane;
        sources += static_cast<Word>(positions);
        const V down = sources / L % 64;
        sources %= L;
        for (int i = 0; i < count; ++i) {
#ifdef __clang__
            V cells;
            for (int lane = 0; lane < L; ++lane) cells[lane] = from[i][sources[lane]];
#else
            const V cells = __builtin_shuffle(from[i], sources);
#endif
            if constexpr (joins_ends) {
                to[i] = Isa::rotate_up(cells, -down % 64);
            } else {
                to[i] = cells >> down | cells << -down % 64;
            }
        }
    }

    /// Converts a word for each row into 64 columns, of which the first `wanted` are right. Reads up to a
    /// vector past the last row.
    void import_block(const Word* rows, V* columns, int wanted) const {
        import_rows(columns, wanted, [rows](std::size_t row) { return load_rows<Isa>(rows + row); });
    }

    /// Likewise from where the cells lie, if the folds are a multiple of the lanes.
    void import_block(const LentBlock& block, V* columns, int wanted) const {
        const V down = V{} + block.first_bit;
        const std::size_t last_tile = folds * L - 1;
        const auto rows_of = [=](const Word* const* tiles, std::size_t row) {
            __builtin_prefetch(tiles[std::min(row / 64 + 8, last_tile)] + row % 64);
            return load_rows<Isa>(tiles[row / 64] + row % 64);
        };
        if (block.first_bit == 0)
            return import_rows(columns, wanted, [=](std::size_t row) { return rows_of(block.left, row); });
        import_rows(columns, wanted, [=](std::size_t row) {
            return rows_of(block.left, row) >> down | rows_of(block.right, row) << (64 - down);
        });
    }

    /// The reverse, which destroys the columns. Writes up to a vector past the last row.
    [[gnu::noinline]] void export_block(V* columns, Word* rows, int wanted) const {
        const auto [next_bit, next_lane, next_column] = steps();
        // The last group of folds may be partial and spill into the following rows, so it goes first, with
        // the rows in rising order.
        for (int fold = (folds - 1) / L * L; fold >= 0; fold -= L) {
            for (int i = fold; i < std::min(folds, fold + L); ++i) {
                transpose_within_bytes(columns + i, wanted);
                transpose_across_bytes(columns + i);
            }
            const int whole_bits =
                by_lane && fold + L > folds ? 64 - L : 64;  // the others would spill into the next lane
            const V* from = columns + fold;
            Word* to = rows + fold;
            for (int bit = 0; bit < 64; ++bit, from += next_column, to += next_bit) {
                V v[L];
#pragma GCC unroll 8
                for (int i = 0; i < L; ++i) v[i] = from[i];
                transpose_lanes(v);
#pragma GCC unroll 8
                for (int i = 0; i < L && bit < whole_bits; ++i)
                    std::memcpy(to + i * next_lane, &v[i], sizeof(V));
#pragma GCC unroll 8
                for (int i = 0; i < L && bit >= whole_bits; ++i)
                    copy_words(v[i], folds - fold, to + i * next_lane);
            }
        }
    }

    /// Swaps a's odd runs of `run` lanes with b's even ones.
    template <int run, int... lane>
    LIFE_HPC_INLINE static void swap_lanes(V& a, V& b, std::integer_sequence<int, lane...> /*lanes*/) {
        const V even = __builtin_shufflevector(a, b, ((lane & run) != 0 ? L + lane - run : lane)...);
        b = __builtin_shufflevector(a, b, ((lane & run) != 0 ? L + lane : lane + run)...);
        a = even;
    }

    /// Transposes each square of words in `side` vectors.
    template <int side = L, int run = side / 2>
    LIFE_HPC_INLINE static void transpose_lanes(V* v) {
#pragma GCC unroll 8
        for (int i = 0; i < side; ++i) {
            if ((i & run) == 0) swap_lanes<run>(v[i], v[i + run], std::make_integer_sequence<int, L>());
        }
        if constexpr (run > 1) transpose_lanes<side, run / 2>(v);
    }

private:
    template <class Read>
    [[gnu::noinline]] void import_rows(V* columns, int wanted, const Read rows_from) const {
        const auto [next_bit, next_lane, next_column] = steps();
        for (int fold = 0; fold < folds; fold += L) {
            std::size_t from = fold;
            V* to = columns + fold;
            for (int bit = 0; bit < 64; ++bit, from += next_bit, to += next_column) {
                V v[L];
#pragma GCC unroll 8
                for (int i = 0; i < L; ++i) v[i] = rows_from(from + i * next_lane);
                transpose_lanes(v);
#pragma GCC unroll 8
                for (int i = 0; i < L; ++i) to[i] = v[i];
            }
            for (int i = fold; i < std::min(folds, fold + L); ++i) {
                transpose_across_bytes(columns + i);
                transpose_within_bytes(columns + i, wanted);
            }
        }
    }

    /// In words from a row to that of the next bit and of the next lane, and in vectors to the next column.
    LIFE_HPC_INLINE std::array<std::ptrdiff_t, 3> steps() const {
        return {(by_lane ? 1 : L) * folds, (by_lane ? 64 : 1) * folds, stride};
    }

    [[gnu::noinline]] static void copy_words(V v, int count, Word* to) {
        std::memcpy(to, &v, count * sizeof(Word));
    }

    /// Swaps a's odd runs of `run` bits with b's even ones.
    template <int run>
    LIFE_HPC_INLINE static void swap_bits(V& a, V& b) {
        const V even_runs = V{} + ~Word{0} / ((Word{1} << run) + 1);
        if constexpr (run == 32 && L == 8) {
            using Halves = typename Isa::Halves;
            const auto x = (Halves)a, y = (Halves)b;
            a = (V)__builtin_shufflevector(x, y, 0, 16, 2, 18, 4, 20, 6, 22, 8, 24, 10, 26, 12, 28, 14, 30);
            b = (V)__builtin_shufflevector(x, y, 1, 17, 3, 19, 5, 21, 7, 23, 9, 25, 11, 27, 13, 29, 15, 31);
        } else if constexpr (Isa::has_ternary) {
            const V even = Isa::template ternary<0xe4>(a, b << run, even_runs);
            b = Isa::template ternary<0xe4>(a >> run, b, even_runs);
            a = even;
        } else if constexpr (has_select<Isa>) {
            const V even = Isa::select(even_runs, a, b << run);
            b = Isa::select(even_runs, a >> run, b);
            a = even;
        } else {
            const V difference = ((a >> run) ^ b) & even_runs;
            b ^= difference;
            a ^= difference << run;
        }
    }

    /// Transposes 8 x 8 runs of `run` bits, held in eight vectors that lie `step` apart.
    template <int run>
    LIFE_HPC_INLINE static void transpose_eight(V* first, std::ptrdiff_t step) {
        V v[8];
#pragma GCC unroll 8
        for (int i = 0; i < 8; ++i) v[i] = first[i * step];
#pragma GCC unroll 4
        for (int i = 0; i < 4; ++i) swap_bits<4 * run>(v[i], v[i + 4]);
#pragma GCC unroll 4
        for (int i = 0; i < 4; ++i) swap_bits<2 * run>(v[i + (i & 2)], v[i + (i & 2) + 2]);
#pragma GCC unroll 4
        for (int i = 0; i < 4; ++i) swap_bits<run>(v[2 * i], v[2 * i + 1]);
#pragma GCC unroll 8
        for (int i = 0; i < 8; ++i) first[i * step] = v[i];
    }

    /// Interleaves the bytes of a and b within each 16: the lower halves into a, the upper ones into b.
    template <int... byte>
    LIFE_HPC_INLINE static void interleave(V& a, V& b, std::integer_sequence<int, byte...> /*bytes*/) {
        using Bytes = typename Isa::Bytes;
        constexpr int size = sizeof(V);
        const auto x = (Bytes)a;
        const auto y = (Bytes)b;
        a = (V)__builtin_shufflevector(x, y, (byte / 16 * 16 + byte % 16 / 2 + byte % 2 * size)...);
        b = (V)__builtin_shufflevector(x, y, (byte / 16 * 16 + byte % 16 / 2 + byte % 2 * size + 8)...);
    }

    /// Does transpose_eight<8> with four shuffles for each vector, instead of nine shifts and gates.
    LIFE_HPC_INLINE static void transpose_bytes(V* first, std::ptrdiff_t step) {
        V v[8];
#pragma GCC unroll 8
        for (int i = 0; i < 8; ++i) v[i] = first[i * step];
#pragma GCC unroll 3
        for (int distance = 4; distance > 0; distance /= 2) {
#pragma GCC unroll 8
            for (int i = 0; i < 8; ++i) {
                if ((i & distance) == 0)
                    interleave(v[i], v[i + distance], std::make_integer_sequence<int, sizeof(V)>());
            }
        }
#pragma GCC unroll 4
        for (int i = 0; i < 4; ++i) {
            swap_lanes<1>(v[i], v[i + 4], std::make_integer_sequence<int, L>());
            first[2 * i * step] = v[i];
            first[(2 * i + 1) * step] = v[i + 4];
        }
    }

    /// These two, in either order, transpose the 64 x 64 bits in each lane of one fold.
    void transpose_across_bytes(V* fold) const {
        const std::ptrdiff_t step = stride;
        for (int i = 0; i < 8; ++i) {
            if constexpr (Isa::has_ternary) {
                transpose_eight<8>(fold + i * step, 8 * step);
            } else {
                transpose_bytes(fold + i * step, 8 * step);
            }
        }
    }
    void transpose_within_bytes(V* fold, int columns) const {
        for (int i = 0; i < columns; i += 8) transpose_eight<1>(fold + i * stride, stride);
    }
};

}  // namespace life_hpc::kernels
