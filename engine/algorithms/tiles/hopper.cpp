#include "engine/algorithms/tiles/hopper.hpp"

namespace life_hpc::detail {

constexpr int stacked_at_once = 32;  // quads; most runs have fewer, and then take no branch

void Hopper::run(Grid& grid, const Patch& patch) {
    grid_ = &grid;
    patch_ = &patch;
    canvas_.open(grid, patch.tiles);
    const std::size_t most_quads = canvas_.quads() + stacked_at_once;  // the spare columns leave room for padding
    if (stack_.size() < most_quads) stack_.resize(most_quads);
    results_ = memory_.words((context_.count ? 2 : 1) * most_quads * quad_rows);
    if (context_.count) {
        counts_ = results_ + most_quads * quad_rows;
        findings_.sector_populations.emplace_back().first = patch.notes[0]->key;  // a whole sector
        populations_ = {};
    }
    patch.begin_notes();

    // An odd hop comes first, so that the last one leaves word of what stirs.
    for (int done = 0, hops = 0; done < context_.depth; ++hops) {
        const bool all_life = hops < hops_over_all_life(context_);
        if (all_life) {
            mark_life(done);
        } else if (hops == 0) {
            mark_stirring();
        }
        const int generations = (context_.depth - done - 1) % hop_depth + 1;
        const int quads = hop(generations, context_.depth - done - generations);
        if (!all_life) patch.note_hopped_rows(quads * quad_rows);
        if (context_.count)
            std::copy_n(populations_.begin(), generations, &findings_.sector_populations.back().second[done]);
        done += generations;
    }
    canvas_.store(writer_);
    ++findings_.hopped_patches;
}

/// Calls mark_sector(key, cells, mark) for each sector's part of all that can matter to the awake tiles. It
/// passes rectangles of the board to `mark`, which marks all within `reach` of them.
template <class MarkSector>
void Hopper::mark_surroundings(int reach, MarkSector&& mark_sector) {
    const Rect surroundings = grown(patch_->tiles, context_.depth);
    grid_->topology().for_each_image(surroundings, [&](const Rect& cells, Point shift) {
        const auto mark = [&](const Rect& marked) {
            const Rect near = intersect(grown(moved(marked, shift), reach), surroundings);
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
        sector->for_each_tile(cells, [&](TilePos pos, const Tile& tile) { mark(live_box_by(context_.kernel, pos, tile)); });
    });
}

void Hopper::mark_stirring() {
    mark_surroundings(0, [&](SectorKey key, const Rect& cells, const auto& mark) {
        const SectorNotes* notes = patch_->notes_on(key);
        if (notes == nullptr) notes = context_.stirring->find(key);
        if (notes == nullptr) return;
        const SmallRect near = SmallRect::of(cells);
        for (const SmallRect stir : notes->stirring) {
            if (stir.overlaps(near)) mark(stir.in(key));
        }
    });
}

int Hopper::hop(int generations, int ahead) {
    const Rect wanted = canvas_.locate(grown(patch_->tiles, ahead));
    const auto first_column = static_cast<int>((wanted.x - hop_depth) / hop_columns);
    const auto last_column = static_cast<int>((wanted.x + wanted.width - 1 - hop_depth) / hop_columns);
    const auto top = static_cast<int>(wanted.y / quad_rows);
    const auto bottom = static_cast<int>(divide_up(wanted.y + wanted.height, quad_rows));
    runs_.clear();
    stacked_ = stepped_ = 0;
    marks_.take_runs(canvas_.quads_a_column(), [&](const Run& run) {
        const int first = std::max(run.first, top);
        const int count = std::min(run.first + run.count, bottom) - first;
        if (run.column < first_column || run.column > last_column || count <= 0) return;
        runs_.push_back({{run.column, first, count}, stacked_ + 1});
        stack({run.column, first - 1, count + 2});
        if (stacked_ - stepped_ >= tuning::quads_stepped_together) step_stacked(generations);
    });
    step_stacked(generations);
    // Only now, since a run's margins are its neighbours' cells.
    for (const Stacked& stacked : runs_) {
        paint(stacked, ahead == 0);
        if (context_.count) count(stacked);
    }
    return stacked_;
}

inline void Hopper::stack(const Run& run) {
    canvas_.fetch(run);
    std::uint16_t* const indices = &stack_[stacked_];
    const int first = canvas_.index_of(run);
    for (int done = 0; done < run.count; done += stacked_at_once) {
        const auto index = static_cast<std::uint16_t>(first + done);
        for (std::uint16_t i = 0; i < stacked_at_once; ++i) indices[done + i] = index + i;
    }
    stacked_ += run.count;
}

void Hopper::step_stacked(int generations) {
    static_assert(tuning::quads_stepped_together + Canvas::most_quads + 8 <= kernels::max_stacked_quads);
    if (stacked_ == stepped_) return;
    const int padding = -stacked_ & (context_.kernel.lanes - 1);
    std::fill_n(&stack_[stacked_], 8, 0);
    stacked_ += padding;
    kernels::RowStack stack = canvas_.stack();
    stack.generations = generations;
    stack.quads = std::span(stack_).subspan(stepped_, stacked_ - stepped_);
    stack.results = results_ + stepped_ * quad_rows;
    if (context_.count) stack.counts = counts_ + stepped_ * quad_rows;
    context_.kernel.run_rows(stack);
    stepped_ = stacked_;
}

inline void Hopper::paint(const Stacked& stacked, bool last_hop) {
    for (int done = 0; done < stacked.run.count; done += 32) {
        const Run run{stacked.run.column, stacked.run.first + done, std::min(32, stacked.run.count - done)};
        const kernels::HopDifference changes = canvas_.paint(run, results_ + (stacked.at + done) * quad_rows);
        if (!last_hop) {
            marks_.mark(run, changes);
            continue;
        }
        findings_.cells += run.count * quad_rows * hop_columns;
        if (changes.quads == 0) continue;
        const Rect quads = box_of_bits(canvas_.left(run.column), run.first, changes.columns, changes.quads);
        patch_->note_stir({quads.x, canvas_.top() + quads.y * quad_rows, quads.width, quads.height * quad_rows});
    }
}

/// Rows that do not stir repeat their last counts.
void Hopper::count(const Stacked& stacked) {
    static_assert(Canvas::most_quads * quad_rows * hop_columns < 1 << 16);
    const Word* __restrict fresh = counts_ + stacked.at * quad_rows;
    Word* __restrict kept = canvas_.counts(stacked.run);
    Word gains = 0;
    Word losses = 0;
    for (int i = 0; i < stacked.run.count * quad_rows; ++i) {
        gains += fresh[i];
        losses += std::exchange(kept[i], fresh[i]);
    }
    for (int i = 0; i < hop_depth; ++i) populations_[i] += (gains >> 16 * i & 0xffff) - (losses >> 16 * i & 0xffff);
}

}  // namespace life_hpc::detail
