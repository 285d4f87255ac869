// The vector kernels' way through a strip of an Automaton: as in vector/wavefront.hpp, all generations follow
// each other through the cache, but a column keeps its slot in the ring.
//
// A slot has the live cells of the last few generations, each of which overwrites the earliest, and then the
// ages. With up to four states it needs no ages: a cell is dying if it was alive in one of those generations
// and is not now.
#pragma once

#include "kernels/planes/ages.hpp"
#include "kernels/planes/range_stepper.hpp"
#include "kernels/vector/counter.hpp"
#include "kernels/vector/rule_runner.hpp"

namespace life_hpc::kernels {

template <class Isa>
class PlaneWavefront {
    using V = Vec<Isa>;

public:
    PlaneWavefront(const StripTask& task, StripIo& io, Scratch& scratch)
        : layout_(task.folds),
          task_(task),
          automaton_(*task.automaton),
          io_(io),
          width_(task.width),
          range_(automaton_.range()),
          lag_(automaton_.range_rule ? range_ + 1 : 1),
          has_pasts_(automaton_.with_pasts != nullptr),
          kept_(has_pasts_          ? automaton_.states - 1
                : task.measures > 1 ? 3
                                    : 2),
          ring_columns_(((task.generations + 1) * lag_ + 63) / 64 * 64 + 64),
          plane_vectors_(std::ptrdiff_t{ring_columns_} * layout_.stride + plane_gap),
          ages_(has_pasts_ ? 2 : automaton_.states, plane_vectors_) {
        const int mark_columns = first_wall_column_bit + static_cast<int>(task.wall_columns.size());
        const std::ptrdiff_t ring_vectors =
            (kept_ + (has_pasts_ ? 0 : automaton_.planes() - 1)) * plane_vectors_;
        const std::ptrdiff_t column_vectors = ring_vectors + (mark_columns + 2) * layout_.stride;
        ring_ = reinterpret_cast<V*>(scratch.words((column_vectors + 64 * task.folds + 3) * lanes<Isa>)) + 1;
        marks_ = ring_ + ring_vectors;
        blank_ = marks_ + mark_columns * layout_.stride;
        rows_ = reinterpret_cast<Word*>(ring_ + column_vectors);
        std::memset(blank_, 0, layout_.stride * sizeof(V));
        if (task.has_walls || !task.counts.empty()) read_marks(mark_columns);
        if (automaton_.range_rule) ranged_.emplace(*automaton_.range_rule, layout_, task.generations);
        for (int i = 0; i < 2 && !ranged_; ++i)
            rules_[i].emplace(has_pasts_ ? *automaton_.with_pasts : *automaton_.rules[i]);
        // Running sums take a neighbourhood's width to become whole.
        for (int generation = 1; generation <= task.generations; ++generation) {
            done_[generation] = begin_of(generation) - (ranged_ ? 2 * range_ : 0);
            lefts_[generation] = slot(begin_of(generation) - 1);
        }
        for (int generation = -most_pasts; generation <= task.generations; ++generation)
            live_[generation + most_pasts] = (generation + most_pasts * kept_) % kept_ * plane_vectors_;
    }

    void run() {
        for (std::int64_t loaded = 0, stored = 0; stored < width_; loaded += 64) {
            width_ = io_.width_before(loaded / 64);
            load(loaded);
            const std::int64_t end = std::min(loaded + 64, end_of(0));
            const bool is_last = end == end_of(0);
            const std::int64_t finished =
                is_last ? width_ : (end - (task_.generations + 1) * lag_ - task_.margin()) & -64;
            for (done_[0] = loaded; done_[0] < end;) {
                // Tiles that are fetched any sooner only crowd the ring out of the cache.
                if (done_[0] == loaded + (ranged_ ? 0 : 64 - std::max(task_.batch, 16)))
                    ahead_.set_tiles(
                        io_.tiles_for(is_last ? -1 : loaded / 64 + 1, finished > stored ? stored / 64 : -1));
                done_[0] = std::min(end, done_[0] + (ranged_ ? 64 : task_.batch));
                ranged_ ? advance([this](auto... columns) { step_in_range(columns...); })
                        : advance_by_table();
            }
            for (; stored < finished; stored += 64) store(stored);
        }
    }

private:
    /// In vectors. Without it the planes of a column would compete for the same lines of the cache.
    static constexpr int plane_gap = 11 * 8 / lanes<Isa>;

    /// The input's columns that are right in a generation.
    std::int64_t begin_of(int generation) const {
        return task_.margin() - task_.reach() + generation * range_;
    }
    std::int64_t end_of(int generation) const {
        return task_.margin() + width_ + task_.reach() - generation * range_;
    }

