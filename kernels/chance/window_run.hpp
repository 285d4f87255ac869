// The vector kernels' way through a window: generation by generation, and column by column of tiles.
#pragma once

#include "kernels/chance/window_coins.hpp"
#include "kernels/chance/window_counter.hpp"
#include "kernels/vector/rule_runner.hpp"

namespace life_hpc::kernels {

template <class Isa>
class WindowRun {
    using V = Vec<Isa>;
    using Tile = DealtTile<Isa>;
    using Column = typename WindowCells<Isa>::Column;
    using Bits = std::array<Word, WindowAxis::most_lines>;  // for each column, a bit a row

public:
    WindowRun(const ChanceWindow& window, WindowIo& io, Scratch& scratch)
        : rule_(window.rule),
          coins_(window),
          counter_(window),
          cells_(window.columns, window.rows, scratch),
          window_(window),
          columns_(window.columns),
          rows_(window.rows),
          io_(io) {}

    WindowResult run() {
        load();
        WindowResult result;
        Bits awake, restless;
        awake.fill(all_rows());
        for (int step = 0; step < window_.steps(); ++step) {
            for (int column = 0; column < columns_.lines; ++column)
                restless[column] = awake[column] == 0 ? 0 : step_column(column, awake[column], step);
            if (step == window_.generations) break;
            note(result, step, awake, restless);
            cells_.swap_generations();
            if (window_.sleeps && !window_.coins.noise) wake_around(restless, awake);
        }
        counter_.add_up_gains();
        store();
        return result;
    }

private:
    /// Takes a part of a tile from RuleRunner::step_folds.
    template <bool compares>
    struct Outlet {
        const Tile& before;
        Tile& after;
        V& changes;
        int part;

        LIFE_HPC_INLINE void operator()(int fold, V cells) const {
            if constexpr (compares) changes |= cells ^ before.at(fold, part);
            after.at(fold, part) = cells;
        }
    };

    Word all_rows() const { return ~Word{0} >> (64 - rows_.lines); }

    void load() {
        for (int index = 0; index < columns_.lines; ++index) {
            const Column column = cells_.column(index);
            for (int row = 0; row < rows_.lines; ++row) column.after(row).deal(io_.load(index, row));
            cells_.fill_ghost_rows(column);
        }
        cells_.swap_generations();
    }

    void store() {
        cells_.swap_generations();
        alignas(64) Word rows[64];
        for (int index = 0; index < columns_.lines; ++index) {
            const Column column = cells_.column(index);
            trim(column, touched_[index] & cells_.partial_tiles(index));
            for (Word rest = touched_[index]; rest != 0; rest &= rest - 1) {
                column.after(std::countr_zero(rest)).gather(rows);
                io_.store(index, std::countr_zero(rest), rows);
            }
        }
    }

    void note(WindowResult& result, int step, const Bits& awake, const Bits& restless) {
        for (int column = 0; column < columns_.lines; ++column) {
            if (!columns_.owns(column)) continue;
            touched_[column] |= result.restless[column] = restless[column] & rows_.own;
            if (result.restless[column] != 0) result.restless_steps = step + 1;
            if (step + 1 == window_.generations) result.computed += std::popcount(awake[column] & rows_.own);
        }
    }

    void wake_around(const Bits& tiles, Bits& awake) const {
        const int last = rows_.lines - 1;
        for (int column = 0; column < columns_.lines; ++column) {
            Word rows = tiles[column];
            for (const int other : {columns_.beside(column, -1), columns_.beside(column, 1)})
                rows |= other < 0 ? 0 : tiles[other];
            const Word across_ends = rows_.joins_ends ? rows << last | rows >> last : 0;
            awake[column] = (rows | rows << 1 | rows >> 1 | across_ends) & all_rows();
        }
    }

    /// Returns the restless tiles.
    Word step_column(int index, Word rows, int step) {
        const Column column = cells_.column(index);
        const Word partial = rows & cells_.partial_tiles(index);
        const Word counted = window_.measures > 0 && columns_.owns(index) ? rows & rows_.own : 0;
        counter_.before_step(column, counted, step);
        const bool is_all_restless = window_.coins.noise && !window_.coins.synchrony;
        const Word changing = is_all_restless ? follow_rule<false>(column, rows)
                                              : (follow_rule<true>(column, rows) & ~partial) |
                                                    changing_on_board(column, partial);
        const Word restless =
            coins_.toss(column, columns_.places[index], window_.first_generation + step, rows, changing);
        trim(column, partial);
        if (counted != 0) counter_.after_step(column, counted, step);
        cells_.fill_ghost_rows(column);
        return restless;
    }

    /// If it `compares`, it returns the tiles that change, even if only past the board's edges.
    template <bool compares>
    [[gnu::noinline]] LIFE_HPC_INNER_LOOP Word follow_rule(const Column column, Word rows) {
        Word changing = 0;
        for (; rows != 0; rows &= rows - 1) {
            const int row = std::countr_zero(rows);
            V changes{};
            for (Surroundings<Isa> cells = column.around(row); cells.part < Tile::parts; ++cells.part)
                rule_.template step_folds<tile_folds>(
                    cells, Outlet<compares>{column.before(row), column.after(row), changes, cells.part});
            if (compares) changing |= Word{has_any<Isa>(changes)} << row;
        }
        return changing;
    }

    LIFE_HPC_INLINE static Word changing_on_board(const Column& column, Word rows) {
        Word changing = 0;
        for (; rows != 0; rows &= rows - 1) {
            const int row = std::countr_zero(rows);
            V changes{};
            for (int i = 0; i < Tile::count; ++i)
                changes |= (column.before(row).vectors[i] ^ column.after(row).vectors[i]) &
                           column.cells_on_board(row, i);
            changing |= Word{has_any<Isa>(changes)} << row;
        }
        return changing;
    }

    LIFE_HPC_INLINE static void trim(const Column& column, Word rows) {
        for (; rows != 0; rows &= rows - 1) {
            const int row = std::countr_zero(rows);
            for (int i = 0; i < Tile::count; ++i)
                column.after(row).vectors[i] &= column.cells_on_board(row, i);
        }
    }

    RuleRunner<Isa> rule_;
    WindowCoins<Isa> coins_;
    WindowCounter<Isa> counter_;
    WindowCells<Isa> cells_;
    const ChanceWindow& window_;
    const WindowAxis& columns_;
    const WindowAxis& rows_;
    WindowIo& io_;
    Bits touched_{};  // own tiles that have been restless
};

}  // namespace life_hpc::kernels
