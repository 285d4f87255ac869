#include "engine/backends/tiles/plan/patch.hpp"

namespace life_hpc::detail {
namespace {

/// Joins patches downwards; with the members swapped, to the right.
template <auto across, auto breadth, auto along, auto length>
void join(std::vector<Patch>& patches) {
    // Where a patch ends at a border between sectors, or begins at one, and which sectors it spans there.
    struct Contact {
        std::array<std::int64_t, 3> border;
        bool begins;
        Patch* patch;

        auto operator<=>(const Contact&) const = default;
    };
    std::vector<Contact> contacts;
    for (Patch& patch : patches) {
        const Rect& tiles = patch.tiles;
        const std::int64_t first = tiles.*across / sector_cells;
        const std::int64_t last = (tiles.*across + tiles.*breadth - 1) / sector_cells;
        for (const std::int64_t at : {tiles.*along, tiles.*along + tiles.*length}) {
            if (at % sector_cells == 0 && tiles.*length < sector_cells)
                contacts.push_back({{at, first, last}, at == tiles.*along, &patch});
        }
    }
    if (contacts.size() < 2) return;
    std::sort(contacts.begin(), contacts.end());
    for (std::size_t i = 1; i < contacts.size(); ++i) {
        if (contacts[i - 1].border != contacts[i].border) continue;
        Patch& kept = *contacts[i - 1].patch;
        Patch& added = *contacts[i].patch;
        const Rect tiles = enclose(kept.tiles, added.tiles);
        if (std::max(tiles.width, tiles.height) > sector_cells) continue;
        kept.tiles = tiles;
        for (SectorNotes* notes : added.sectors()) kept.notes[kept.sector_count++] = notes;
        for (SectorNotes* notes : kept.sectors()) notes->awake = intersect(tiles, cells_of(notes->key));
        added.sector_count = 0;
    }
    std::erase_if(patches, [](const Patch& patch) { return patch.sector_count == 0; });
}

}  // namespace

void join_patches(std::vector<Patch>& patches) {
    join<&Rect::x, &Rect::width, &Rect::y, &Rect::height>(patches);
    join<&Rect::y, &Rect::height, &Rect::x, &Rect::width>(patches);
}

}  // namespace life_hpc::detail
