// The soup's definition, which no release may change.
//
// Each cell draws a uniform 64-bit fraction and lives if that is below floor(density * 2^64). Binary digit d
// (0 is the highest) of the fraction of cell (x, y) is bit x % 64 of word y % 4 of
// Philox4x64-10(counter = {x / 64, y / 4, d, 0}, key = {seed, 0}).
// Digits are drawn only until all 256 comparisons are decided: one at density 0.5, about nine otherwise.
#include "engine/board/soup.hpp"

#include <cmath>
#include <deque>

#include "engine/base/format.hpp"
#include "engine/base/memory.hpp"
#include "engine/base/threads.hpp"
#include "engine/base/tuning.hpp"
#include "engine/board/band.hpp"
#include "engine/board/packing.hpp"

namespace life_hpc::detail {
namespace {

constexpr int rows_per_draw = 4;
using Draw = std::array<Word, rows_per_draw>;

/// Philox4x64-10, of Salmon, Moraes, Dror and Shaw. Written out, since its library is not packaged
/// everywhere.
Draw philox(Draw counter, std::uint64_t seed) {
    __extension__ using Product = unsigned __int128;
    std::array<Word, 2> key{seed, 0};
#pragma GCC unroll 10
    for (int round = 0; round < 10; ++round) {
        const Product first = Product{0xd2e7470ee14c6c93} * counter[0];
        const Product second = Product{0xca5a826395121157} * counter[2];
        counter = {static_cast<Word>(second >> 64) ^ counter[1] ^ key[0], static_cast<Word>(second),
                   static_cast<Word>(first >> 64) ^ counter[3] ^ key[1], static_cast<Word>(first)};
        key = {key[0] + 0x9e3779b97f4a7c15, key[1] + 0xbb67ae8584caa73b};
    }
    return counter;
}

class SoupSource {
public:
    explicit SoupSource(const Soup& soup)
        : seed_(soup.seed),
          full_(soup.density == 1),
          threshold_(full_ ? 0 : static_cast<std::uint64_t>(std::ldexp(soup.density, 64))) {}

    /// The soup's cells from (x, y), on 64 columns and `rows` rows. Both coordinates are above -64.
    Tile tile_at(std::int64_t x, std::int64_t y, std::int64_t rows) const {
        Tile tile{};
        const std::int64_t shift = wrap(x, tile_side);
        const std::int64_t column = (x - shift) / tile_side;
        for (std::int64_t group = std::max<std::int64_t>(y, 0) / rows_per_draw;
             group * rows_per_draw < y + rows; ++group) {
            const Draw low = column < 0 ? Draw{} : draw(column, group);
            const Draw high = shift == 0 ? Draw{} : draw(column + 1, group);
            for (int i = 0; i < rows_per_draw; ++i) {
                const std::int64_t row = group * rows_per_draw + i - y;
                if (row >= 0 && row < rows) tile.rows[row] = low[i] >> shift | high[i] << (63 - shift) << 1;
            }
        }
        return tile;
    }

