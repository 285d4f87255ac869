// Tosses coins for the tiles of a window's column, as draws.hpp defines it.
//
// A tile's 64 words are dealt out here: row y lies in fold y % 8, at position y / 8. So each lane of a vector
// has a generator of its own, and the rows above and below a fold's cells are the folds before and after it.
#pragma once

#include "kernels/chance/generators.hpp"
#include "kernels/row_functions.hpp"

namespace life_hpc::kernels {

inline constexpr int tile_folds = 8;
inline constexpr int tile_positions = 8;

template <class Isa>
class Tosser {
    using V = Vec<Isa>;
    static constexpr int L = lanes<Isa>;
    static constexpr int parts = tile_positions / L;  // the vectors in a fold

public:
    /// Word 8 * fold + position.
    struct alignas(64) Mask {
        Word words[64];

        LIFE_HPC_INLINE V at(int fold, int position) const {
            return load_rows<Isa>(words + tile_positions * fold + position);
        }
    };

    /// Two generators take turns, since each waits for its own results most of the time.
    static constexpr int tiles_at_once = parts == 1 ? 2 : 1;

    Tosser(Word seed, const WindowAxis& rows) : seed_(seed), rows_(rows) {}

    void move_to(Word column, Word generation) {
        column_ = column;
        generation_ = generation;
    }

    /// Before a coin is tossed in any of these rows of the column.
    [[gnu::noinline]] void ready_strays(const Coin& coin, Word rows) {
        if (coin.tails[0] == 0) return;
        StrayWords& words = stray_words_[coin.stream];
        for (int row = 0; row < rows_.lines; row += L) {
            if ((rows >> row & ((1U << L) - 1)) == 0) continue;
            Generator<Isa, V> block{V{} + column_, load_rows<Isa>(&rows_.places[row]), V{} + generation_,
                                    V{} + (256 + coin.stream)};
            block.encrypt(seed_);
            std::memcpy(&words[0][row], &block.a, sizeof(V));
            std::memcpy(&words[1][row], &block.b, sizeof(V));
            std::memcpy(&words[2][row], &block.c, sizeof(V));
            std::memcpy(&words[3][row], &block.d, sizeof(V));
        }
    }

    /// Before coins of that stream are tossed in these rows, of which there are up to tiles_at_once.
    LIFE_HPC_INLINE void draw_digits(Word stream, int digits, std::span<const int> rows) {
        if (digits == 0) return;
        if (parts == 1 && rows.size() == 1) return draw<1>(stream, digits, rows.data(), 0);
        for (int part = 0; part < parts; part += 2) draw<2>(stream, digits, rows.data(), part);
    }

    /// The cells that hit, in the tile that was number `drawn` in the last draw_digits().
    LIFE_HPC_INLINE void toss(const Coin& coin, int drawn, int row, Mask& hits) const {
        for (int position = 0; position < tile_positions; position += L) {
            V less[tile_folds];
#pragma GCC unroll 8
            for (V& cells : less) cells = V{} - Word{coin.numerator >> coin.digits};
            for (int digit = 0; digit < coin.digits; ++digit) {
                const V limit = V{} - Word{coin.numerator >> digit & 1};
#pragma GCC unroll 8
                for (int fold = 0; fold < tile_folds; ++fold)
                    less[fold] = still_less(less[fold], limit, digits_[digit][drawn].at(fold, position));
            }
#pragma GCC unroll 8
            for (int fold = 0; fold < tile_folds; ++fold)
                std::memcpy(hits.words + tile_positions * fold + position, &less[fold], sizeof(V));
        }
        const Word outcome = coin.strays_hit ? ~Word{0} : 0;
        for_each_stray(coin, row, [&](int y, Word cell) {
            Word& word = hits.words[y % tile_folds * tile_positions + y / tile_folds];
            word ^= (word ^ outcome) & cell;
        });
    }

    /// Calls visit(y, the cell's bit), and returns whether it did. A cell may come twice.
    template <class Visit>
    LIFE_HPC_INLINE bool for_each_stray(const Coin& coin, int row, Visit visit) const {
        const Word* const tails = coin.tails.data();
        const StrayWords& first = stray_words_[coin.stream];
        if (tails[0] == 0 || first[0][row] >= tails[0]) return false;
        std::array<Word, 4> block{first[0][row], first[1][row], first[2][row], first[3][row]};
        const Word fraction = block[0];
        for (unsigned field = 4; fraction < tails[field - 4]; ++field) {
            if (field % 16 == 0) block = later_block(coin, row, 1 + field / 16);
            const Word place = block[field / 4 % 4] >> field % 4 * 16;
            visit(static_cast<int>(place / 64 % 64), Word{1} << place % 64);
        }
        return true;
    }

private:
    using StrayWords = std::array<std::array<Word, WindowAxis::most_lines>, 4>;

    /// Whether a number is below a limit, given that for their lower digits.
    LIFE_HPC_INLINE static V still_less(V less, V limit, V digit) {
        if constexpr (Isa::has_ternary) {
            return Isa::template ternary<gates::majority_with_not_third>(less, limit, digit);
        } else {
            return less ^ ((digit ^ limit) & (less ^ limit));
        }
    }

    [[gnu::noinline]] std::array<Word, 4> later_block(const Coin& coin, int row, Word number) const {
        Generator<Isa, Word> block{column_, rows_.places[row], generation_, 256 * number + coin.stream};
        block.encrypt(seed_);
        return {block.a, block.b, block.c, block.d};
    }

    template <int count>
    [[gnu::noinline]] void draw(Word stream, int digits, const int* rows, int first_part) {
        V positions{};
        for (int lane = 0; lane < L; ++lane) positions[lane] = lane;
        Generator<Isa, V> generators[count];
        Word* to[count];
#pragma GCC unroll 2
        for (int i = 0; i < count; ++i) {
            const int tile = (first_part + i) / parts;
            const int position = (first_part + i) % parts * L;
            generators[i] = {V{} + column_, positions + (tile_positions * rows_.places[rows[tile]] + position),
                             V{} + generation_, V{} + stream};
            generators[i].encrypt(seed_);
            to[i] = digits_[0][tile].words + position;
        }
        for (int digit = 0; digit < digits; ++digit) {
#pragma GCC unroll 8
            for (int fold = 0; fold < tile_folds; ++fold) {
#pragma GCC unroll 2
                for (int i = 0; i < count; ++i) {
                    const V cells = generators[i].next();
                    std::memcpy(to[i] + 64 * tiles_at_once * digit + tile_positions * fold, &cells, sizeof(V));
                }
            }
        }
    }

    Mask digits_[Coin::most_digits][tiles_at_once];
    StrayWords stray_words_[Coin::noise_stream + 1];
    const Word seed_;
    const WindowAxis& rows_;
    Word column_ = 0;
    Word generation_ = 0;
};

}  // namespace life_hpc::kernels
