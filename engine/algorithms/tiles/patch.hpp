#pragma once

#include "engine/algorithms/tiles/ledger.hpp"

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

    /// Begins the notes for the next pass, to which note_stir() adds.
    void begin_notes() const {
        for (SectorNotes* own : sectors()) own->keep_sleeping_stirs();
    }
    void note_stir(const Rect& cells) const {
        for (SectorNotes* own : sectors()) {
            const Rect stir = intersect(cells, own->awake);
            if (stir.width != 0) own->next_stirring.push_back(SmallRect::of(stir));
        }
    }
    void note_hopped_rows(double rows) const {
        for (SectorNotes* own : sectors()) own->hopped_rows = rows / static_cast<double>(sector_count);
    }
};

/// Joins the patches that can be, and widens their sectors' awake tiles to match.
void join_patches(std::vector<Patch>& patches);

}  // namespace life_hpc::detail
