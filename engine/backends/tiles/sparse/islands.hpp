// Takes a patch through a pass without stepping it, if all that lives near it is a few small
// islands whose paths keep apart. Each then does what it would do alone, and that is remembered. This is what
// most patterns come to in the end: ships that fly away from the ash.
#pragma once

#include "engine/backends/tiles/plan/patch.hpp"
#include "engine/backends/tiles/sparse/island_cache.hpp"
#include "engine/backends/tiles/tile_writer.hpp"

namespace life_hpc::detail {

class Islands {
public:
    Islands(const PassContext& context, TileReader& reader, TileWriter& writer, Findings& findings)
        : context_(context), reader_(reader), writer_(writer), findings_(findings), cache_(context) {}

    /// Does what SparseStepper::run() does, or else nothing and returns false.
    bool run(TileMap& map, const Patch& patch);

private:
    struct Island {
        explicit Island(const Rect& cells) : box(cells) { outcome.path = cells; }

        Rect box;         // before the pass
        Outcome outcome;  // on the board; until it is known, just the box as its path
    };

    bool find_islands(const TileMap& map, const Rect& surroundings);
    /// Returns whether there were any whose paths come so close that a cell could see both.
    bool join_neighbours();
    bool find_outcome(const TileMap& map, Island& island);
    void store(TileMap& map, const Rect& tiles);

    const PassContext& context_;
    TileReader& reader_;
    TileWriter& writer_;
    Findings& findings_;
    IslandCache cache_;
    std::vector<Island> islands_;
    std::vector<TilePos> tiles_;
};

}  // namespace life_hpc::detail
