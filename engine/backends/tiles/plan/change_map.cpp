#include "engine/backends/tiles/plan/change_map.hpp"

#include <utility>

#include "engine/base/prefetch.hpp"

namespace life_hpc::detail {

void SectorNotes::keep_sleeping_boxes() {
    next_active.clear();
    for (const SmallRect box : active) {
        const Rect all = box.in(key);
        const Rect gone = intersect(all, awake);
        if (gone == all) continue;
        if (gone.width == 0) {
            next_active.push_back(box);
            continue;
        }
        const std::int64_t right = gone.x + gone.width;
        const std::int64_t bottom = gone.y + gone.height;
        for (const Rect& rest : {Rect{all.x, all.y, all.width, gone.y - all.y},
                                 Rect{all.x, bottom, all.width, all.y + all.height - bottom},
                                 Rect{all.x, gone.y, gone.x - all.x, gone.height},
                                 Rect{right, gone.y, all.x + all.width - right, gone.height}}) {
            if (rest.width > 0 && rest.height > 0) next_active.push_back(SmallRect::of(rest));
        }
    }
}

SectorNotes& ChangeMap::notes_on(SectorKey key) {
    SectorNotes& notes = notes_[key];
    notes.key = key;
    return notes;
}

void ChangeMap::note_change(const SectorChange& change) {
    SectorNotes& notes = change.notes ? *change.notes : notes_on(change.key);
    if (notes.changed.width == 0) changed_.push_back(&notes);
    notes.changed = enclose(notes.changed, change.cells);
    notes.changed_rows += change.rows;
    changed_box_ = enclose(changed_box_, change.cells);
}

void ChangeMap::note_edit(const Rect& cells) {
    constexpr std::size_t most_boxes = 1024;
    for_each_sector_in(cells, [&](SectorKey key, const Rect& part) {
        note_change({key, part, static_cast<int>(part.width * part.height / tile_side)});
        std::vector<SmallRect>& active = notes_on(key).active;
        if (active.size() >= most_boxes) active = {SmallRect::of(intersect(cells_of(key), band_))};
        active.push_back(SmallRect::of(part));
    });
}

void ChangeMap::wake(SectorNotes& notes, const Rect& cells) {
    if (notes.awake.width == 0) awake_.push_back(&notes);
    notes.awake = enclose(notes.awake, intersect(rounded_out(cells, tile_side), band_));
}

void ChangeMap::wake_around(const Rect& cells, int reach) {
    topology_.for_each_part(grown(cells, reach), [&](const Rect& part) {
        for_each_sector_in(intersect(part, band_),
                           [&](SectorKey key, const Rect& own) { wake(notes_on(key), own); });
    });
}

void ChangeMap::wake_around_changes(int reach) {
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

void ChangeMap::forget_changes() {
    for (SectorNotes* notes : changed_) notes->changed = {};
    changed_.clear();
    changed_box_ = {};
}

void ChangeMap::forget_sleepers() {
    std::erase_if(notes_, [](const auto& entry) { return entry.second.awake.width == 0; });
}

void ChangeMap::close_pass(std::span<const SectorChange> changes, bool telling) {
    const auto close = [&](SectorNotes& notes) {
        if (std::exchange(notes.awake, {}).width == 0) return;
        notes.active.swap(notes.next_active);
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
        if (notes.changed.width == 0 && notes.active.empty()) notes_.erase(SectorKey{notes.key});
    });
    awake_.clear();
}

void ChangeMap::shrink() {
    notes_.rehash(0);
    changed_.shrink_to_fit();
    awake_.shrink_to_fit();
}

}  // namespace life_hpc::detail
