#pragma once

#include <cstdint>

#include "engine/board/tile_map.hpp"

namespace life_hpc::detail {

std::uint64_t population_of(const Tile& tile);

/// A tile's term of the digest, which is the sum of all tiles' terms modulo 2^64. Being a sum, it can be
/// taken in any order, by any rank, and updated tile by tile. An empty tile has no term: do not pass one.
std::uint64_t digest_of(TilePos pos, const Tile& tile, int plane = 0);
/// The same in two steps, for tiles that recur: the terms of these, moved by so many tiles.
struct HashedTile {
    std::uint64_t hash;
    TilePos pos;
};
std::uint64_t hash_of(const Tile& tile);
std::uint64_t digest_of(std::span<const HashedTile> tiles, Point offset, int plane = 0);

/// The live cells' box, in the tile map's coordinates, of a tile that is not empty.
Rect live_box_of(TilePos pos, const Tile& tile);
/// All zeros if there is no life.
Rect live_box_of(const TileMap& map);

struct Totals {
    std::uint64_t population = 0;
    std::uint64_t digest = 0;

    bool operator==(const Totals&) const = default;
    void operator+=(const Totals& part) { *this = {population + part.population, digest + part.digest}; }
    void operator-=(const Totals& part) { *this = {population - part.population, digest - part.digest}; }
};
inline Totals totals_of(TilePos pos, const Tile& tile, int plane = 0) {
    return {plane == 0 ? population_of(tile) : 0, digest_of(pos, tile, plane)};
}
Totals measure(const TileMap& map, int threads);
/// The cells whose states differ, of two maps with as many planes.
std::uint64_t count_differences(const TileMap& map, const TileMap& other);

}  // namespace life_hpc::detail
