#include "engine/algorithms/tiles/single_stepper.hpp"

#include <algorithm>

namespace life_hpc::detail {
namespace {

/// Calls visit(TilePos) for the tiles that have any of the cells.
template <class Visit>
void for_each_tile_in(const Rect& cells, Visit&& visit) {
    const TilePos first = TilePos::of_cell(cells.x, cells.y);
    for (TilePos pos = first; pos.left() < cells.x + cells.width; ++pos.x) {
        for (pos.y = first.y; pos.top() < cells.y + cells.height; ++pos.y) visit(pos);
    }
}

Totals totals_at(const Grid& grid, TilePos pos) {
    const Tile* tile = grid.find(pos);
    return tile ? totals_of(pos, *tile) : Totals{};
}

}  // namespace

SingleStepper::SingleStepper(const PassContext& context, Grid& grid, Crew& crew)
    : context_(context), grid_(grid), crew_(crew), before_(grid.topology()) {
    if (fills_empty_space(context.rule)) {
        edits_.push_back(grid.area());
    } else {
        grid.for_each_tile([&](TilePos pos, const Tile& tile) { edits_.push_back(live_box_of(pos, tile)); });
    }
    changes_ = edits_;
}

void SingleStepper::edit(const Rect& cells, const std::function<void()>& write) {
    if (totals_) for_each_tile_in(cells, [&](TilePos pos) { totals_->first -= totals_at(grid_, pos); });
    write();
    if (totals_) for_each_tile_in(cells, [&](TilePos pos) { totals_->first += totals_at(grid_, pos); });
    changes_.push_back(cells);
    edits_.push_back(cells);
}

Totals SingleStepper::totals() {
    if (!totals_) totals_ = {measure(grid_, crew_.threads()), measure(before_, crew_.threads())};
    return totals_->first;
}

void SingleStepper::step() {
    list_tiles();
    results_.resize(tiles_.size());
    crew_.compute_each(tiles_.size(), static_cast<double>(tiles_.size()) * tuning::single_step_tile_cost,
                       [&](std::size_t i, Worker& worker) { results_[i] = step_tile(tiles_[i], worker); });
    for (const SectorChange& change : crew_.commit().changes) before_.prune(change.key);

    changes_.swap(edits_);
    edits_.clear();
    for (const Result& result : results_) {
        if (result.changed.width != 0) changes_.push_back(result.changed);
        if (totals_) totals_->second += result.gain;
    }
    grid_.swap_cells(before_);
    if (totals_) std::swap(totals_->first, totals_->second);
    ++steps_;
}

void SingleStepper::list_tiles() {
    tiles_.clear();
    for (const Rect& change : changes_) {
        grid_.topology().for_each_part(grown(change, 1), [&](const Rect& cells) {
            for_each_tile_in(cells, [&](TilePos pos) { tiles_.push_back(pos); });
        });
    }
    std::sort(tiles_.begin(), tiles_.end());
    tiles_.erase(std::unique(tiles_.begin(), tiles_.end()), tiles_.end());
}

SingleStepper::Result SingleStepper::step_tile(TilePos pos, Worker& worker) {
    // A word has no room for a tile's row and its neighbours, so the two halves are stacked.
    constexpr int half = tile_side / 2;
    constexpr int height = tile_side + 2;
    std::array<Word, 3 * tile_side> stack;
    const int fold = context_.kernel.rows_per_fold();
    const int count = (2 * height + fold - 1) & -fold;
    for (const int side : {0, 1})
        worker.reader.read(grid_, pos.left() - 1 + side * half, pos.top() - 1, half + 2, height,
                           &stack[side * height]);
    std::fill(stack.begin() + 2 * height, stack.begin() + count, 0);
    context_.kernel.run_rows(
        {.rule = context_.masks(), .generations = 1, .rows = stack.data(), .count = count});

    Tile tile;
    const Rect cells = intersect(cells_of(pos), grid_.area());
    for (int y = 0; y < tile_side; ++y)
        tile.rows[y] = ((stack[y + 1] >> 1 & low_bits(half)) | stack[height + y + 1] >> 1 << half) &
                       low_bits(cells.width);
    std::fill(tile.rows.begin() + cells.height, tile.rows.end(), 0);

    Result result;
    if (totals_) {
        if (!tile.empty()) result.gain = totals_of(pos, tile);
        result.gain -= totals_at(before_, pos);
    }
    result.changed = worker.writer.write(before_, cells_of(pos), pos, tile.rows.data());
    return result;
}

}  // namespace life_hpc::detail
