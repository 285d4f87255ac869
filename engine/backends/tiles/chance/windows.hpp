// Which windows a pass with chance computes. kernels/chance/window.hpp says what they are.
#pragma once

#include "engine/backends/tiles/worker.hpp"

namespace life_hpc::detail {

/// The tiles that one thread takes through a pass, and what it finds there.
struct WindowTask {
    Rect own;         ///< whole tiles, as far as the board has them
    Rect restless{};  ///< around the tiles that were so in the last step
    int restless_steps = 0;
    std::int64_t computed = 0;  ///< tiles, in the last step
};

/// Covers the band's part of all that lies within `reach` of the cells, in enough windows for the threads.
/// `most_side` is in tiles.
std::vector<WindowTask> plan_windows(const Topology& topology, const Rect& band, std::span<const Rect> cells,
                                     int reach, int most_side, int threads);

/// Takes it through the context's pass, which begins at `generation`. The counts go to the worker's findings,
/// as a ChanceWindow has them.
void run_window(WindowTask& task, TileMap& map, const PassContext& context, const kernels::Coins& coins,
                std::uint64_t generation, bool sleeps, Worker& worker);

}  // namespace life_hpc::detail
