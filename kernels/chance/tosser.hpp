// Tosses coins for the tiles of a window's column, as draws.hpp defines it.
#pragma once

#include "kernels/chance/dealt_tile.hpp"
#include "kernels/chance/generators.hpp"

namespace life_hpc::kernels {

template <class Isa>
class Tosser {
    using V = Vec<Isa>;
    using Tile = DealtTile<Isa>;
    static constexpr int L = lanes<Isa>;

public:
    /// Two generators take turns, since each waits for its own results most of the time.
    static constexpr int tiles_at_once = Tile::parts == 1 ? 2 : 1;

    /// The next rows to draw for.
    struct Few {
        std::array<int, tiles_at_once> rows;
        int count = 0;

        LIFE_HPC_INLINE explicit Few(Word& rest) {
            for (; rest != 0 && count < tiles_at_once; rest &= rest - 1)
                rows[count++] = std::countr_zero(rest);
        }
    };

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

    /// Calls take(which of the few, the number of a vector of its tile, the cells there that hit).
    template <class Take>
    LIFE_HPC_INLINE void toss(const Coin& coin, const Few& few, const Take& take) {
        // These go first, since a vector cannot be loaded soon after one of its words was stored.
        for (int which = 0; which < few.count; ++which) mark_strays(coin, few.rows[which], strays_[which]);
        draw(coin, few, Comparison<Take>{coin, strays_, take});
    }

    /// For coins that share their digits: first this, with the one that has most, and then toss_kept().
    LIFE_HPC_INLINE void keep_digits(const Coin& coin, const Few& few) { draw(coin, few, Keeping{digits_}); }

    LIFE_HPC_INLINE void toss_kept(const Coin& coin, const Few& few, int which, Tile& hits) const {
        for (int first = 0; first < Tile::count; first += 8) {
            V less[8];
#pragma GCC unroll 8
            for (V& cells : less) cells = limit_of(coin, coin.digits);
            for (int digit = 0; digit < coin.digits; ++digit) {
#pragma GCC unroll 8
                for (int i = 0; i < 8; ++i)
                    less[i] =
                        still_less(less[i], limit_of(coin, digit), digits_[digit][which].vectors[first + i]);
            }
#pragma GCC unroll 8
            for (int i = 0; i < 8; ++i) hits.vectors[first + i] = less[i];
        }
        add_strays(coin, few.rows[which], hits);
    }

    /// Those of the rows that have any.
    LIFE_HPC_INLINE Word with_strays(const Coin& coin, Word rows) const {
        const Word tail = coin.tails[0];
        Word found = 0;
        for (Word rest = tail == 0 ? 0 : rows; rest != 0; rest &= rest - 1)
            found |= rest & -rest & -Word{stray_words_[coin.stream][0][std::countr_zero(rest)] < tail};
        return found;
    }

    /// Calls visit(y, the cell's bit). A cell may come twice. They go in fours, filled up with bits of 0,
    /// since the processor cannot foresee their number.
    template <class Visit>
    LIFE_HPC_INLINE void for_each_stray(const Coin& coin, int row, Visit visit) const {
        const Word* tails = coin.tails.data();
        if (tails[0] == 0) return;
        const StrayWords& first = stray_words_[coin.stream];
        const Word fraction = first[0][row];
        std::array<Word, 4> later;
        for (unsigned word = 1; word == 1 || fraction < tails[0]; ++word, tails += 4) {
            if (word % 4 == 0) later = later_block(coin, row, 1 + word / 4);
            const Word places = word < 4 ? first[word][row] : later[word % 4];
#pragma GCC unroll 4
            for (int i = 0; i < 4; ++i)
                visit(static_cast<unsigned>(places >> (16 * i + 6) & 63),
                      Word{fraction < tails[i]} << (places >> 16 * i & 63));
        }
    }

private:
    using StrayWords = std::array<std::array<Word, WindowAxis::most_lines>, 4>;

    /// A digit of the numerator, in every bit. That past the last is set only if every cell hits.
    LIFE_HPC_INLINE static V limit_of(const Coin& coin, int digit) {
        return V{} - Word{coin.numerator >> digit & 1};
    }

    /// Whether a number is below a limit, given that for their lower digits.
    LIFE_HPC_INLINE static V still_less(V less, V limit, V digit) {
        if constexpr (Isa::has_ternary) {
            return Isa::template ternary<gates::majority_with_not_third>(less, limit, digit);
        } else {
            return less ^ ((digit ^ limit) & (less ^ limit));
        }
    }

