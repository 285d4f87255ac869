// The vector kernels' way through a window: generation by generation, and column by column of tiles. A column
// first follows the rule, and then each kind of coin has its say.
#pragma once

#include "kernels/chance/window_cells.hpp"
#include "kernels/vector/counter.hpp"
#include "kernels/vector/rule_runner.hpp"

namespace life_hpc::kernels {

template <class Isa>
class WindowRun {
    using V = Vec<Isa>;
    using Tile = DealtTile<Isa>;
    using Mask = typename Tosser<Isa>::Mask;
    using Bits = std::array<Word, WindowAxis::most_lines>;  // for each column, a bit a row
    static constexpr int L = lanes<Isa>;

public:
    WindowRun(const ChanceWindow& window, WindowIo& io, Scratch& scratch)
        : rule_(window.rule),
          tosser_(window.coins.seed, window.rows),
          cells_(window.columns, window.rows, scratch),
          window_(window),
          coins_(window.coins),
          columns_(window.columns),
          rows_(window.rows),
          io_(io) {
        for (int row = 0; row < rows_.lines; ++row) {
            if (rows_.cells[row] == 64) continue;
            short_row_ = Word{1} << row;
            for (int y = 0; y < rows_.cells[row]; ++y) Tile{short_rows_.words, tile_positions}.row(y) = ~Word{0};
        }
    }

    WindowResult run() {
        load();
        WindowResult result;
        Bits awake;
        awake.fill(all_rows());
        for (int step = 0; step < window_.steps(); ++step) {
            Bits restless{};
            for (int column = 0; column < columns_.lines; ++column) {
                if (awake[column] != 0) restless[column] = step_column(column, awake[column], step);
            }
            if (step < window_.generations) {
                note(result, step, awake, restless);
                cells_.swap_generations();
            }
            if (window_.sleeps && !coins_.noise) awake = around(restless);
        }
        add_up_gains();
        store();
        return result;
    }

private:
    /// A tile and those at its sides, in the present generation.
    struct Surroundings {
        Tile left, middle, right;
        V left_shift, right_shift;
        int position;

        LIFE_HPC_INLINE RowCells<Isa> operator()(int fold) const {
            const V cells = middle.at(fold, position);
            return {(cells + cells) | left.at(fold, position) >> left_shift, cells,
                    cells >> 1 | right.at(fold, position) << right_shift};
        }
    };

    struct Destination {
        Tile tile;
        int position;

        LIFE_HPC_INLINE void operator()(int fold, V cells) const { tile.put(fold, position, cells); }
    };

    Word all_rows() const { return ~Word{0} >> (64 - rows_.lines); }
    /// -1 if there is none.
    int beside(int column, int step) const {
        const int other = column + step;
        if (other >= 0 && other < columns_.lines) return other;
        return columns_.joins_ends ? other - step * columns_.lines : -1;
    }

    void load() {
        for (int column = 0; column < columns_.lines; ++column) {
            for (int row = 0; row < rows_.lines; ++row)
                WindowCells<Isa>::deal(io_.load(column, row), cells_.next(column, row));
            cells_.fill_ghost_rows(column);
        }
        cells_.swap_generations();
    }

    void store() {
        Mask rows;
        for (int column = 0; column < columns_.lines; ++column) {
            for (Word rest = touched_[column]; rest != 0; rest &= rest - 1) {
                const int row = std::countr_zero(rest);
                trim(column, row, cells_.present(column, row));
                WindowCells<Isa>::gather(cells_.present(column, row), rows.words);
                io_.store(column, row, rows.words);
            }
        }
    }

    void note(WindowResult& result, int step, const Bits& awake, const Bits& restless) {
        result.computed = 0;
        for (int column = 0; column < columns_.lines; ++column) {
            if (!columns_.owns(column)) continue;
            touched_[column] |= result.restless[column] = restless[column] & rows_.own;
            if (result.restless[column] != 0) result.restless_steps = step + 1;
            if (step + 1 == window_.generations) result.computed += std::popcount(awake[column] & rows_.own);
        }
    }

    Bits around(const Bits& tiles) const {
        Bits near{};
        const int last = rows_.lines - 1;
        for (int column = 0; column < columns_.lines; ++column) {
            Word rows = tiles[column];
            for (const int other : {beside(column, -1), beside(column, 1)}) rows |= other < 0 ? 0 : tiles[other];
            const Word across_ends = rows_.joins_ends ? rows << last | rows >> last : 0;
            near[column] = (rows | rows << 1 | rows >> 1 | across_ends) & all_rows();
        }
        return near;
    }

