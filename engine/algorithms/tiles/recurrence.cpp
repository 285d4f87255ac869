#include "engine/algorithms/tiles/recurrence.hpp"

#include <bit>

#include "engine/base/memory.hpp"

namespace life_hpc::detail {
namespace {

bool all_found_in(const Grid& other, const Grid& grid, SectorKey key) {
    bool found = true;
    if (const Sector* sector = grid.find_sector(key))
        sector->for_each_tile(key,
                              [&](TilePos pos, const Tile& tile) { found = found && other.at(pos) == tile; });
    return found;
}

}  // namespace

bool Recurrence::Trial::matches(const Grid& grid) const {
    return !too_large && std::all_of(copied.begin(), copied.end(), [&](SectorKey key) {
        return all_found_in(grid, copies, key) && all_found_in(copies, grid, key);
    });
}

void Recurrence::before_pass(const Grid& grid, std::span<SectorNotes* const> awake) {
    if (!trial_) return;
    Trial& trial = *trial_;
    for (const SectorNotes* notes : awake) {
        if (trial.too_large || !trial.copied.insert(notes->key).second) continue;
        if (const Sector* sector = grid.find_sector(notes->key)) {
            sector->for_each_tile(notes->key, [&](TilePos pos, const Tile& tile) {
                trial.copies.ensure(pos) = tile;
                trial.bytes += sizeof tile;
            });
        }
        trial.bytes += Sector::least_bytes;
        if (trial.bytes < too_small_to_check) continue;
        if (trial.most_bytes == 0)
            trial.most_bytes = available_memory("/", team_->size_on_this_machine()) / 3;
        trial.too_large = trial.bytes > trial.most_bytes;
    }
}

void Recurrence::observe(const Grid& grid, std::uint64_t generation, std::uint64_t signature) {
    if (period_ != 0) return;
    if (trial_ && generation == next_stop()) {
        if (team_->maximum(!trial_->matches(grid)) == 0) period_ = trial_->period;
        trial_.reset();
    } else if (!trial_ && !anchor_tried_ && signature == anchor_signature_) {
        anchor_tried_ = true;
        const std::uint64_t period = generation - anchor_generation_;
        if (period < UINT64_MAX - generation)
            trial_.reset(new Trial{generation, period, Grid(grid.topology())});
    }
    if (std::has_single_bit(++passes_)) {
        anchor_signature_ = signature;
        anchor_generation_ = generation;
        anchor_tried_ = false;
    }
}

}  // namespace life_hpc::detail
