#include "engine/algorithms/tiles/worker.hpp"

#include "engine/base/prefetch.hpp"

namespace life_hpc::detail {
namespace {

constexpr std::size_t fetched_together = 16;

/// Asks for the tiles in which something stirs. Each is a chain of cache misses away, so all chains are
/// followed a link at a time.
void prefetch_tiles(const Grid& grid, std::span<const Patch> patches) {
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
        prefetch(notes->stirring.data());
        prefetch(notes->next_stirring.data());
        sector = grid.find_sector(notes->key);
        prefetch(sector);
    }
    for (const auto& [notes, sector] : sectors) {
        if (sector) sector->prefetch_columns();
    }
    for (const auto& [notes, sector] : sectors) {
        if (sector == nullptr || notes->stirring.size() > 4) continue;
        for (const SmallRect stir : notes->stirring) prefetch(sector->find(TilePos::of_cell(stir.x, stir.y)));
    }
}

}  // namespace

void Worker::run(Grid& grid, std::span<const Patch> patches) {
    for (std::size_t i = 0; i < patches.size(); ++i) {
        if (i % fetched_together == 0)
            prefetch_tiles(grid, patches.subspan(i, std::min(fetched_together, patches.size() - i)));
        const std::size_t earlier = findings.changes.size();
        if (!islands.run(grid, patches[i])) hopper.run(grid, patches[i]);
        for (SectorChange& change : std::span(findings.changes).subspan(earlier))
            change.notes = patches[i].notes_on(change.key);
    }
}

}  // namespace life_hpc::detail
