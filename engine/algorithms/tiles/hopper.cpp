#include "engine/algorithms/tiles/hopper.hpp"

#include <cstring>

#include "engine/board/measure.hpp"

namespace life_hpc::detail {
namespace {

using kernels::hop_columns;

/// The bits of a word that begins at `left`, for the columns of `cells`.
Word columns_of(const Rect& cells, std::int64_t left) {
    return low_bits(cells.x + cells.width - left) & ~low_bits(cells.x - left);
}

/// Sets `count` rows from `top` on to `bits` where `cells` has them, and else to 0.
void fill_rows(Word* rows, std::int64_t top, int count, const Rect& cells, Word bits) {
    const auto index = [&](std::int64_t y) { return std::clamp<std::int64_t>(y - top, 0, count); };
    std::fill(rows, rows + index(cells.y), 0);
    std::fill(rows + index(cells.y), rows + index(cells.y + cells.height), bits);
    std::fill(rows + index(cells.y + cells.height), rows + count, 0);
}

void make_room(std::vector<Word>& words, std::size_t count) {
    if (words.size() < count) words.resize(count);
}

}  // namespace

void Hopper::run(Grid& grid, SectorNotes& notes) {
    grid_ = &grid;
    notes_ = &notes;
    canvas_.open(grid, notes.awake);
    has_walls_ = !grid.topology().wraps() && !contains(grid.area(), grown(notes.awake, deep_depth));
    const std::size_t most_rows = 2 * canvas_.columns() * canvas_.stride();  // with padding
    make_room(stack_, most_rows);
    if (has_walls_) make_room(stacked_on_board_, most_rows);
    if (context_.count) {
        make_room(stacked_counts_, most_rows);
        make_room(row_counts_, most_rows);
        findings_.sector_populations.emplace_back().first = notes.key;
        populations_ = {};
    }
    notes.keep_sleeping_stirs();

    // An odd hop comes first, so that the last one leaves word of what stirs.
    for (int done = 0, hops = 0; done < context_.depth; ++hops) {
        const bool all_life = hops < hops_over_all_life(context_);
        if (all_life) {
            mark_life(done);
        } else if (hops == 0) {
            mark_stirring();
        }
        const int generations = (context_.depth - done - 1) % hop_depth + 1;
        const int rows = hop(generations, context_.depth - done - generations);
        if (!all_life) notes.hopped_rows = rows;
        if (context_.count)
            std::copy_n(populations_.begin(), generations, &findings_.sector_populations.back().second[done]);
        done += generations;
    }
    canvas_.store(writer_, writer_.unshared(intersect(cells_of(notes.key), context_.ghosts.owned)));
    ++findings_.hopped_sectors;
}

/// Calls mark_sector(key, cells, mark) for each sector's part of all that can matter to the awake tiles. It
/// passes rectangles of the board to `mark`, which marks all within `reach` of them.
template <class MarkSector>
void Hopper::mark_surroundings(int reach, MarkSector&& mark_sector) {
    const Rect surroundings = grown(notes_->awake, context_.depth);
    grid_->topology().for_each_image(surroundings, [&](const Rect& cells, Point shift) {
        const auto mark = [&](const Rect& marked) {
            const Rect image{marked.x + shift.x, marked.y + shift.y, marked.width, marked.height};
            const Rect near = intersect(grown(image, reach), surroundings);
            if (near.width != 0) marks_.mark(canvas_.locate(near));
        };
        // Nothing is known of other processes' rows.
        const Rect own = intersect(cells, context_.ghosts.owned);
        if (own.height == 0) return mark(cells);
        if (cells.y < own.y) mark({cells.x, cells.y, cells.width, own.y - cells.y});
        if (const std::int64_t below = cells.y + cells.height - own.y - own.height; below > 0)
            mark({cells.x, own.y + own.height, cells.width, below});
        for_each_sector_in(own, [&](SectorKey key, const Rect& part) { mark_sector(key, part, mark); });
    });
}

void Hopper::mark_life(int reach) {
    mark_surroundings(reach, [&](SectorKey key, const Rect& cells, const auto& mark) {
        if (fills_empty_space(context_.rule)) return mark(cells);
        const Sector* sector = reader_.find_sector(*grid_, key);
        if (sector == nullptr) return;
        sector->for_each_tile(cells, [&](TilePos pos, const Tile& tile) {
            const auto [columns, rows] =
                context_.kernel.rows.compare(empty_tile.rows.data(), tile.rows.data());
            mark(box_of_bits(pos.left(), pos.top(), columns, rows));
        });
    });
}

void Hopper::mark_stirring() {
    mark_surroundings(0, [&](SectorKey key, const Rect& /*cells*/, const auto& mark) {
        const SectorNotes* notes = key == notes_->key ? notes_ : context_.stirring->find(key);
        if (notes == nullptr) return;
        for (const SmallRect stir : notes->stirring) mark(stir.in(key));
    });
}

int Hopper::hop(int generations, int ahead) {
    const Rect wanted = canvas_.locate(grown(notes_->awake, ahead));
    const auto first_column = static_cast<int>((wanted.x - hop_depth) / hop_columns);
    const auto last_column = static_cast<int>((wanted.x + wanted.width - 1 - hop_depth) / hop_columns);
    runs_.clear();
    stacked_ = stepped_ = 0;
    int rows = 0;
    marks_.take_runs([&](int column, int top, int bottom) {
        top = std::max(top, static_cast<int>(wanted.y));
        bottom = std::min(bottom, static_cast<int>(wanted.y + wanted.height));
        if (column < first_column || column > last_column || top >= bottom) return;
        stack(runs_.emplace_back(Run{column, top, bottom, stacked_ + hop_depth}));
        rows += bottom - top;
        if (stacked_ - stepped_ >= tuning::rows_stepped_together) step_stacked(generations);
    });
    step_stacked(generations);
    // Only now, since a run's margins are its neighbours' cells.
    for (const Run& run : runs_) {
        paint(run, ahead == 0);
        if (context_.count) count(run);
    }
    if (ahead == 0) findings_.cells += rows * hop_columns;
    return stacked_;
}

inline void Hopper::stack(const Run& run) {
    const int first = run.top - hop_depth;
    const int count = run.bottom + hop_depth - first;
    const Canvas::Blocks new_blocks = canvas_.fetch(run.column, Canvas::blocks_of(first, first + count));
    std::memcpy(&stack_[stacked_], canvas_.rows(run.column) + first, count * sizeof(Word));
    if (has_walls_ || context_.count) stack_masks(run, new_blocks);
    stacked_ += count;
}

void Hopper::stack_masks(const Run& run, Canvas::Blocks new_blocks) {
    const auto fill = [&](std::vector<Word>& masks, const Rect& cells, Word bits) {
        fill_rows(&masks[stacked_], canvas_.top() + run.top - hop_depth, run.bottom - run.top + 2 * hop_depth,
                  cells, bits & columns_of(cells, canvas_.left(run.column)));
    };
    if (has_walls_) fill(stacked_on_board_, grid_->area(), ~Word{0});
    if (!context_.count) return;
    fill(stacked_counts_, notes_->awake, kernels::hop_inside);
    for_each_bit(new_blocks, [&](int block) {
        std::fill_n(&row_counts_[run.column * canvas_.stride() + block * tile_side], tile_side, 0);
    });
}

void Hopper::step_stacked(int generations) {
    static_assert(tuning::rows_stepped_together + (Canvas::most_blocks + 1) * tile_side <=
                  kernels::max_stacked_rows);
    if (stacked_ == stepped_) return;
    const int fold = context_.kernel.rows_per_fold();
    stacked_ = (stacked_ + fold - 1) & -fold;
    context_.kernel.run_rows({.rule = context_.masks(),
                              .generations = generations,
                              .rows = &stack_[stepped_],
                              .count = stacked_ - stepped_,
                              .on_board = has_walls_ ? &stacked_on_board_[stepped_] : nullptr,
                              .counts = context_.count ? &stacked_counts_[stepped_] : nullptr});
    stepped_ = stacked_;
}

inline void Hopper::paint(const Run& run, bool last_hop) {
    for (int row = run.top; row < run.bottom; row += 64) {
        const kernels::HopDifference changes = canvas_.paint(
            run.column, row, &stack_[run.stacked_at + row - run.top], std::min(64, run.bottom - row));
        if (!last_hop) {
            marks_.mark(run.column - 1, row, changes.left_rows);
            marks_.mark(run.column, row, changes.rows);
            marks_.mark(run.column + 1, row, changes.right_rows);
        } else if (changes.rows != 0) {
            const Rect stir = intersect(
                notes_->awake,
                box_of_bits(canvas_.left(run.column), canvas_.top() + row, changes.columns, changes.rows));
            if (stir.width != 0) notes_->next_stirring.push_back(SmallRect::of(stir));
        }
    }
}

/// Rows that do not stir repeat their last counts.
void Hopper::count(const Run& run) {
    constexpr Word even_bytes = 0x00ff00ff00ff00ff;
    static_assert(Canvas::most_blocks * tile_side * hop_columns < 1 << 16);
    const Word* __restrict fresh = &stacked_counts_[run.stacked_at];
    Word* __restrict kept = &row_counts_[run.column * canvas_.stride() + run.top];
    Word even_gains = 0, odd_gains = 0, even_losses = 0, odd_losses = 0;
    for (int i = 0; i < run.bottom - run.top; ++i) {
        even_gains += fresh[i] & even_bytes;
        odd_gains += fresh[i] >> 8 & even_bytes;
        even_losses += kept[i] & even_bytes;
        odd_losses += kept[i] >> 8 & even_bytes;
        kept[i] = fresh[i];
    }
    for (int i = 0; i < hop_depth; i += 2) {
        populations_[i] += (even_gains >> 8 * i & 0xffff) - (even_losses >> 8 * i & 0xffff);
        populations_[i + 1] += (odd_gains >> 8 * i & 0xffff) - (odd_losses >> 8 * i & 0xffff);
    }
}

}  // namespace life_hpc::detail
