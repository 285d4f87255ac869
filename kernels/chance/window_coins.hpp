// What each kind of coin does to a column's next generation, once the rule has had its say.
#pragma once

#include "kernels/chance/tosser.hpp"
#include "kernels/chance/window_cells.hpp"

namespace life_hpc::kernels {

template <class Isa>
class WindowCoins {
    using V = Vec<Isa>;
    using Tile = DealtTile<Isa>;
    using Column = typename WindowCells<Isa>::Column;
    using Few = typename Tosser<Isa>::Few;

public:
    explicit WindowCoins(const ChanceWindow& window)
        : tosser_(window.coins.seed, window.rows), coins_(window.coins) {}

    /// For the `awake` tiles, of which the rule would change some. Returns the restless ones.
    LIFE_HPC_INLINE Word toss(const Column& column, Word place, Word generation, Word awake, Word changing) {
        tosser_.move_to(place, generation);
        Word restless = coins_.cases.empty() ? changing : changing | toss_cases(column, awake);
        if (coins_.synchrony) toss_for<Outcome::follows>(*coins_.synchrony, column, restless);
        if (coins_.synchrony && coins_.synchrony->probability == 0) restless = 0;
        if (!coins_.noise) return restless;
        coins_.noise->numerator == 0 ? flip_strays(*coins_.noise, column, awake)
                                     : toss_for<Outcome::flips>(*coins_.noise, column, awake);
        return awake;
    }

private:
    enum class Outcome { follows, flips };

    template <Outcome outcome>
    struct Effect {
        std::array<const V*, Tosser<Isa>::tiles_at_once> before;
        std::array<V*, Tosser<Isa>::tiles_at_once> after;

        LIFE_HPC_INLINE void operator()(int which, int i, V hits) const {
            V& cells = after[which][i];
            cells = outcome == Outcome::flips ? cells ^ hits : chosen<Isa>(hits, cells, before[which][i]);
        }
    };

    template <Outcome outcome>
    [[gnu::noinline]] LIFE_HPC_INNER_LOOP void toss_for(const Coin& coin, const Column& column, Word rows) {
        tosser_.ready_strays(coin, rows);
        while (rows != 0) {
            const Few few(rows);
            Effect<outcome> effect{};
            for (int which = 0; which < few.count; ++which) {
                effect.before[which] = column.before(few.rows[which]).vectors;
                effect.after[which] = column.after(few.rows[which]).vectors;
            }
            tosser_.toss(coin, few, effect);
        }
    }

    /// Faint noise is nothing but strays, which need no mask.
    [[gnu::noinline]] void flip_strays(const Coin& coin, const Column& column, Word rows) {
        tosser_.ready_strays(coin, rows);
        for (rows = tosser_.with_strays(coin, rows); rows != 0; rows &= rows - 1) {
            Tile& after = column.after(std::countr_zero(rows));
            Tile flipped;
            flipped.clear();
            tosser_.for_each_stray(coin, std::countr_zero(rows), [&](unsigned y, Word cell) {
                after.row(y) ^= cell & ~flipped.row(y);
                flipped.row(y) |= cell;
            });
        }
    }

    /// The four binary digits of how many of each cell's nine are alive.
    LIFE_HPC_INLINE static void add_up_nines(Surroundings<Isa> cells, Tile* digits) {
        for (; cells.part < Tile::parts; ++cells.part) {
            Sum<Isa> above = cells(-1).sum();
            Sum<Isa> own = cells(0).sum();
#pragma GCC unroll 8
            for (int fold = 0; fold < tile_folds; ++fold) {
                const Sum<Isa> below = cells(fold + 1).sum();
                const Sum<Isa> low = add<Isa>(above.ones, own.ones, below.ones);
                const Sum<Isa> high = add<Isa>(above.twos, own.twos, below.twos);
                const V carry = low.twos & high.ones;
                digits[0].at(fold, cells.part) = low.ones;
                digits[1].at(fold, cells.part) = low.twos ^ high.ones;
                digits[2].at(fold, cells.part) = high.twos ^ carry;
                digits[3].at(fold, cells.part) = high.twos & carry;
                above = own;
                own = below;
            }
        }
    }

    /// Returns the tiles in which they might change a cell.
    [[gnu::noinline]] Word toss_cases(const Column& column, Word rows) {
        const Coin* longest = &coins_.cases[0].coin;
        for (const Coins::Case& one : coins_.cases) {
            tosser_.ready_strays(one.coin, rows);
            if (one.coin.digits > longest->digits) longest = &one.coin;
        }
        Word restless = 0;
        Tile totals[4];
        while (rows != 0) {
            const Few few(rows);
            tosser_.keep_digits(*longest, few);
            for (int which = 0; which < few.count; ++which) {
                add_up_nines(column.around(few.rows[which]), totals);
                for (const Coins::Case& one : coins_.cases) {
                    const bool may_change = one.coin.probability != (one.alive ? 1 : 0);
                    if (toss_case(one, column, few, which, totals) && may_change)
                        restless |= Word{1} << few.rows[which];
                }
            }
        }
        return restless;
    }

    /// Returns whether the tile has any such cell.
    LIFE_HPC_INLINE bool toss_case(const Coins::Case& one, const Column& column, const Few& few, int which,
                                   const Tile* totals) {
        const int row = few.rows[which];
        const Word total = one.neighbours + (one.alive ? 1 : 0);
        Tile concerned, hits;
        V any{};
#pragma GCC unroll 8
        for (int i = 0; i < Tile::count; ++i) {
            V cells = column.cells_on_board(row, i) & (column.before(row).vectors[i] ^ (Word{one.alive} - 1));
#pragma GCC unroll 4
            for (int digit = 0; digit < 4; ++digit)
                cells &= totals[digit].vectors[i] ^ ((total >> digit & 1) - 1);
            any |= concerned.vectors[i] = cells;
        }
        if (!has_any<Isa>(any)) return false;
        tosser_.toss_kept(one.coin, few, which, hits);
        V* const after = column.after(row).vectors;
#pragma GCC unroll 8
        for (int i = 0; i < Tile::count; ++i)
            after[i] = chosen<Isa>(concerned.vectors[i], hits.vectors[i], after[i]);
        return true;
    }

    Tosser<Isa> tosser_;
    const Coins& coins_;
};

}  // namespace life_hpc::kernels
