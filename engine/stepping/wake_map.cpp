#include "engine/stepping/wake_map.hpp"

#include <algorithm>
#include <bit>

namespace life_hpc::detail {
namespace {

struct Range {
    std::int64_t begin = 0;
    std::int64_t size = 0;
};

/// A range grown by `reach` along an axis of `side` cells: in two parts if it crosses a seam.
std::array<Range, 2> grow(Range range, int reach, std::int64_t side, bool wraps) {
    const std::int64_t begin = range.begin - reach;
    const std::int64_t end = range.begin + range.size + reach;
    const Range clipped{std::max<std::int64_t>(begin, 0),
                        std::min(end, side) - std::max<std::int64_t>(begin, 0)};
    if (!wraps || (begin >= 0 && end <= side)) return {clipped};
    if (end - begin >= side) return {Range{0, side}};
    return {clipped, begin < 0 ? Range{side + begin, -begin} : Range{0, end - side}};
}

/// The mask of the rows from `first` to `last` in a chunk whose rows begin at `top`.
std::uint16_t row_mask(std::int64_t first, std::int64_t last, std::int64_t top) {
    return static_cast<std::uint16_t>(low_bits(last + 1 - top) & ~low_bits(first - top));
}

}  // namespace

std::uint64_t count_awake(const std::vector<AwakeChunk>& chunks) {
    std::uint64_t tiles = 0;
    for (const AwakeChunk& chunk : chunks) {
        for (const Word columns : std::bit_cast<std::array<Word, 4>>(chunk.columns))
            tiles += std::popcount(columns);
    }
    return tiles;
}

void WakeMap::clear() {
    if (index_.size() > 16 * (chunks_.size() + 1)) index_.resize(index_.size() / 2);
    std::fill(index_.begin(), index_.end(), 0);
    chunks_.clear();
}

void WakeMap::wake_around(const Grid& grid, const Rect& cells, int reach) {
    const bool wraps = grid.boundary() == Boundary::torus;
    for (const Range x : grow({cells.x, cells.width}, reach, grid.width(), wraps)) {
        if (x.size == 0) break;
        for (const Range y : grow({cells.y, cells.height}, reach, grid.height(), wraps)) {
            if (y.size != 0) wake({x.begin, y.begin, x.size, y.size});
        }
    }
}

void WakeMap::wake(const Rect& cells) {
    const TilePos first = TilePos::of_cell(cells.x, cells.y);
    const TilePos last = TilePos::of_cell(cells.x + cells.width - 1, cells.y + cells.height - 1);
    for (int left = first.x / chunk_side * chunk_side; left <= last.x; left += chunk_side) {
        for (int top = first.y / chunk_side * chunk_side; top <= last.y; top += chunk_side) {
            AwakeChunk& awake = chunk(chunk_of({left, top}));
            const std::uint16_t rows = row_mask(first.y, last.y, top);
            for (int x = std::max(first.x - left, 0); x <= std::min(last.x - left, chunk_side - 1); ++x) {
                awake.columns[x] |= rows;
            }
        }
    }
}

AwakeChunk& WakeMap::chunk(ChunkKey key) {
    const auto find = [this](ChunkKey wanted) -> std::uint32_t& {
        for (std::size_t probe = (wanted ^ wanted >> 15) * 0x9e3779b97f4a7c15 >> 32;; ++probe) {
            std::uint32_t& entry = index_[probe & (index_.size() - 1)];
            if (entry == 0 || chunks_[entry - 1].key == wanted) return entry;
        }
    };
    if (2 * chunks_.size() >= index_.size()) {
        index_.assign(2 * index_.size(), 0);
        for (std::uint32_t i = 0; i < chunks_.size(); ++i) find(chunks_[i].key) = i + 1;
    }
    std::uint32_t& entry = find(key);
    if (entry == 0) {
        chunks_.push_back({key});
        entry = static_cast<std::uint32_t>(chunks_.size());
    }
    return chunks_[entry - 1];
}

void WakeMap::merge(const WakeMap& other) {
    for (const AwakeChunk& source : other.chunks_) {
        AwakeChunk& target = chunk(source.key);
        for (int x = 0; x < chunk_side; ++x) target.columns[x] |= source.columns[x];
    }
}

std::vector<AwakeChunk> WakeMap::within(const Rect& zone) const {
    std::vector<AwakeChunk> found;
    if (zone.height == 0) return found;
    found.reserve(chunks_.size());
    for (AwakeChunk awake : chunks_) {
        const std::uint16_t rows =
            row_mask(zone.y / tile_side, (zone.y + zone.height - 1) / tile_side, first_tile_of(awake.key).y);
        std::uint16_t any = 0;
        for (std::uint16_t& column : awake.columns) any |= column &= rows;
        if (any != 0) found.push_back(awake);
    }
    std::sort(found.begin(), found.end(),
              [](const AwakeChunk& a, const AwakeChunk& b) { return a.key < b.key; });
    return found;
}

}  // namespace life_hpc::detail
