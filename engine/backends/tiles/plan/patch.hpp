#pragma once

#include "engine/backends/tiles/plan/change_map.hpp"

namespace life_hpc::detail {

/// The awake tiles of a sector that is not busy enough for strips: one thread's task. Those of two or four
/// sectors are one patch if they meet and are no larger than a sector, which saves the margins between them.
struct Patch {
    Rect tiles;
    std::array<SectorNotes*, 4> notes{};
    std::size_t sector_count = 1;

    std::span<SectorNotes* const> sectors() const { return std::span(notes).first(sector_count); }
    /// Null for any other sector.
    SectorNotes* notes_on(SectorKey key) const {
        for (SectorNotes* own : sectors()) {
            if (own->key == key) return own;
        }
        return nullptr;
    }

    /// Begins the notes for the next pass, to which note_active() adds.
    void begin_notes() const {
        for (SectorNotes* own : sectors()) own->keep_sleeping_boxes();
    }
    void note_active(const Rect& cells) const {
        for (SectorNotes* own : sectors()) {
            const Rect box = intersect(cells, own->awake);
            if (box.width != 0) own->next_active.push_back(SmallRect::of(box));
        }
    }
    void note_sparse_rows(double rows) const {
        for (SectorNotes* own : sectors()) own->sparse_rows = rows / static_cast<double>(sector_count);
    }
};

/// Joins the patches that can be, and widens their sectors' awake tiles to match.
void join_patches(std::vector<Patch>& patches);

}  // namespace life_hpc::detail
