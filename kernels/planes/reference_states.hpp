// The rules of an Automaton, one cell at a time.
#pragma once

#include "kernels/planes/automaton.hpp"

namespace life_hpc::kernels {

using Planes = std::vector<std::vector<Word>>;

/// Cells with a byte each, column by column.
class States {
public:
    States(int columns, int rows) : rows_(rows), cells_(static_cast<std::size_t>(rows) * columns) {}

    std::uint8_t& at(int x, int y) { return cells_[x * rows_ + y]; }
    std::uint8_t at(int x, int y) const { return cells_[x * rows_ + y]; }

    void take(int x, int y, const Planes& planes, int bit) {
        for (std::size_t plane = 0; plane < planes.size(); ++plane)
            at(x, y) += (planes[plane][y] >> bit & 1) << std::max<std::size_t>(plane, 1) >> 1;
    }
    Word bit_in(int plane, int x, int y) const {
        return at(x, y) != 0 && (plane == 0 || ((at(x, y) - 1) >> (plane - 1) & 1) != 0);
    }

    std::uint8_t next_by_table(const RuleTable& table, int states, int x, int y) const {
        unsigned around = 0;
        for (int cell = 0; cell < 9; ++cell)
            around = 2 * around + (at(x + cell % 3 - 1, y + cell / 3 - 1) == 1 ? 1 : 0);
        return next(table[around], states, x, y);
    }
    std::uint8_t next_in_range(const RangeRule& rule, int states, int x, int y) const {
        std::ptrdiff_t count = 0;
        for (int column = x - rule.range; column <= x + rule.range; ++column) {
            const int half = rule.half_width(column - x);
            count +=
                std::count(&cells_[column * rows_ + y - half], &cells_[column * rows_ + y + half] + 1, 1);
        }
        return next(rule.gives_life(at(x, y) == 1, static_cast<int>(count)), states, x, y);
    }

private:
    std::uint8_t next(bool lives, int states, int x, int y) const {
        return at(x, y) <= 1 && lives ? 1 : at(x, y) == 0 ? 0 : (at(x, y) + 1) % states;
    }

    int rows_;
    std::vector<std::uint8_t> cells_;
};

}  // namespace life_hpc::kernels
