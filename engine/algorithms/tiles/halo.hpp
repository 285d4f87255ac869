#pragma once

#include "engine/algorithms/tiles/depth_policy.hpp"
#include "engine/algorithms/tiles/tile_reader.hpp"
#include "engine/base/team.hpp"

namespace life_hpc::detail {

/// A process's copy of the other bands' tiles within deep_depth cells of its own. They are exchanged once a
/// pass, and only if they have changed.
class Halo {
public:
    Halo(Team& team, const Topology& topology);

    Ghosts ghosts() const { return {band_, &ghosts_}; }
    /// Starts to send the edge tiles that `changes` touch, or with `everything` all edge tiles.
    void send(const Grid& grid, std::span<const Rect> changes, bool everything);
    /// Waits for the others' tiles, brings the ghosts up to date, and returns where they changed.
    std::vector<Rect> receive();
    /// Replaces each value by its sum over the team.
    void add_up(Activity& activity);

private:
    struct Neighbour {
        int rank;
        std::vector<int> wanted_rows;  // of ours, in tiles
    };

    Team& team_;
    Rect band_;
    Grid ghosts_;
    std::vector<Neighbour> neighbours_;
};

}  // namespace life_hpc::detail
