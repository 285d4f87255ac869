// Larger than Life on a strip's columns, with every count as a bit-sliced running sum.
//
// From one column to the next, a neighbourhood gains the cells of its right edge and loses those beyond its
// left. That difference is called the gain. For a diamond or a circle it is added up cell by cell. A square's
// edges are straight, so its gain runs on from each row to the next, and the cost grows only with the number
// of digits.
#pragma once

#include "kernels/planes/automaton.hpp"
#include "kernels/planes/sliced_number.hpp"
#include "kernels/vector/layout.hpp"

namespace life_hpc::kernels {

template <class Isa>
class RangeStepper {
    using V = Vec<Isa>;

public:
    RangeStepper(const RangeRule& rule, const Layout<Isa>& layout, int generations)
        : layout_(layout), rule_(rule) {
        int cells = 0;
        for (int row = -rule.range; row <= rule.range; ++row)
            cells += 2 * half_widths_.emplace_back(rule.half_width(row)) + 1;
        choose_digits<7, 5>(cells) || choose_digits<9, 6>(cells) || choose_digits<12, 8>(cells) ||
            choose_digits<16, 10>(cells) || choose_digits<20, 11>(cells);
        const std::size_t bounds = std::max(rule.birth.size(), rule.survival.size());
        const std::size_t sums = generations * digits_ * layout.folds;
        moved_ = reinterpret_cast<V*>(memory_.words(
            ((moved_columns + digits_) * layout.folds + sums + 2 * bounds * digits_) * lanes<Isa>));
        gains_ = moved_ + moved_columns * layout.folds;
        sums_ = gains_ + digits_ * layout.folds;
        std::memset(sums_, 0, sums * sizeof(V));
        bounds_end_ = bounds_ = sums_ + sums;
        for (std::size_t i = 0; i < bounds; ++i) add_bound(i);
    }

    /// Moves a generation's sums on to the next column. column(dx) gives the live cells so far from that, in
    /// the generation before; until the sums are whole it must give blank ones for columns that they have not
    /// taken in.
    template <class Column>
    LIFE_HPC_INLINE void step(int generation, const Column& column, V* next) {
        if (rule_.shape == RangeRule::Shape::square) {
            edges_.assign({column(rule_.range), column(-rule_.range - 1)});
        } else {
            edges_.clear();
            for (const int half : half_widths_)
                edges_.insert(edges_.end(), {column(half), column(-half - 1)});
        }
        (this->*step_)(sums_ + generation * digits_ * layout_.folds, column(0), next);
    }

private:
    /// So many are added at once.
    static constexpr int moved_columns = 8;

    /// The count's must leave a number that no count reaches.
    template <int digits, int gain_digits>
    bool choose_digits(int cells) {
        digits_ = digits;
        step_ = rule_.shape == RangeRule::Shape::square ? &RangeStepper::step_square<digits, gain_digits>
                                                        : &RangeStepper::step_edges<digits, gain_digits>;
        return cells + 2 < 1 << digits && 2 * rule_.range + 1 < 1 << (gain_digits - 1);
    }

    /// Each digit of a dead cell's bound, and whether a live one's differs. A count reaches the bound if it
    /// is not less.
    void add_bound(std::size_t index) {
        const auto bound = [&](const std::vector<int>& changes) {
            return index < changes.size() ? changes[index] : -1;
        };
        for (int digit = 0; digit < digits_; ++digit) {
            *bounds_end_++ = V{} - static_cast<Word>(bound(rule_.birth) >> digit & 1);
            *bounds_end_++ =
                V{} - static_cast<Word>((bound(rule_.birth) ^ bound(rule_.survival)) >> digit & 1);
        }
    }

    template <int digits, class Gain>
    LIFE_HPC_INLINE static V next_cells(V* sum, const Gain& gain, V alive, const V* bound, const V* end) {
        // Copied as a whole, a long one would go through the stack.
        SlicedNumber<Isa, digits> count;
#pragma GCC unroll 20
        for (int i = 0; i < digits; ++i) count.digits[i] = sum[i];
        count.add_signed(gain);
#pragma GCC unroll 20
        for (int i = 0; i < digits; ++i) sum[i] = count.digits[i];
        V next{};
        for (; bound != end; bound += 4 * digits) {
            V is_less[2]{};
#pragma GCC unroll 40
            for (int i = 0; i < 2 * digits; ++i) {
                const V* const pair = bound + 2 * (i % 2 * digits + i / 2);
                const V digit = pair[0] ^ (pair[1] & alive);
                if constexpr (Isa::has_ternary) {
                    is_less[i % 2] = Isa::template ternary<gates::majority_with_not_third>(
                        is_less[i % 2], digit, count.digits[i / 2]);
                } else {
                    is_less[i % 2] = digit ^ ((digit ^ is_less[i % 2]) & ~(digit ^ count.digits[i / 2]));
                }
            }
            next ^= is_less[0] ^ is_less[1];
        }
        return next;
    }

