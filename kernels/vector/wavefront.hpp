// The vector kernels' way through a strip: all generations follow each other through a ring of columns in the
// cache.
//
// Each step writes its result one column to the left, over cells that are no longer needed. So slot s of
// generation g holds input column s + g, and the ring holds a staircase of generations:
//
//     slot         ... finished | g=3 | g=2 | g=1 | loaded ...      each stair is two columns wide
//
// A batch of loaded columns, small enough for a faster cache, moves the whole staircase to the right.
#pragma once

#include "kernels/vector/counter.hpp"
#include "kernels/vector/rule_runner.hpp"

namespace life_hpc::kernels {

template <class Isa>
class Wavefront {
    using V = Vec<Isa>;

public:
    Wavefront(const StripTask& task, StripIo& io, Scratch& scratch)
        : rule_(task.rule),
          layout_(task.folds, rule_.spare_folds(), false),
          task_(task),
          io_(io),
          width_(task.width),
          ring_columns_((2 * task.generations + 63) / 64 * 64 + 64) {
        const int mark_columns = first_wall_column_bit + static_cast<int>(task.wall_columns.size());
        const int row_vectors = 64 * task.folds + 2;
        const int counter_vectors = (task.generations + 1) * task.measures * sizeof(Counter<Isa>) / sizeof(V);
        const int flank_columns = task.flanks && task.flanks->is_wanted() ? 2 * task.generations : 0;
        const int column_vectors =
            ((keeps_past() ? 3 : 1) * ring_columns_ + mark_columns + 1 + flank_columns) * layout_.stride;
        ring_ = reinterpret_cast<V*>(
            scratch.words((column_vectors + row_vectors + counter_vectors) * lanes<Isa>));
        marks_ = ring_ + ring_columns_ * layout_.stride;
        blank_ = marks_ + mark_columns * layout_.stride;
        rows_ = reinterpret_cast<Word*>(ring_ + column_vectors);
        if (flank_columns > 0) own_flank_ = rows_ - task.generations * pair_words();
        counters_ = reinterpret_cast<Counter<Isa>*>(ring_ + column_vectors + row_vectors);
        if (task.has_walls || !task.counts.empty()) read_marks(mark_columns);
        if (!task.counts.empty()) std::memset(counters_, 0, counter_vectors * sizeof(V));
    }

    void run() {
        for (std::int64_t loaded = 0, stored = 0; stored < width_;) {
            width_ = io_.width_before(loaded / 64);
            const std::int64_t columns = width_ + width_ % 2 + 2 * task_.generations;
            const std::int64_t end = std::min(columns, loaded + 64);
            if (task_.flanks && loaded == width_) next_flank_ = task_.flanks->take(width_);
            if (!next_flank_) load(loaded, static_cast<int>(end - loaded));
            // Storing as early as can be keeps its tiles and those to load from crowding the cache together.
            while (loaded < end) {
                const std::int64_t stop = std::min(end, loaded + std::max(task_.batch, columns_to_fetch_in));
                ahead_.set_tiles(io_.tiles_for(stop == end && end < columns ? end / 64 : -1,
                                               is_finished(stored, stop) ? stored / 64 : -1));
                for (; loaded < stop; loaded = std::min(stop, loaded + task_.batch))
                    advance(loaded, std::min(stop, loaded + task_.batch));
                for (; is_finished(stored, loaded); stored += 64) store(stored);
            }
            if (loaded == columns || loaded % Counter<Isa>::columns_between_flushes == 0) flush_counters();
        }
    }

private:
    /// Their steps take long enough to fetch a block's tiles.
    static constexpr int columns_to_fetch_in = 16;

    void load(std::int64_t first, int columns) {
        const LentBlock lent = layout_.folds % lanes<Isa> == 0 ? io_.lend(first / 64, 0) : LentBlock{};
        if (lent.left) return layout_.import_block(lent, slot(first), columns);
        io_.load(first / 64, 0, rows_);
        layout_.import_block(rows_, slot(first), columns);
    }

    /// Whether the output block from this column on is there, once so many columns have been advanced.
    bool is_finished(std::int64_t first, std::int64_t advanced) const {
        return first < width_ && std::min(first + 64, width_) <= advanced - 2 * task_.generations;
    }

    void store(std::int64_t first) {
        layout_.export_block(keeps_past() ? last_but_one(first) : slot(first), rows_,
                             static_cast<int>(std::min<std::int64_t>(64, width_ - first)));
        io_.store(first / 64, 0, rows_);
    }

    V* slot(std::int64_t index) const { return ring_ + index % ring_columns_ * layout_.stride; }

    /// Steps overwrite the generations that some measures need, so the counted cells of two are kept in rings
    /// of their own. Those go by output column, and lie after the blank one.
    bool keeps_past() const { return task_.measures > 1; }
    V* past(int generation, std::int64_t place) const {
        return blank_ + (1 + generation % 2 * ring_columns_ + place) * layout_.stride;
    }
    V* last_but_one(std::int64_t first_column) const {
        V* const block = past(task_.generations - 1, first_column % ring_columns_);
        for (int column = 0; column < 64; ++column)
            Counter<Isa>::restore(block + column * layout_.stride, layout_.folds);
        return block;
    }

