#include "engine/algorithms/tiles/awake_sector.hpp"

namespace life_hpc::detail {

int AwakeSector::tile_count() const {
    int count = 0;
    for (const Word bits : awake_) count += bits == 0 ? 0 : std::popcount(bits);
    return count;
}

void AwakeSector::wake(const Rect& cells) {
    const TilePos corner = first_tile_of(key_);
    const auto within_sector = [](std::int64_t offset) {
        return static_cast<int>(std::clamp<std::int64_t>(offset, 0, sector_cells));
    };
    const auto within_tile = [](int offset, int tile) {
        return static_cast<std::uint8_t>(std::clamp(offset - tile * tile_side, 0, tile_side));
    };
    const int left = within_sector(cells.x - corner.left());
    const int right = within_sector(cells.x + cells.width - corner.left());
    const int top = within_sector(cells.y - corner.top());
    const int bottom = within_sector(cells.y + cells.height - corner.top());
    const bool large = cells.height > 4 * tile_side;
    for (int x = left / tile_side; x * tile_side < right; ++x) {
        if (large) {
            const Word column = low_bits(divide_up(bottom, tile_side)) & ~low_bits(top / tile_side);
            whole_[x * sector_side / 64] |= column << x * sector_side % 64;
            awake_[x * sector_side / 64] |= column << x * sector_side % 64;
            continue;
        }
        for (int y = top / tile_side; y * tile_side < bottom; ++y) {
            wake_part(x * sector_side + y, {within_tile(left, x), within_tile(top, y), within_tile(right, x),
                                            within_tile(bottom, y)});
        }
    }
}

void AwakeSector::wake_part(int index, Part part) {
    if (has(whole_, index)) return;
    if (has(awake_, index)) {
        const Part old = parts_[index];
        part = {std::min(old.left, part.left), std::min(old.top, part.top), std::max(old.right, part.right),
                std::max(old.bottom, part.bottom)};
    }
    parts_[index] = part;
    awake_[index / 64] |= Word{1} << index % 64;
}

void AwakeSector::merge(const AwakeSector& other) {
    for_each_bit(other.awake_, other.whole_, [&](int index) { wake_part(index, other.parts_[index]); });
    for (std::size_t word = 0; word < awake_.size(); ++word) {
        awake_[word] |= other.whole_[word];
        whole_[word] |= other.whole_[word];
    }
}

bool AwakeSector::keep_rows(const Rect& rows) {
    const int top = first_tile_of(key_).y;
    const Word column = low_bits(sector_side) & low_bits(divide_up(rows.y + rows.height, tile_side) - top) &
                        ~low_bits(divide_up(rows.y, tile_side) - top);
    const Word kept = column * 0x0001000100010001;
    Word any = 0;
    for (Word& bits : whole_) bits &= kept;
    for (Word& bits : awake_) any |= bits &= kept;
    return any != 0;
}

bool AwakeSector::operator==(const AwakeSector& other) const {
    bool same = key_ == other.key_ && awake_ == other.awake_ && whole_ == other.whole_;
    if (same)
        for_each_bit(awake_, whole_, [&](int index) { same = same && parts_[index] == other.parts_[index]; });
    return same;
}

}  // namespace life_hpc::detail
