#pragma once

#include "engine/backends/tiles/plan/change_map.hpp"
#include "engine/board/tile_reader.hpp"

namespace life_hpc::detail {

/// A process's copy of the other bands' tiles within a pass's reach of its own. They are exchanged once a
/// pass, and only if they have changed.
class Halo {
public:
    Halo(const TileMap& map, const Model& model);

    Ghosts ghosts() const { return {band_, &ghosts_}; }
    /// Sends the edge tiles that the change map has as changed, or without one all of them, and takes the
    /// others' in return. Returns where the ghosts have changed; without a change map, where they have life.
    std::vector<Rect> exchange(const TileMap& map, const ChangeMap* change_map);

private:
    struct Neighbour {
        int rank;
        std::vector<int> wanted_rows;  // of ours, in tiles
    };

    void send(const TileMap& map, const ChangeMap* change_map);
    std::vector<Rect> receive();

    Communicator& ranks_;
    Rect band_;
    TileMap ghosts_;
    std::vector<Neighbour> neighbours_;
};

}  // namespace life_hpc::detail