    LIFE_HPC_INLINE V* moved(int index, const V* column, int rows) const {
        V* const out = moved_ + index * layout_.folds;
        layout_.move_rows(column, rows, out);
        return out;
    }

    template <int digits, int gain_digits>
    [[gnu::noinline]] void step_square(V* sums, const V* alive, V* next) {
        using Gain = SlicedNumber<Isa, gain_digits>;
        const int folds = layout_.folds;
        const int range = rule_.range;
        const V* const top_right = moved(0, edges_[0], -range);
        const V* const top_left = moved(1, edges_[1], -range);
        const V* const below_right = moved(2, edges_[0], range + 1);
        const V* const below_left = moved(3, edges_[1], range + 1);

        // The first fold's edges cover so many whole positions, and then some folds of one more.
        const int positions = (2 * range + 1) / folds;
        const auto sum_of_folds = [&](int count) {
            Gain sum{};
            for (int fold = 0; fold + 1 < count; fold += 2)
                sum.add_difference(top_right[fold], top_right[fold + 1], top_left[fold], top_left[fold + 1]);
            if (count % 2 != 0) sum.add_difference(top_right[count - 1], V{}, top_left[count - 1], V{});
            return sum;
        };
        Gain gain = sum_of_folds((2 * range + 1) % folds);
        Gain whole = sum_of_folds(positions == 0 ? 0 : folds);  // of `span` positions
        const auto prepend = [](Gain& sum, Gain first, int span) {
            Layout<Isa>::move_positions(sum.digits, gain_digits, span, sum.digits);
            sum.add_signed(first);
        };
        for (int span = 1; span <= positions; span *= 2) {
            if ((positions & span) != 0) prepend(gain, whole, span);
            if (2 * span <= positions) prepend(whole, whole, span);
        }

        const V *const bounds = bounds_, *const end = bounds_end_;
        for (int fold = 0; fold < folds; ++fold, sums += digits) {
            next[fold] = next_cells<digits>(sums, gain, alive[fold], bounds, end);
            gain.add_difference(below_right[fold], top_left[fold], below_left[fold], top_right[fold]);
        }
    }

    template <int digits, int gain_digits>
    [[gnu::noinline]] void step_edges(V* sums, const V* alive, V* next) {
        using Gain = SlicedNumber<Isa, gain_digits>;
        const int folds = layout_.folds;
        const int rows = 2 * rule_.range + 1;
        // The left edges are added inverted, and so each once too often. Those past the last row cancel the
        // right ones.
        constexpr int rows_at_once = moved_columns / 2;
        auto* const gains = reinterpret_cast<Gain*>(gains_);
        std::fill_n(gains, folds, Gain::all(-(rows + rows_at_once - 1) / rows_at_once * rows_at_once));
        for (int first = 0; first < rows; first += rows_at_once) {
            const V* cells[moved_columns];
            for (int i = 0; i < moved_columns; ++i)
                cells[i] = first + i / 2 < rows ? moved(i, edges_[2 * first + i], first + i / 2 - rule_.range)
                                                : alive;
            for (int fold = 0; fold < folds; ++fold) {
                Gain gain = gains[fold];
                V twos[rows_at_once];
#pragma GCC unroll 4
                for (int i = 0; i < rows_at_once; ++i)
                    twos[i] = gain.add_at(0, cells[2 * i][fold], ~cells[2 * i + 1][fold]);
                const V fours = gain.add_at(1, twos[0], twos[1]);
                gain.carry_into(3, gain.add_at(2, fours, gain.add_at(1, twos[2], twos[3])));
                gains[fold] = gain;
            }
        }
        const V *const bounds = bounds_, *const end = bounds_end_;
        for (int fold = 0; fold < folds; ++fold, sums += digits)
            next[fold] = next_cells<digits>(sums, gains[fold], alive[fold], bounds, end);
    }

    const Layout<Isa>& layout_;
    const RangeRule& rule_;
    std::vector<int> half_widths_;
    int digits_ = 0;
    void (RangeStepper::*step_)(V* sums, const V* alive, V* next) = nullptr;
    std::vector<const V*> edges_;  // the column that each row gains, and the one that it loses
    Scratch memory_;
    V* moved_;
    V* gains_;
    V* sums_;  // for each generation and fold
    V* bounds_;
    V* bounds_end_;
};

}  // namespace life_hpc::kernels
