#pragma once

#include <span>
#include <vector>

#include "engine/algorithms/tiles/depth_policy.hpp"
#include "engine/algorithms/tiles/tile_reader.hpp"

namespace life_hpc::detail {

/// The other processes that share a board, as one of them sees them. Each owns whole rows of tiles.
/// All of them make the same calls in the same order.
class Partners {
public:
    virtual ~Partners() = default;

    /// This process's rows, and its copy of the tiles within deep_depth cells of them.
    virtual Ghosts ghosts() const = 0;
    /// Starts to send the edge tiles that `changes` touch, or with `everything` all edge tiles.
    virtual void send_edges(const Grid& grid, std::span<const Rect> changes, bool everything) = 0;
    /// Waits for the partners' tiles, brings the ghosts up to date, and returns where they changed.
    virtual std::vector<Rect> receive_edges() = 0;
    /// Replaces each value by its sum over all processes.
    virtual void add_up(Activity& activity) = 0;
};

}  // namespace life_hpc::detail