    /// Returns the restless tiles.
    Word step_column(int column, Word rows, int step) {
        const bool counts = window_.measures > 0 && columns_.owns(column);
        const Word counted = counts ? rows & rows_.own : 0;
        if (window_.measures > 1 && step > 0) keep_earlier(column, counted);
        follow_rule(column, rows);
        tosser_.move_to(columns_.places[column], window_.first_generation + step);
        Word restless = coins_.noise && !coins_.synchrony ? rows : changing(column, rows);
        if (!coins_.cases.empty()) restless |= toss_cases(column, rows);
        if (coins_.synchrony) toss_for<Outcome::follows>(*coins_.synchrony, column, restless);
        if (coins_.synchrony && coins_.synchrony->probability == 0) restless = 0;
        if (coins_.noise) add_noise(*coins_.noise, column, restless = rows);
        for (Word rest = columns_.cells[column] < 64 ? rows : rows & short_row_; rest != 0; rest &= rest - 1)
            trim(column, std::countr_zero(rest), cells_.next(column, std::countr_zero(rest)));
        if (counts) count(column, counted, step);
        cells_.fill_ghost_rows(column);
        return restless;
    }

    LIFE_HPC_INLINE Surroundings surroundings(int column, int row) const {
        const int left = beside(column, -1);
        return {cells_.neighbour(left, row),
                cells_.present(column, row),
                cells_.neighbour(beside(column, 1), row),
                V{} + (left < 0 ? 63 : columns_.cells[left] - 1),
                V{} + (columns_.cells[column] - 1),
                0};
    }

    [[gnu::noinline]] void follow_rule(int column, Word rows) {
        Surroundings cells = surroundings(column, 0);
        Destination next{cells_.next(column, 0), 0};
        for (; rows != 0; rows &= rows - 1) {
            const int first = cells_.present(column, std::countr_zero(rows)).first - cells.middle.first;
            for (int position = first; position < first + tile_positions; position += L) {
                cells.position = next.position = position;
                rule_.template step_folds<tile_folds>(cells, next);
            }
        }
    }

    /// The cells of a tile that are on the board.
    LIFE_HPC_INLINE V on_board(int column, int row, int fold, int position) const {
        const V columns = V{} + (~Word{0} >> (64 - columns_.cells[column]));
        return (short_row_ >> row & 1) != 0 ? columns & short_rows_.at(fold, position) : columns;
    }

    void trim(int column, int row, Tile tile) const {
        for (int position = 0; position < tile_positions; position += L) {
#pragma GCC unroll 8
            for (int fold = 0; fold < tile_folds; ++fold)
                tile.put(fold, position, tile.at(fold, position) & on_board(column, row, fold, position));
        }
    }

    LIFE_HPC_INLINE static bool has_any(V cells) {
        if constexpr (requires { Isa::words_with_any(cells); }) {
            return Isa::words_with_any(cells) != 0;
        } else {
            return any_lane<Isa>(cells) != 0;
        }
    }

    /// Those of the tiles whose next generation differs so far.
    [[gnu::noinline]] Word changing(int column, Word rows) const {
        Word found = 0;
        for (; rows != 0; rows &= rows - 1) {
            const int row = std::countr_zero(rows);
            const Tile present = cells_.present(column, row);
            const Tile next = cells_.next(column, row);
            V changes{};
            for (int position = 0; position < tile_positions; position += L) {
#pragma GCC unroll 8
                for (int fold = 0; fold < tile_folds; ++fold)
                    changes |= (present.at(fold, position) ^ next.at(fold, position)) &
                               on_board(column, row, fold, position);
            }
            found |= Word{has_any(changes)} << row;
        }
        return found;
    }

    /// Takes the next few rows to be drawn for at once.
    struct Few {
        std::array<int, Tosser<Isa>::tiles_at_once> rows;
        int count = 0;

        LIFE_HPC_INLINE explicit Few(Word& rest) {
            for (; rest != 0 && count < std::ssize(rows); rest &= rest - 1) rows[count++] = std::countr_zero(rest);
        }
        LIFE_HPC_INLINE std::span<const int> all() const { return std::span(rows).first(count); }
    };

    enum class Outcome { follows, flips };

