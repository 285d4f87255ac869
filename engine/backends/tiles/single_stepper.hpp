// Advances a board one generation at a time, at a cost that follows its activity.
//
// After a single step even blinkers have changed, so passes would compute all of the ash every time. This
// keeps a second tile map, with the generation before. Where nothing differs from two generations ago, that
// map holds the next generation already. So a step computes the other tiles into it, and the two swap.
#pragma once

#include "engine/backends/tiles/workers.hpp"
#include "engine/board/measure.hpp"

namespace life_hpc::detail {

class SingleStepper {
public:
    /// The board's life, or under B0 all of it, counts as an edit of a board that was empty before.
    SingleStepper(const PassContext& context, TileMap& map, Workers& workers);

    void step();
    /// Replaces some cells of the present generation by calling `write`.
    void edit(const Rect& cells, const std::function<void()>& write);
    /// After the first call, steps keep them up to date.
    Totals totals();

    /// Boxes that hold every cell that differs from two generations ago.
    const std::vector<Rect>& changes() const { return changes_; }
    std::size_t pending_edits() const { return edits_.size(); }
    /// The first two compute all life.
    std::uint64_t steps() const { return steps_; }
    /// That the last step computed.
    std::size_t tiles() const { return tiles_.size(); }

private:
    struct Task {
        TilePos pos;
        Rect changed{};
        Totals gain{};
    };

    void list_tiles();
    void step_tile(Task& task, Worker& worker);

    const PassContext& context_;
    TileMap& map_;
    Workers& workers_;
    TileMap before_;
    std::vector<Rect> changes_;
    std::vector<Rect> edits_;  // of the present generation, which differs from the one after next there too
    std::uint64_t steps_ = 0;
    std::optional<std::pair<Totals, Totals>> totals_;  // of the two tile maps
    std::vector<TilePos> tiles_;
    std::vector<Task> tasks_;
};

}  // namespace life_hpc::detail
