#include "engine/algorithms/tiles/ledger.hpp"

#include <utility>

#include "engine/base/prefetch.hpp"

namespace life_hpc::detail {

void SectorNotes::keep_sleeping_stirs() {
    next_stirring.clear();
    for (const SmallRect stir : stirring) {
        const Rect all = stir.in(key);
        const Rect gone = intersect(all, awake);
        if (gone == all) continue;
        if (gone.width == 0) {
            next_stirring.push_back(stir);
            continue;
        }
        const std::int64_t right = gone.x + gone.width;
        const std::int64_t bottom = gone.y + gone.height;
        for (const Rect& rest : {Rect{all.x, all.y, all.width, gone.y - all.y},
                                 Rect{all.x, bottom, all.width, all.y + all.height - bottom},
                                 Rect{all.x, gone.y, gone.x - all.x, gone.height},
                                 Rect{right, gone.y, all.x + all.width - right, gone.height}}) {
            if (rest.width > 0 && rest.height > 0) next_stirring.push_back(SmallRect::of(rest));
        }
    }
}

SectorNotes& Ledger::notes_on(SectorKey key) {
    SectorNotes& notes = notes_[key];
    notes.key = key;
    return notes;
}

void Ledger::note_change(const SectorChange& change) {
    SectorNotes& notes = change.notes ? *change.notes : notes_on(change.key);
    if (notes.changed.width == 0) changed_.push_back(&notes);
    notes.changed = enclose(notes.changed, change.cells);
    notes.changed_rows += change.rows;
    changed_box_ = enclose(changed_box_, change.cells);
}

void Ledger::note_edit(const Rect& cells) {
    constexpr std::size_t most_stirs = 1024;
    for_each_sector_in(cells, [&](SectorKey key, const Rect& part) {
        note_change({key, part, static_cast<int>(part.width * part.height / tile_side)});
        std::vector<SmallRect>& stirring = notes_on(key).stirring;
        if (stirring.size() >= most_stirs) stirring = {SmallRect::of(intersect(cells_of(key), band_))};
        stirring.push_back(SmallRect::of(part));
    });
}

void Ledger::wake(SectorNotes& notes, const Rect& cells) {
    if (notes.awake.width == 0) awake_.push_back(&notes);
    notes.awake = enclose(notes.awake, intersect(rounded_out(cells, tile_side), band_));
}

void Ledger::wake_around(const Rect& cells, int reach) {
    topology_.for_each_part(grown(cells, reach), [&](const Rect& part) {
        for_each_sector_in(intersect(part, band_),
                           [&](SectorKey key, const Rect& own) { wake(notes_on(key), own); });
    });
}

void Ledger::wake_around_changes(int reach) {
    // Where all sectors wake the whole of themselves, they need not wake each other.
    const auto wakes_itself = [&](const SectorNotes* notes) {
        return contains(rounded_out(grown(notes->changed, reach), tile_side),
                        intersect(cells_of(notes->key), band_));
    };
    const Rect sectors = rounded_out(band_, sector_cells);
    const bool all_awake =
        std::ssize(changed_) == sectors.width / sector_cells * (sectors.height / sector_cells) &&
        std::all_of(changed_.begin(), changed_.end(), wakes_itself);
    for_each_scattered(changed_, [&](SectorNotes& notes) {
        const Rect near = grown(notes.changed, reach);
        const Rect home = intersect(cells_of(notes.key), band_);
        all_awake || contains(home, near) ? wake(notes, intersect(near, home))
                                          : wake_around(notes.changed, reach);
        notes.changed = {};
    });
    changed_.clear();
    changed_box_ = {};
}

void Ledger::forget_changes() {
    for (SectorNotes* notes : changed_) notes->changed = {};
    changed_.clear();
    changed_box_ = {};
}

void Ledger::forget_sleepers() {
    std::erase_if(notes_, [](const auto& entry) { return entry.second.awake.width == 0; });
}

void Ledger::close_pass(std::span<const SectorChange> changes, bool telling) {
    const auto close = [&](SectorNotes& notes) {
        if (std::exchange(notes.awake, {}).width == 0) return;
        notes.stirring.swap(notes.next_stirring);
        if (telling) notes.changed_rows = 0;
    };
    for (std::size_t i = 0; i < changes.size(); ++i) {
        if (i + prefetch_lead < changes.size()) prefetch(changes[i + prefetch_lead].notes);
        const SectorChange& change = changes[i];
        SectorNotes& notes = change.notes ? *change.notes : notes_on(change.key);
        close(notes);
        note_change({change.key, change.cells, telling ? change.rows : 0, &notes});
    }
    for_each_scattered(awake_, [&](SectorNotes& notes) {
        close(notes);
        if (notes.changed.width == 0 && notes.stirring.empty()) notes_.erase(SectorKey{notes.key});
    });
    awake_.clear();
}

void Ledger::shrink() {
    notes_.rehash(0);
    changed_.shrink_to_fit();
    awake_.shrink_to_fit();
}

}  // namespace life_hpc::detail
