#include "engine/backends/tiles/recurrence.hpp"

#include <bit>

#include "engine/base/memory.hpp"

namespace life_hpc::detail {
namespace {

bool all_found_in(const TileMap& other, const TileMap& map, SectorKey key) {
    bool found = true;
    if (const Sector* sector = map.find_sector(key))
        sector->for_each_tile(key,
                              [&](TilePos pos, const Tile& tile) { found = found && other.at(pos) == tile; });
    return found;
}

}  // namespace

bool Recurrence::Trial::matches(const TileMap& map) const {
    return !too_large && std::all_of(copied.begin(), copied.end(), [&](SectorKey key) {
        bool same = true;
        for (int i = 0; i < map.planes(); ++i)
            same = same && all_found_in(map.plane(i), copies.plane(i), key) &&
                   all_found_in(copies.plane(i), map.plane(i), key);
        return same;
    });
}

void Recurrence::before_pass(const TileMap& map, std::span<SectorNotes* const> awake) {
    if (!trial_) return;
    Trial& trial = *trial_;
    for (const SectorNotes* notes : awake) {
        if (trial.too_large || !trial.copied.insert(notes->key).second) continue;
        for (int plane = 0; plane < map.planes(); ++plane) {
            const Sector* sector = map.plane(plane).find_sector(notes->key);
            if (sector == nullptr) continue;
            sector->for_each_tile(notes->key, [&](TilePos pos, const Tile& tile) {
                trial.copies.plane(plane).ensure(pos) = tile;
                trial.bytes += sizeof tile;
            });
        }
        trial.bytes += Sector::least_bytes;
        if (trial.bytes < too_small_to_check) continue;
        if (trial.most_bytes == 0)
            trial.most_bytes = available_memory("/", map.ranks().size_on_this_machine()) / 3;
        trial.too_large = trial.bytes > trial.most_bytes;
    }
}

void Recurrence::observe(const TileMap& map, std::uint64_t generation, std::uint64_t signature) {
    if (period_ != 0) return;
    if (trial_ && generation == next_stop()) {
        if (map.ranks().maximum(!trial_->matches(map)) == 0) period_ = trial_->period;
        const bool goes_on =
            period_ == 0 && anchor_generation_ < trial_->began && trial_->stride < UINT64_MAX - generation;
        goes_on ? void(trial_->period += trial_->stride) : trial_.reset();
    } else if (!trial_ && !anchor_tried_ && signature == anchor_signature_) {
        anchor_tried_ = true;
        const std::uint64_t period = generation - anchor_generation_;
        if (period < UINT64_MAX - generation) {
            trial_.reset(new Trial{generation, period, period, TileMap(map.topology())});
            trial_->copies.set_states(map.states());
        }
    }
    if (std::has_single_bit(++passes_)) {
        anchor_signature_ = signature;
        anchor_generation_ = generation;
        anchor_tried_ = false;
    }
}

}  // namespace life_hpc::detail