    void read_marks(int mark_columns) {
        io_.mark(rows_);
        layout_.import_block(rows_, ring_, mark_columns);
        std::memset(marks_, 0, (mark_columns + 1) * layout_.stride * sizeof(V));
        for (int bit = 0; bit < mark_columns; ++bit) {
            std::memcpy(marks_ + bit * layout_.stride, slot(bit), layout_.folds * sizeof(V));
        }
        for (int fold = 0; fold < layout_.folds; ++fold) {
            Word any = 0;
            for (int lane = 0; lane < lanes<Isa>; ++lane) any |= mark(wall_row_bit)[fold][lane];
            if (any != 0) wall_folds_[wall_fold_count_++] = static_cast<std::uint8_t>(fold);
        }
    }

    const V* mark(std::size_t bit) const { return marks_ + bit * layout_.stride; }

    /// Takes newly loaded columns through every generation.
    void advance(std::int64_t begin, std::int64_t end) {
        V* first = slot(begin);
        if (keeps_past()) count(0, first, begin, end);
        for (int generation = 1; generation <= task_.generations && end > 2; ++generation) {
            end -= 2;
            if (begin > 0) {
                begin -= 2;
                first = previous_pair(first);
            }
            if (begin == 0) begin_generation(generation);
            std::int64_t stop = end;
            if (next_flank_ && end >= width_) {
                if (begin >= width_) continue;
                stop = width_;
                std::memcpy(slot(stop), next_flank_ + (generation - 1) * pair_words(),
                            pair_words() * sizeof(Word));
            }
            ahead_.lines = previous_pair(first);
            rule_.step_columns(layout_, first, stop - begin, {ring_, marks_}, ahead_);
            if (task_.has_walls) clear_walls(generation, first, begin, stop);
            if (!task_.counts.empty()) count(generation, first, begin, stop);
        }
    }

    void begin_generation(int generation) {
        if (own_flank_) {
            std::memcpy(own_flank_ + (generation - 1) * pair_words(), ring_, pair_words() * sizeof(Word));
            if (generation == task_.generations) task_.flanks->give(own_flank_);
        }
        rule_.begin_steps(layout_, ring_);
    }

    std::size_t pair_words() const { return 2 * layout_.stride * lanes<Isa>; }

    LIFE_HPC_INLINE V* previous_pair(V* pair) const {
        return (pair == ring_ ? marks_ : pair) - 2 * layout_.stride;
    }
    LIFE_HPC_INLINE V* next_pair(V* pair) const {
        pair += 2 * layout_.stride;
        return pair == marks_ ? ring_ : pair;
    }

    /// The slot that holds an output column in a generation.
    std::int64_t slot_of(std::int64_t column, int generation) const {
        return column + task_.generations - generation;
    }

    void clear_walls(int generation, V* first, std::int64_t begin, std::int64_t end) {
        for (int i = 0; i < wall_fold_count_; ++i) {
            const int fold = wall_folds_[i];
            const V keep = ~mark(wall_row_bit)[fold];
            V* pair = first;
            for (std::int64_t index = begin; index < end; index += 2, pair = next_pair(pair)) {
                pair[fold] &= keep;
                pair[layout_.stride + fold] &= keep;
            }
        }
        for (std::size_t i = 0; i < task_.wall_columns.size(); ++i) {
            const std::int64_t index = slot_of(task_.wall_columns[i], generation);
            if (index < begin || index >= end) continue;
            V* column = slot(index);
            for (int fold = 0; fold < layout_.folds; ++fold)
                column[fold] &= ~mark(first_wall_column_bit + i)[fold];
        }
    }

    void count(int generation, V* cells, std::int64_t begin, std::int64_t end) {
        const std::int64_t low = slot_of(0, generation);
        const std::int64_t high = std::min(end, slot_of(width_, generation));
        if (begin < low) cells = slot(begin = low);
        Counter<Isa>* const counters = counters_ + generation * task_.measures;
        const V* const mask = mark(counted_row_bit);
        std::int64_t place = keeps_past() ? (begin - low) % ring_columns_ : 0;
        while (begin < high) {
            typename Counter<Isa>::Columns fresh, kept, others;
#pragma GCC unroll 4
            for (int i = 0; i < 4; ++i, ++begin) {
                fresh[i] = begin < high ? cells : blank_;
                cells = Ring<Isa>{ring_, marks_}.after(cells, layout_.stride);
                if (!keeps_past()) continue;
                kept[i] = begin < high ? past(generation, place) : blank_;
                others[i] = begin < high ? past(generation + 1, place) : blank_;
                place = place + 1 == ring_columns_ ? 0 : place + 1;
            }
            if (!keeps_past()) {
                counters[alive].add_masked(fresh, mask, layout_.folds);
                continue;
            }
            counters[active].replace_kept(fresh, mask, kept, layout_.folds);
            counters[alive].add_kept(kept, layout_.folds);
            counters[flipped].add_differences(kept, others, layout_.folds);
        }
    }

    void flush_counters() {
        for (std::size_t i = 0; i < task_.counts.size(); ++i)
            task_.counts[i] += counters_[i + task_.measures].flush();
    }

    RuleRunner<Isa> rule_;
    const Layout<Isa> layout_;
    const StripTask& task_;
    StripIo& io_;
    std::int64_t width_;
    const int ring_columns_;
    Lookahead ahead_;
    V* ring_;
    V* marks_;  // a column for each bit of the rows' marks; also the ring's end
    V* blank_;
    Word* rows_;
    Word* own_flank_ = nullptr;
    const Word* next_flank_ = nullptr;
    Counter<Isa>* counters_;
    int wall_fold_count_ = 0;
    std::uint8_t wall_folds_[max_folds];
};

}  // namespace life_hpc::kernels