    Draw draw(std::uint64_t column, std::uint64_t group) const {
        constexpr Draw all{~Word{0}, ~Word{0}, ~Word{0}, ~Word{0}};
        if (full_) return all;
        Draw alive{};
        Draw undecided = all;
        Word any_undecided = 1;
        for (std::uint64_t digit = 0, rest = threshold_; rest != 0 && any_undecided != 0;
             ++digit, rest <<= 1) {
            const Draw random = philox({column, group, digit, 0}, seed_);
            const Word threshold_digit = 0 - (rest >> 63);
            any_undecided = 0;
            for (int i = 0; i < rows_per_draw; ++i) {
                alive[i] |= undecided[i] & threshold_digit & ~random[i];
                undecided[i] &= ~(threshold_digit ^ random[i]);
                any_undecided |= undecided[i];
            }
        }
        return alive;
    }

private:
    std::uint64_t seed_;
    bool full_;
    std::uint64_t threshold_;
};

void fill_sector(Sector& sector, const Rect& cells, const Rect& extent, const SoupSource& source,
                 TileStock& stock) {
    const TilePos first = TilePos::of_cell(cells.x, cells.y);
    const TilePos last = TilePos::of_cell(cells.x + cells.width - 1, cells.y + cells.height - 1);
    for (TilePos pos = first; pos.x <= last.x; ++pos.x) {
        const Word columns = low_bits(cells.x + cells.width - pos.left()) & ~low_bits(cells.x - pos.left());
        for (pos.y = first.y; pos.y <= last.y; ++pos.y) {
            const auto rows = std::min<std::int64_t>(tile_side, cells.y + cells.height - pos.top());
            Tile tile = source.tile_at(pos.left() - extent.x, pos.top() - extent.y, rows);
            for (Word& row : tile.rows) row &= columns;
            if (!tile.empty()) *(sector.make_slot(pos) = stock.take()) = tile;
        }
    }
}

void fill_soup(TileMap& map, const Rect& extent, const Rect& cells, const Soup& soup, int threads) {
    std::vector<std::pair<Sector*, Rect>> jobs;
    for_each_sector_in(
        cells, [&](SectorKey key, const Rect& part) { jobs.emplace_back(&map.sectors()[key], part); });
    const auto tiles = static_cast<std::int64_t>(tiles_in(cells));
    threads = static_cast<int>(std::clamp<std::int64_t>(tiles / tuning::soup_tiles_a_thread, 1, threads));
    std::deque<TileStock> stocks;
    for (int thread = 0; thread < threads; ++thread) {
        stocks.emplace_back(map.pool(),
                            std::min<std::size_t>(tiles / threads, TilePool::tiles_per_huge_page));
    }
    const SoupSource source(soup);
    parallel_for(jobs.size(), threads, [&](std::size_t job, int thread) {
        fill_sector(*jobs[job].first, jobs[job].second, extent, source, stocks[thread]);
    });
    map.prune();
}

}  // namespace

void write_soup(std::uint8_t* cells, Size size, const Soup& soup) {
    const SoupSource source(soup);
    for (std::int64_t top = 0; top < size.height; top += rows_per_draw) {
        for (std::int64_t x = 0; x < size.width; x += tile_side) {
            const Draw rows = source.draw(x / tile_side, top / rows_per_draw);
            for (std::int64_t y = top; y < std::min(top + rows_per_draw, size.height); ++y)
                unpack_cells(rows[y - top], cells + y * size.width + x,
                             std::min<std::int64_t>(tile_side, size.width - x));
        }
    }
}

void check_soup(const TileMap& map, Size size, double density) {
    if (!(density >= 0 && density <= 1)) refuse("density {} is not between 0 and 1", density);
    const auto tiles = static_cast<double>(tiles_in(intersect(map.topology().centre(size), own_band(map))));
    if (density == 0) return;
    const double share_with_life = -std::expm1(tile_side * tile_side * std::log1p(-density));
    const double bytes_a_tile =
        share_with_life * sizeof(Tile) + 1.0 * Sector::most_bytes / (sector_side * sector_side);
    const std::string what = fmt::format("a {}x{} soup", size.width, size.height);
    require_memory(tiles * bytes_a_tile, map.ranks().size() > 1 ? "each rank's part of " + what : what,
                   map.ranks().size_on_this_machine());
    // Every cell is drawn, however few live, so a thin soup is limited by time rather than memory.
    constexpr double max_tiles = 0x1p32;
    if (tiles > max_tiles) throw InputError(what + " is past the limit of 2^44 cells for one process");
}

void seed_soup(TileMap& map, Size size, const Soup& soup, int threads) {
    threads = resolve_threads(threads);
    check_soup(map, size, soup.density);
    map.ranks().maximum(
        0);  // processes on one machine draw on the same memory, so all must look before any takes
    const Rect extent = map.topology().centre(size);
    const Rect cells = intersect(extent, own_band(map));
    if (soup.density != 0 && cells.width != 0) fill_soup(map, extent, cells, soup, threads);
}

}  // namespace life_hpc::detail
