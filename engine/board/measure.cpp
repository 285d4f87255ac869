#include "engine/board/measure.hpp"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <atomic>
#include <bit>

#include "engine/base/threads.hpp"
#include "engine/base/tuning.hpp"

namespace life_hpc::detail {

static_assert(std::endian::native == std::endian::little, "the digest hashes words as little-endian bytes");

/// Counts within bytes first: the baseline instruction set has no popcount, and this form vectorises.
std::uint64_t population_of(const Tile& tile) {
    constexpr int rows_per_sum = 16;  // few enough that no byte overflows
    Word pair_sums = 0;
    for (int first = 0; first < tile_side; first += rows_per_sum) {
        Word byte_sums = 0;
        for (int y = first; y < first + rows_per_sum; ++y) {
            Word bits = tile.rows[y];
            bits -= bits >> 1 & 0x5555555555555555;
            bits = (bits & 0x3333333333333333) + (bits >> 2 & 0x3333333333333333);
            byte_sums += (bits + (bits >> 4)) & 0x0f0f0f0f0f0f0f0f;
        }
        pair_sums += (byte_sums & 0x00ff00ff00ff00ff) + (byte_sums >> 8 & 0x00ff00ff00ff00ff);
    }
    return pair_sums * 0x0001000100010001 >> 48;
}

std::uint64_t hash_of(const Tile& tile) { return XXH3_64bits(&tile, sizeof tile); }

[[gnu::flatten]] std::uint64_t digest_of(std::span<const HashedTile> tiles, Point offset, int plane) {
    offset.y += std::int64_t{plane} << 59;  // further than any tile
    std::uint64_t sum = 0;
    for (const auto& [hash, pos] : tiles) {
        const std::array term{hash, static_cast<std::uint64_t>(pos.x + offset.x),
                              static_cast<std::uint64_t>(pos.y + offset.y)};
        sum += XXH3_64bits(term.data(), sizeof term);
    }
    return sum;
}

std::uint64_t digest_of(TilePos pos, const Tile& tile, int plane) {
    return digest_of(std::array{HashedTile{hash_of(tile), pos}}, {}, plane);
}

Rect live_box_of(TilePos pos, const Tile& tile) {
    Word columns = 0;
    for (const Word row : tile.rows) columns |= row;
    int top = 0;
    int bottom = tile_side;
    while (tile.rows[top] == 0) ++top;
    while (tile.rows[bottom - 1] == 0) --bottom;
    const int left = std::countr_zero(columns);
    return {pos.left() + left, pos.top() + top, tile_side - std::countl_zero(columns) - left, bottom - top};
}

Rect live_box_of(const TileMap& map) {
    Rect box;
    map.for_each_tile([&](TilePos pos, const Tile& tile) { box = enclose(box, live_box_of(pos, tile)); });
    return box;
}

std::uint64_t count_differences(const TileMap& map, const TileMap& other) {
    std::uint64_t count = 0;
    map.for_each_tile([&](TilePos pos, const Tile& tile) {
        Tile difference{};
        for (int plane = 0; plane < map.planes(); ++plane) {
            const Tile &own = plane == 0 ? tile : map.plane(plane).at(pos),
                       &others = other.plane(plane).at(pos);
            for (int y = 0; y < tile_side; ++y) difference.rows[y] |= own.rows[y] ^ others.rows[y];
        }
        count += population_of(difference);
    });
    other.for_each_tile(
        [&](TilePos pos, const Tile& tile) { count += map.find(pos) ? 0 : population_of(tile); });
    return count;
}

Totals measure(const TileMap& map, int threads) {
    std::vector<const TileMap::Sectors::value_type*> sectors;
    for (const auto& entry : map.sectors()) sectors.push_back(&entry);
    std::atomic<std::uint64_t> population{0};
    std::atomic<std::uint64_t> digest{0};
    parallel_for(sectors.size(), sectors.size() < tuning::measured_sectors_a_thread ? 1 : threads,
                 [&](std::size_t i, int) {
                     Totals totals;
                     sectors[i]->second.for_each_tile(sectors[i]->first, [&](TilePos pos, const Tile& tile) {
                         totals += totals_of(pos, tile, map.plane_index());
                     });
                     population += totals.population;
                     digest += totals.digest;
                 });
    for (int plane = 1; plane < map.planes(); ++plane) digest += measure(map.plane(plane), threads).digest;
    return {population, digest};
}

}  // namespace life_hpc::detail
