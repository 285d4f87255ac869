#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "engine/backends/tiles/pass.hpp"

namespace life_hpc::detail {

/// Puts one thread's results on the board, and notes how they differ from it.
///
/// A pass updates the board in place. A tile that other threads read as their margin is held back until
/// commit(), which must wait until they have all finished.
class TileWriter {
public:
    TileWriter(const PassContext& context, TileReader& reader, Findings& findings)
        : context_(context), reader_(reader), findings_(findings) {}

    /// How far other tasks read into one's cells.
    int shared_margin() const {
        return std::max(context_.strip_margin(), context_.looks_ahead() ? tile_side : deep_depth);
    }

    /// Takes a tile's rows as far as the board has them; bits past its edge are arbitrary. No other task
    /// reads the `unshared` cells. Returns the box of the cells that have changed.
    Rect write(TileMap& map, const Rect& unshared, TilePos pos, const Word* rows);
    /// For a task that has the tile's sector to itself.
    void write(TileMap& map, TilePos pos, const Word* rows) {
        write(map, grown(intersect(cells_of(sector_of(pos)), context_.ghosts.owned), -shared_margin()), pos,
              rows);
    }

    /// Threads may commit at the same time.
    void commit();
    /// Then, one at a time, they all add the tiles for which the tile map had no slot.
    void add_new_tiles();
    /// Then they prune where tiles have gone, and list the sectors that are left empty.
    void prune(std::vector<std::pair<TileMap*, SectorKey>>& empty_sectors);

private:
    struct Place {
        TileMap* map;
        Sector* sector;  // these two may be null
        Tile** slot;
        TilePos pos;
    };
    struct HeldTiles {
        static constexpr std::size_t capacity = 16;
        std::array<Tile, capacity> tiles;
        std::array<Place, capacity> places;
    };

    Rect note(TilePos pos, int plane, const Word* old, const Word* rows, kernels::Difference difference);
    std::pair<const Place&, const Tile&> held(std::size_t index) const;
    TileStock& stock_of(TileMap& map);
    void replace(const Place& place, const Word* rows);
    Tile& hold(const Place& place);

    const PassContext& context_;
    TileReader& reader_;
    Findings& findings_;
    struct Stock {
        TileMap* map = nullptr;
        std::optional<TileStock> tiles;
    };
    std::array<Stock, kernels::most_planes> stocks_;
    std::vector<std::unique_ptr<HeldTiles>> held_;
    std::size_t held_count_ = 0;
    std::vector<std::size_t> without_slot_;  // of the held ones
    std::vector<Place> emptied_;
};

}  // namespace life_hpc::detail
