#pragma once

#include <cstdint>
#include <span>
#include <unordered_map>
#include <vector>

#include "engine/board/sector.hpp"
#include "engine/model/topology.hpp"

namespace life_hpc::detail {

struct SectorNotes;

/// Where some tiles of one sector differ from before a pass.
struct SectorChange {
    SectorKey key;
    Rect cells;
    int rows;                      ///< of those tiles
    SectorNotes* notes = nullptr;  ///< if they are at hand
};

/// A rectangle in a sector, from its corner. There are hundreds in a busy one.
struct SmallRect {
    std::uint16_t x, y, width, height;

    static SmallRect of(const Rect& cells) {
        const auto narrow = [](std::int64_t value) { return static_cast<std::uint16_t>(value); };
        return {narrow(cells.x % sector_cells), narrow(cells.y % sector_cells), narrow(cells.width),
                narrow(cells.height)};
    }
    bool overlaps(SmallRect other) const {
        return std::min({other.x + other.width - x, x + width - other.x, other.y + other.height - y,
                         y + height - other.y}) > 0;
    }
    Rect in(SectorKey key) const { return {cells_of(key).x + x, cells_of(key).y + y, width, height}; }
};

/// What the stepper knows of a sector in which something happens.
struct SectorNotes {
    SectorKey key = 0;
    Rect changed{};  ///< holds all that differs from before the last pass
    Rect awake{};    ///< the tiles that this pass computes
    /// They hold every cell that differs from a sparse step ago. Neighbours read them during a pass.
    std::vector<SmallRect> active{};
    std::vector<SmallRect> next_active{};
    // Two signs of how busy it is.
    std::int64_t changed_rows = 0;
    double sparse_rows = 0;  ///< in its last sparse step, and fading while it goes in strips

    /// Begins next_active with what lies outside the awake tiles.
    void keep_sleeping_boxes();
};

/// The notes on all sectors, and the lists of those that have changed and of those that are awake.
class ChangeMap {
public:
    /// Only cells in `band` are woken.
    ChangeMap(const Topology& topology, const Rect& band) : topology_(topology), band_(band) {}

    /// Threads may do so at the same time.
    SectorNotes* find(SectorKey key) {
        const auto found = notes_.find(key);
        return found == notes_.end() ? nullptr : &found->second;
    }

    void note_change(const SectorChange& change);
    void note_edit(const Rect& cells);
    std::span<SectorNotes* const> changed() const { return changed_; }
    /// Holds them all.
    const Rect& changed_box() const { return changed_box_; }

    /// Wakes the tiles within `reach` of the cells, across a torus's seams too.
    void wake_around(const Rect& cells, int reach);
    /// Does so for all changes, and forgets them.
    void wake_around_changes(int reach);
    void forget_changes();
    std::span<SectorNotes* const> awake() const { return awake_; }

    /// Forgets the sectors that are not awake, when all that have life are.
    void forget_sleepers();
    /// Takes in a pass's changes, and lets all sectors sleep. Their rows are no sign of activity unless
    /// `telling`.
    void close_pass(std::span<const SectorChange> changes, bool telling);
    void shrink();

private:
    SectorNotes& notes_on(SectorKey key);
    void wake(SectorNotes& notes, const Rect& cells);

    const Topology& topology_;
    Rect band_;
    std::unordered_map<SectorKey, SectorNotes> notes_;
    std::vector<SectorNotes*> changed_;
    Rect changed_box_;
    std::vector<SectorNotes*> awake_;
};

}  // namespace life_hpc::detail