    template <Outcome outcome>
    [[gnu::noinline]] void toss_for(const Coin& coin, int column, Word rows) {
        tosser_.ready_strays(coin, rows);
        Mask hits[Tosser<Isa>::tiles_at_once];
        while (rows != 0) {
            const Few few(rows);
            tosser_.draw_digits(coin.digit_stream(), coin.digits, few.all());
            for (int i = 0; i < few.count; ++i) tosser_.toss(coin, i, few.rows[i], hits[i]);
            for (int i = 0; i < few.count; ++i) {
                const Tile present = cells_.present(column, few.rows[i]);
                const Tile next = cells_.next(column, few.rows[i]);
                for (int position = 0; position < tile_positions; position += L) {
#pragma GCC unroll 8
                    for (int fold = 0; fold < tile_folds; ++fold) {
                        const V hit = hits[i].at(fold, position);
                        const V cells = next.at(fold, position);
                        next.put(fold, position,
                                 outcome == Outcome::flips ? cells ^ hit
                                                           : chosen(hit, cells, present.at(fold, position)));
                    }
                }
            }
        }
    }

    LIFE_HPC_INLINE static V chosen(V mask, V where_set, V elsewhere) {
        return elsewhere ^ ((elsewhere ^ where_set) & mask);
    }

    /// Faint noise is nothing but strays, which need no mask.
    [[gnu::noinline]] void add_noise(const Coin& coin, int column, Word rows) {
        if (coin.numerator != 0) return toss_for<Outcome::flips>(coin, column, rows);
        tosser_.ready_strays(coin, rows);
        for (; rows != 0; rows &= rows - 1) {
            const Tile next = cells_.next(column, std::countr_zero(rows));
            const bool any = tosser_.for_each_stray(coin, std::countr_zero(rows), [&](int y, Word cell) {
                next.row(y) ^= cell & ~flipped_.words[y];
                flipped_.words[y] |= cell;
            });
            if (!any) continue;
#pragma GCC unroll 8
            for (int y = 0; y < 64; y += L) Tile{flipped_.words, 0}.put(0, y, V{});
        }
    }

    /// The four binary digits of how many of each cell's nine are alive.
    LIFE_HPC_INLINE void add_up_nines(int column, int row, Mask* digits) const {
        Surroundings cells = surroundings(column, row);
        for (; cells.position < tile_positions; cells.position += L) {
            Sum<Isa> above = cells(-1).sum();
            Sum<Isa> own = cells(0).sum();
            for (int fold = 0; fold < tile_folds; ++fold) {
                const Sum<Isa> below = cells(fold + 1).sum();
                const Sum<Isa> low = add<Isa>(above.ones, own.ones, below.ones);
                const Sum<Isa> high = add<Isa>(above.twos, own.twos, below.twos);
                const V carry = low.twos & high.ones;
                const V total[]{low.ones, low.twos ^ high.ones, high.twos ^ carry, high.twos & carry};
                for (int i = 0; i < 4; ++i) Tile{digits[i].words, tile_positions}.put(fold, cells.position, total[i]);
                above = own;
                own = below;
            }
        }
    }

    /// Returns the tiles in which that might change a cell.
    [[gnu::noinline]] Word toss_cases(int column, Word rows) {
        int digits = 0;
        for (const Coins::Case& one : coins_.cases) {
            tosser_.ready_strays(one.coin, rows);
            digits = std::max(digits, one.coin.digits);
        }
        Word restless = 0;
        Mask totals[4];
        while (rows != 0) {
            const Few few(rows);
            tosser_.draw_digits(coins_.cases[0].coin.digit_stream(), digits, few.all());
            for (int i = 0; i < few.count; ++i) {
                const int row = few.rows[i];
                add_up_nines(column, row, totals);
                for (const Coins::Case& one : coins_.cases) {
                    const bool may_change = one.coin.probability != (one.alive ? 1 : 0);
                    if (toss_case(one, column, row, i, totals) && may_change) restless |= Word{1} << row;
                }
            }
        }
        return restless;
    }

