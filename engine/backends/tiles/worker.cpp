#include "engine/backends/tiles/worker.hpp"

#include "engine/base/prefetch.hpp"

namespace life_hpc::detail {
namespace {

constexpr std::size_t fetched_together = 16;

/// Asks for the tiles in which something is active. Each is a chain of cache misses away, so all chains are
/// followed a link at a time.
void prefetch_tiles(const TileMap& map, std::span<const Patch> patches) {
    std::array<std::pair<const SectorNotes*, const Sector*>, 4 * fetched_together> all;
    std::size_t count = 0;
    for (const Patch& patch : patches) {
        for (const SectorNotes* notes : patch.sectors()) {
            prefetch(notes);
            all[count++].first = notes;
        }
    }
    const auto sectors = std::span(all).first(count);
    for (auto& [notes, sector] : sectors) {
        prefetch(notes->active.data());
        prefetch(notes->next_active.data());
        sector = map.find_sector(notes->key);
        prefetch(sector);
    }
    for (const auto& [notes, sector] : sectors) {
        if (sector) sector->prefetch_columns();
    }
    for (const auto& [notes, sector] : sectors) {
        if (sector == nullptr || notes->active.size() > 4) continue;
        for (const SmallRect box : notes->active) prefetch(sector->find(TilePos::of_cell(box.x, box.y)));
    }
}

}  // namespace

void Worker::run(TileMap& map, std::span<const Patch> patches) {
    for (std::size_t i = 0; i < patches.size(); ++i) {
        if (i % fetched_together == 0)
            prefetch_tiles(map, patches.subspan(i, std::min(fetched_together, patches.size() - i)));
        const std::size_t earlier = findings.changes.size();
        if (!islands.run(map, patches[i])) sparse.run(map, patches[i]);
        for (SectorChange& change : std::span(findings.changes).subspan(earlier))
            change.notes = patches[i].notes_on(change.key);
    }
}

}  // namespace life_hpc::detail