    LIFE_HPC_INLINE void mark_strays(const Coin& coin, int row, Tile& strays) const {
        strays.clear();
        for_each_stray(coin, row, [&](unsigned y, Word cell) { strays.row(y) |= cell; });
    }

    LIFE_HPC_INLINE void add_strays(const Coin& coin, int row, Tile& hits) const {
        const Word outcome = coin.strays_hit ? ~Word{0} : 0;
        for_each_stray(coin, row,
                       [&](unsigned y, Word cell) { hits.row(y) ^= (hits.row(y) ^ outcome) & cell; });
    }

    [[gnu::noinline]] std::array<Word, 4> later_block(const Coin& coin, int row, Word number) const {
        Generator<Isa, Word> block{column_, rows_.places[row], generation_, 256 * number + coin.stream};
        block.encrypt(seed_);
        return {block.a, block.b, block.c, block.d};
    }

    // What becomes of a generator's digits. Each is for one part of one of the few tiles.
    struct Keeping {
        Tile (*digits)[tiles_at_once];
        int which = 0, part = 0;

        LIFE_HPC_INLINE void begin() {}
        LIFE_HPC_INLINE void add(int digit, int fold, V /*limit*/, V cells) {
            digits[digit][which].at(fold, part) = cells;
        }
        LIFE_HPC_INLINE void end() {}
    };

    template <class Take>
    struct Comparison {
        const Coin& coin;
        const Tile* strays;
        const Take& take;
        int which = 0, part = 0;
        V less[tile_folds]{};

        LIFE_HPC_INLINE void begin() {
#pragma GCC unroll 8
            for (V& cells : less) cells = limit_of(coin, coin.digits);
        }
        LIFE_HPC_INLINE void add(int /*digit*/, int fold, V limit, V cells) {
            less[fold] = still_less(less[fold], limit, cells);
        }
        LIFE_HPC_INLINE void end() {
            const V outcome = V{} - Word{coin.strays_hit};
            const Take own = take;
#pragma GCC unroll 8
            for (int fold = 0; fold < tile_folds; ++fold)
                own(which, Tile::parts * fold + part,
                    chosen<Isa>(strays[which].at(fold, part), outcome, less[fold]));
        }
    };

    template <class Use>
    LIFE_HPC_INLINE void draw(const Coin& coin, const Few& few, const Use& use) {
        if constexpr (Tile::parts == 1) {
            if (few.count == 1) return draw_parts<1>(coin, few, 0, use);
        }
        for (int part = 0; part < Tile::parts; part += 2) draw_parts<2>(coin, few, part, use);
    }

    template <int count, class Use>
    LIFE_HPC_INLINE void draw_parts(const Coin& coin, const Few& few, int first, const Use& use) {
        V positions{};
        for (int lane = 0; lane < L; ++lane) positions[lane] = lane;
        Generator<Isa, V> generators[count];
        Use uses[2]{use, use};
#pragma GCC unroll 2
        for (int i = 0; i < count; ++i) {
            uses[i].which = (first + i) / Tile::parts;
            uses[i].part = (first + i) % Tile::parts;
            uses[i].begin();
            const Word top = tile_positions * rows_.places[few.rows[uses[i].which]] + uses[i].part * L;
            generators[i] = {V{} + column_, positions + top, V{} + generation_, V{} + coin.digit_stream()};
        }
        Generator<Isa, V>::template encrypt_all<count>(generators, seed_);
        for (int digit = 0, digits = coin.digits; digit < digits; ++digit) {
            const V limit = limit_of(coin, digit);
#pragma GCC unroll 8
            for (int fold = 0; fold < tile_folds; ++fold) {
#pragma GCC unroll 2
                for (int i = 0; i < count; ++i) uses[i].add(digit, fold, limit, generators[i].next());
            }
        }
#pragma GCC unroll 2
        for (int i = 0; i < count; ++i) uses[i].end();
    }

    Tile strays_[tiles_at_once];
    Tile digits_[Coin::most_digits][tiles_at_once];
    StrayWords stray_words_[Coin::noise_stream + 1];
    const Word seed_;
    const WindowAxis& rows_;
    Word column_ = 0;
    Word generation_ = 0;
};

}  // namespace life_hpc::kernels
