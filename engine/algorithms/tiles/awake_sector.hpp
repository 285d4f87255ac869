#pragma once

#include <array>
#include <bit>
#include <cstdint>

#include "engine/board/grid.hpp"

namespace life_hpc::detail {

/// One sector's awake cells: a rectangle in each awake tile, since a glider disturbs only a quarter of one.
class AwakeSector {
public:
    explicit AwakeSector(SectorKey key) : key_(key) {}

    SectorKey key() const { return key_; }
    int tile_count() const;

    /// Wakes the part of `cells`, in the board's coordinates, that lies in this sector.
    void wake(const Rect& cells);
    void merge(const AwakeSector& other);
    /// Lets the tiles that begin outside these rows sleep. Returns whether any is still awake.
    bool keep_rows(const Rect& rows);

    /// Calls visit(Rect) with each awake tile's cells, column by column. They may pass the board's edges.
    template <class Visit>
    void for_each_tile(Visit&& visit) const {
        const TilePos corner = first_tile_of(key_);
        for_each_bit(awake_, {}, [&](int index) {
            const TilePos pos{corner.x + index / sector_side, corner.y + index % sector_side};
            const Part part = has(whole_, index) ? Part{0, 0, tile_side, tile_side} : parts_[index];
            visit(Rect{pos.left() + part.left, pos.top() + part.top, part.right - part.left,
                       part.bottom - part.top});
        });
    }

    bool operator==(const AwakeSector& other) const;

private:
    struct Part {
        std::uint8_t left, top, right, bottom;

        bool operator==(const Part&) const = default;
    };
    /// A bit for each tile, in the order of Sector::tiles.
    using Bits = std::array<Word, sector_side * sector_side / 64>;

    static bool has(const Bits& bits, int index) { return (bits[index / 64] >> index % 64 & 1) != 0; }

    template <class Visit>
    static void for_each_bit(const Bits& bits, const Bits& except, Visit&& visit) {
        for (std::size_t word = 0; word < bits.size(); ++word) {
            for (Word rest = bits[word] & ~except[word]; rest != 0; rest &= rest - 1)
                visit(static_cast<int>(64 * word) + std::countr_zero(rest));
        }
    }

    void wake_part(int index, Part part);

    SectorKey key_;
    Bits awake_{};
    Bits whole_{};  // so that a busy board's bookkeeping goes by words, not by tiles
    std::array<Part, sector_side * sector_side> parts_;  // set only for tiles that are awake but not whole
};

}  // namespace life_hpc::detail