    LIFE_HPC_INLINE V* slot(std::int64_t column) const {
        return ring_ + static_cast<std::uint32_t>(column + ring_columns_) % ring_columns_ *
                           std::ptrdiff_t{layout_.stride};
    }
    LIFE_HPC_INLINE std::ptrdiff_t live(int generation) const { return live_[generation + most_pasts]; }
    LIFE_HPC_INLINE std::ptrdiff_t first_age() const { return kept_ * plane_vectors_; }
    /// Where a plane of the board is loaded to, or stored from.
    std::ptrdiff_t place_of(int plane, int generation) const {
        return plane == 0 || has_pasts_ ? live(generation - plane)
                                        : first_age() + (plane - 1) * plane_vectors_;
    }

    void load(std::int64_t first) {
        V* const block = slot(first);
        for (int plane = 0; plane < automaton_.planes(); ++plane) {
            const LentBlock lent =
                layout_.folds % lanes<Isa> == 0 ? io_.lend(first / 64, plane) : LentBlock{};
            if (!lent.left) io_.load(first / 64, plane, rows_);
            lent.left ? layout_.import_block(lent, block + place_of(plane, 0), 64)
                      : layout_.import_block(rows_, block + place_of(plane, 0), 64);
        }
        // With pasts, an age of 1 or 2 is one bit, and so stands for life that long ago as it is.
        const Ages<Isa> last(automaton_.states, place_of(2, 0) - place_of(1, 0));
        for (V* column = block; column != block + 64 * layout_.stride; column += layout_.stride) {
            last.remove_dying(column, column + place_of(1, 0), layout_.folds);
            if (!ranged_) add_outer_rows(layout_, column);
        }
    }

    void store(std::int64_t first) {
        const int generation = task_.measures > 1 ? task_.generations - 1 : task_.generations;
        const int columns = static_cast<int>(std::min<std::int64_t>(64, width_ - first));
        V* const block = slot(task_.margin() + first);
        for (V* column = block; column != block + columns * layout_.stride; column += layout_.stride) {
            V* const cells = column + live(generation);
            ages_.add_dying(cells, column + first_age(), layout_.folds);
            for (int age = 1; has_pasts_ && age < kept_; ++age) {
                V* const past = column + live(generation - age);
                for (int fold = 0; fold < layout_.folds; ++fold) cells[fold] |= past[fold] &= ~cells[fold];
            }
        }
        for (int plane = 0; plane < automaton_.planes(); ++plane) {
            layout_.export_block(block + place_of(plane, generation), rows_, columns);
            io_.store(first / 64, plane, rows_);
        }
    }

    /// Takes each generation as far as the one before allows, which may still need what it overwrites.
    template <class Step>
    LIFE_HPC_INLINE void advance(const Step& step) {
        const bool finishes =
            task_.has_walls || !task_.counts.empty() || (automaton_.states > 2 && !has_pasts_);
        const int lag = done_[0] == end_of(0) ? range_ : lag_;
        for (int generation = 1, last = task_.generations; generation <= last; ++generation) {
            const std::int64_t begin = done_[generation];
            const std::int64_t end = done_[generation - 1] - lag;
            if (end <= begin) return;
            step(generation, begin, end);
            done_[generation] = end;
            if (finishes) finish(generation, std::max(begin, begin_of(generation)), end);
        }
    }

    /// Columns that follow each other in the ring are stepped as one, with the rows between them, which saves
    /// calls.
    [[gnu::noinline]] void advance_by_table() {
        const Layout<Isa> layout(layout_.folds);
        const std::ptrdiff_t stride = layout.stride;
        V* const last = ring_ + (ring_columns_ - 1) * stride;
        Lookahead ahead = ahead_;
        advance([&](int generation, std::int64_t begin, std::int64_t end) __attribute__((always_inline)) {
            const std::ptrdiff_t from = live(generation - 1) - 1, to = live(generation),
                                 past = live(generation - 2) - 1;
            RuleRunner<Isa>& rule = *rules_[(generation - 1) % 2];
            V* left = lefts_[generation];
            while (begin < end) {
                V* const middle = left == last ? ring_ : left + stride;
                V* const right = middle == last ? ring_ : middle + stride;
                V* const stop = middle == ring_ || right == ring_
                                    ? middle + stride
                                    : std::min(middle + (end - begin) * stride, last);
                rule.call(left + from, middle + from, right + from, middle + to - 1,
                          stop - middle - stride + layout.folds + 1, middle + past);
                for (V* column = middle; column != stop; column += stride, ++begin) {
                    ahead.fetch_half_tile();
                    add_outer_rows(layout, column + to);
                }
                left = stop - stride;
            }
            lefts_[generation] = left;
        });
        ahead_ = ahead;
    }