    /// Returns whether the tile has any such cell.
    LIFE_HPC_INLINE bool toss_case(const Coins::Case& one, int column, int row, int drawn, const Mask* totals) {
        const Tile present = cells_.present(column, row);
        const Tile next = cells_.next(column, row);
        const Word total = one.neighbours + (one.alive ? 1 : 0);
        Mask concerned, hits;
        V any{};
        for (int position = 0; position < tile_positions; position += L) {
#pragma GCC unroll 8
            for (int fold = 0; fold < tile_folds; ++fold) {
                V cells = on_board(column, row, fold, position) & (present.at(fold, position) ^ (Word{one.alive} - 1));
#pragma GCC unroll 4
                for (int i = 0; i < 4; ++i) cells &= totals[i].at(fold, position) ^ ((total >> i & 1) - 1);
                Tile{concerned.words, tile_positions}.put(fold, position, cells);
                any |= cells;
            }
        }
        if (!has_any(any)) return false;
        tosser_.toss(one.coin, drawn, row, hits);
        for (int position = 0; position < tile_positions; position += L) {
#pragma GCC unroll 8
            for (int fold = 0; fold < tile_folds; ++fold)
                next.put(fold, position,
                         chosen(concerned.at(fold, position), hits.at(fold, position), next.at(fold, position)));
        }
        return true;
    }

    /// A step overwrites the generation before the present, which `active` needs.
    void keep_earlier(int column, Word rows) {
        for (; rows != 0; rows &= rows - 1) {
            const int row = std::countr_zero(rows);
            for (int fold = 0; fold < tile_folds; ++fold)
                std::memcpy(earlier_[row].words + tile_positions * fold, cells_.next(column, row).words(fold, 0),
                            tile_positions * sizeof(Word));
        }
    }

    /// The cells of a tile on the board that differ from another's, or with `only_gains` that it lacks.
    template <bool only_gains>
    LIFE_HPC_INLINE V count_changes(int column, int row, Tile tile, Tile other) const {
        V counts{};
        for (int position = 0; position < tile_positions; position += L) {
            V changes[tile_folds];
#pragma GCC unroll 8
            for (int fold = 0; fold < tile_folds; ++fold) {
                const V cells = tile.at(fold, position);
                const V others = other.at(fold, position);
                changes[fold] = (only_gains ? cells & ~others : cells ^ others) & on_board(column, row, fold, position);
            }
            const Sum<Isa> first = add<Isa>(changes[0], changes[1], changes[2]);
            const Sum<Isa> second = add<Isa>(changes[3], changes[4], changes[5]);
            const Sum<Isa> third = add<Isa>(first.ones, second.ones, changes[6]);
            const Sum<Isa> twos = add<Isa>(first.twos, second.twos, third.twos);
            counts += count_in_words<Isa>(changes[7]) + count_in_words<Isa>(third.ones) +
                      (count_in_words<Isa>(twos.ones) << 1) + (count_in_words<Isa>(twos.twos) << 2);
        }
        return counts;
    }

    /// Counts only changes, of which a sleeping tile has none.
    [[gnu::noinline]] void count(int column, Word rows, int step) {
        V births{}, deaths{}, activity{};
        for (; rows != 0; rows &= rows - 1) {
            const int row = std::countr_zero(rows);
            const Tile present = cells_.present(column, row);
            const Tile next = cells_.next(column, row);
            births += count_changes<true>(column, row, next, present);
            deaths += count_changes<true>(column, row, present, next);
            if (window_.measures > 1 && step > 0)
                activity += count_changes<false>(column, row, next, {earlier_[row].words, tile_positions});
        }
        for (int lane = 0; lane < L; ++lane) {
            gains_[step] += births[lane] - deaths[lane];
            if (window_.measures == 1) continue;
            window_.counts[step * all_measures + flipped] += births[lane] + deaths[lane];
            window_.counts[step * all_measures + active] += activity[lane];
        }
    }

    void add_up_gains() const {
        Word gain = 0;
        for (int step = 0; step < window_.steps() && window_.measures > 0; ++step)
            window_.counts[step * window_.measures + alive] += gain += gains_[step];
    }

    RuleRunner<Isa> rule_;
    Tosser<Isa> tosser_;
    Mask short_rows_{};  // those on the board, in the row of tiles that is not full
    Mask flipped_{};     // by rows, in the tile at hand
    Mask earlier_[WindowAxis::most_lines];
    WindowCells<Isa> cells_;
    const ChanceWindow& window_;
    const Coins& coins_;
    const WindowAxis& columns_;
    const WindowAxis& rows_;
    WindowIo& io_;
    Word short_row_ = 0;  // its bit
    Bits touched_{};      // own tiles that have been restless
    std::array<Word, max_generations> gains_{};
};

}  // namespace life_hpc::kernels
