#pragma once

#include "kernels/chance/window_cells.hpp"
#include "kernels/vector/counter.hpp"

namespace life_hpc::kernels {

/// Makes a window's counts from the changes alone, of which a sleeping tile has none.
template <class Isa>
class WindowCounter {
    using V = Vec<Isa>;
    using Tile = DealtTile<Isa>;
    using Column = typename WindowCells<Isa>::Column;

public:
    explicit WindowCounter(const ChanceWindow& window) : window_(window) {}

    /// A step overwrites the generation before the present, which `active` needs.
    void before_step(const Column& column, Word rows, int step) {
        for (; rows != 0 && counts_activity(step); rows &= rows - 1)
            earlier_[std::countr_zero(rows)] = column.after(std::countr_zero(rows));
    }

    [[gnu::noinline]] void after_step(const Column& column, Word rows, int step) {
        V births{}, deaths{}, activity{};
        for (; rows != 0; rows &= rows - 1) {
            const int row = std::countr_zero(rows);
            births += count<true>(column, row, column.after(row), column.before(row));
            deaths += count<true>(column, row, column.before(row), column.after(row));
            if (counts_activity(step))
                activity += count<false>(column, row, column.after(row), earlier_[row]);
        }
        for (int lane = 0; lane < lanes<Isa>; ++lane) {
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

private:
    bool counts_activity(int step) const { return window_.measures > 1 && step > 0; }

    /// The cells of a tile that differ from another's, or with `only_gains` that it lacks.
    template <bool only_gains>
    LIFE_HPC_INLINE static V count(const Column& column, int row, const Tile& tile, const Tile& other) {
        V counts{};
        for (int first = 0; first < Tile::count; first += 8) {
            V cells[8];
#pragma GCC unroll 8
            for (int i = first; i < first + 8; ++i) {
                const V changes =
                    only_gains ? tile.vectors[i] & ~other.vectors[i] : tile.vectors[i] ^ other.vectors[i];
                cells[i - first] = changes & column.cells_on_board(row, i);
            }
            const Sum<Isa> some = add<Isa>(cells[0], cells[1], cells[2]);
            const Sum<Isa> more = add<Isa>(cells[3], cells[4], cells[5]);
            const Sum<Isa> ones = add<Isa>(some.ones, more.ones, cells[6]);
            const Sum<Isa> twos = add<Isa>(some.twos, more.twos, ones.twos);
            counts += count_in_words<Isa>(cells[7]) + count_in_words<Isa>(ones.ones) +
                      (count_in_words<Isa>(twos.ones) << 1) + (count_in_words<Isa>(twos.twos) << 2);
        }
        return counts;
    }

    Tile earlier_[WindowAxis::most_lines];
    std::array<Word, max_generations> gains_{};
    const ChanceWindow& window_;
};

}  // namespace life_hpc::kernels