    LIFE_HPC_INLINE static void add_outer_rows(const Layout<Isa>& layout, V* column) {
        column[-1] = layout.from_above(column[layout.folds - 1]);
        column[layout.folds] = layout.from_below(column[0]);
    }

    [[gnu::noinline]] void step_in_range(int generation, std::int64_t begin, std::int64_t end) {
        const std::int64_t first = begin_of(generation - 1);
        const std::ptrdiff_t from = live(generation - 1);
        for (std::int64_t column = begin; column < end; ++column) {
            ahead_.fetch_half_tile();
            const auto beside = [&](int by) -> const V* {
                return column + by < first ? blank_ : slot(column + by) + from;
            };
            V* const unused = blank_ + layout_.stride;
            ranged_->step(generation - 1, beside,
                          column < begin_of(generation) ? unused : slot(column) + live(generation));
        }
    }

    /// Whatever a column needs beside the rule.
    [[gnu::noinline]] void finish(int generation, std::int64_t begin, std::int64_t end) {
        for (std::int64_t column = begin; column < end; ++column) finish(generation, column);
    }

    void finish(int generation, std::int64_t column) {
        V* const planes = slot(column);
        V* const cells = planes + live(generation);
        const std::int64_t output = column - task_.margin();
        for (const int fold : wall_folds_) cells[fold] &= ~mark(wall_row_bit)[fold];
        for (std::size_t i = 0; i < task_.wall_columns.size(); ++i) {
            const std::int64_t wall = task_.wall_columns[i];
            const std::int64_t depth = wall < 0 ? wall - output : output - wall;
            for (int fold = 0; depth >= 0 && depth < range_ && fold < layout_.folds; ++fold)
                cells[fold] &= ~mark(first_wall_column_bit + i)[fold];
        }
        ages_.advance(planes + live(generation - 1), cells, planes + first_age(), layout_.folds);
        if (!ranged_) add_outer_rows(layout_, cells);
        if (!task_.counts.empty() && output >= 0 && output < width_) count(generation, planes);
    }

    void count(int generation, const V* planes) const {
        const V* const cells = planes + live(generation);
        for (int measure = 0; measure < std::min(task_.measures, generation + 1); ++measure) {
            const V* const others = measure == alive ? blank_ : planes + live(generation - measure);
            V sums{};
            for (int fold = 0; fold < layout_.folds; ++fold) {
                V counted = (cells[fold] ^ others[fold]) | ages_.dying(planes + first_age() + fold);
                for (int i = 0; has_pasts_ && i < kept_; ++i) counted |= planes[i * plane_vectors_ + fold];
                sums += count_in_words<Isa>(counted & mark(counted_row_bit)[fold]);
            }
            for (int lane = 0; lane < lanes<Isa>; ++lane)
                task_.counts[(generation - 1) * task_.measures + measure] += sums[lane];
        }
    }

    void read_marks(int mark_columns) {
        io_.mark(rows_);
        layout_.import_block(rows_, ring_, mark_columns);
        std::memcpy(marks_, ring_, mark_columns * layout_.stride * sizeof(V));
        for (int fold = 0; fold < layout_.folds; ++fold) {
            if (any_lane<Isa>(mark(wall_row_bit)[fold]) != 0) wall_folds_.push_back(fold);
        }
    }

    const V* mark(std::size_t bit) const { return marks_ + bit * layout_.stride; }

    std::optional<RuleRunner<Isa>> rules_[2];
    const Layout<Isa> layout_;
    const StripTask& task_;
    const Automaton& automaton_;
    StripIo& io_;
    std::int64_t width_;
    const int range_;
    const int lag_;  // of each generation behind the one before, in columns
    const bool has_pasts_;
    const int kept_;  // generations of live cells
    const int ring_columns_;
    const std::ptrdiff_t plane_vectors_;
    const Ages<Isa> ages_;
    std::optional<RangeStepper<Isa>> ranged_;
    Lookahead ahead_;
    V* ring_;
    V* marks_;  // a column for each bit of the rows' marks
    V* blank_;  // and a column to spare after it
    Word* rows_;
    std::vector<int> wall_folds_;
    std::array<std::int64_t, max_generations + 1> done_{};  // the columns before this, in each generation
    std::array<V*, max_generations + 1> lefts_;             // the slot of the last of those
    std::array<std::ptrdiff_t, max_generations + 1 + most_pasts> live_;
};

}  // namespace life_hpc::kernels
