#include "engine/backends/tiles/single_stepper.hpp"

#include <algorithm>

#include "kernels/step_once.hpp"

namespace life_hpc::detail {
namespace {

Totals totals_at(const TileMap& map, TilePos pos) {
    const Tile* tile = map.find(pos);
    return tile ? totals_of(pos, *tile) : Totals{};
}

}  // namespace

SingleStepper::SingleStepper(const PassContext& context, TileMap& map, Workers& workers)
    : context_(context), map_(map), workers_(workers), before_(map.topology()) {
    if (fills_empty_space(context.rule)) {
        edits_.push_back(map.area());
    } else {
        map.for_each_tile([&](TilePos pos, const Tile& tile) { edits_.push_back(live_box_of(pos, tile)); });
    }
    changes_ = edits_;
}

void SingleStepper::edit(const Rect& cells, const std::function<void()>& write) {
    if (totals_) for_each_tile_in(cells, [&](TilePos pos) { totals_->first -= totals_at(map_, pos); });
    write();
    if (totals_) for_each_tile_in(cells, [&](TilePos pos) { totals_->first += totals_at(map_, pos); });
    changes_.push_back(cells);
    edits_.push_back(cells);
}

Totals SingleStepper::totals() {
    if (!totals_) totals_ = {measure(map_, workers_.threads()), measure(before_, workers_.threads())};
    return totals_->first;
}

void SingleStepper::step() {
    list_tiles();
    workers_.compute_each(std::span(tasks_),
                          static_cast<double>(tasks_.size()) * tuning::single_step_tile_cost,
                          [&](std::span<Task> tasks, Worker& worker) {
                              for (Task& task : tasks) step_tile(task, worker);
                          });
    workers_.commit();

    changes_.swap(edits_);
    edits_.clear();
    for (const Task& task : tasks_) {
        if (task.changed.width != 0) changes_.push_back(task.changed);
        if (totals_) totals_->second += task.gain;
    }
    map_.swap_cells(before_);
    if (totals_) std::swap(totals_->first, totals_->second);
    ++steps_;
}

void SingleStepper::list_tiles() {
    tiles_.clear();
    for (const Rect& change : changes_) {
        map_.topology().for_each_part(grown(change, 1), [&](const Rect& cells) {
            for_each_tile_in(cells, [&](TilePos pos) { tiles_.push_back(pos); });
        });
    }
    std::sort(tiles_.begin(), tiles_.end());
    tiles_.erase(std::unique(tiles_.begin(), tiles_.end()), tiles_.end());
    tasks_.clear();
    for (const TilePos pos : tiles_) tasks_.push_back({pos});
}

void SingleStepper::step_tile(Task& task, Worker& worker) {
    const TilePos pos = task.pos;
    // A word has no room for a tile's row and its neighbours, so the two halves are stacked.
    constexpr int half = tile_side / 2;
    constexpr int height = tile_side + 2;
    std::array<Word, 2 * height> stack;
    for (const int side : {0, 1})
        worker.reader.read(map_, pos.left() - sparse_depth + side * half, pos.top() - 1,
                           half + sparse_depth + 1, height, &stack[side * height]);
    kernels::step_once(context_.kernel, *context_.compiled.rule, stack, worker.scratch);

    Tile tile;
    const Rect own = intersect(cells_of(pos), map_.area());
    for (int y = 0; y < tile_side; ++y)
        tile.rows[y] = ((stack[y + 1] >> sparse_depth & low_bits(half)) |
                        stack[height + y + 1] >> sparse_depth << half) &
                       low_bits(own.width);
    std::fill(tile.rows.begin() + own.height, tile.rows.end(), 0);

    if (totals_) {
        if (!tile.empty()) task.gain = totals_of(pos, tile);
        task.gain -= totals_at(before_, pos);
    }
    task.changed = worker.writer.write(before_, cells_of(pos), pos, tile.rows.data());
}

}  // namespace life_hpc::detail
