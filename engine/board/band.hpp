// A board that several processes share. Each holds a band of whole rows of tiles.
#pragma once

#include "engine/board/measure.hpp"

namespace life_hpc::detail {

/// With more processes than tile rows, some bands are empty. Throws InputError for a shared open plane.
Rect band_of(const TileMap& map, int rank);
inline Rect own_band(const TileMap& map) { return band_of(map, map.ranks().rank()); }

/// Flips those cells. The caller sees to the memory.
void invert(TileMap& band, const Rect& area);
/// Throws TooLargeError.
Board inverse_of(Board band);

/// These give the whole board's, on every process.
Totals sum_over(Communicator& ranks, const Totals& band);
Rect whole_live_box(const TileMap& band);

/// Gives the leader all the bands' tiles that meet these cells, in reading order.
void gather_tiles(const TileMap& band, const Rect& cells,
                  const std::function<void(TilePos, const Tile&)>& take);
/// Gives the leader these cells as a board of their own. The second throws TooLargeError if they may not fit.
Board gather_view(const Board& band, const Rect& cells);
void require_memory_to_gather(const Board& band, const Rect& cells, const Message& what);

}  // namespace life_hpc::detail
