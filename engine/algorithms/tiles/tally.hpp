#pragma once

#include <array>
#include <optional>
#include <unordered_map>

#include "engine/algorithms/tiles/tuning.hpp"
#include "engine/board/grid.hpp"

namespace life_hpc::detail {

/// Each tile's population in each generation of its last shallow pass. A sleeping tile repeats these, so the
/// board's population is known in every generation without waking it.
class Tally {
public:
    using Phases = std::array<std::uint16_t, shallow_depth>;

    /// Whether every pass since the last one that woke all tiles has been counted here.
    bool current() const { return totals_.has_value(); }
    void forget() {
        sectors_.clear();
        totals_.reset();
    }

    /// Before a pass. During it, threads may then use of() for different tiles.
    void make_room(SectorKey key) { sectors_.try_emplace(key); }
    Phases& of(TilePos pos) { return sectors_.at(sector_of(pos))[Sector::index_of(pos)]; }
    /// After it, with what each generation's count has gained.
    void add(std::span<const std::uint64_t, shallow_depth> gains) {
        if (!totals_) totals_.emplace();
        for (int phase = 0; phase < shallow_depth; ++phase) (*totals_)[phase] += gains[phase];
    }
    /// A sector that is empty between passes may still have life, and counts, during them.
    void drop_if_unused(SectorKey key) {
        const auto found = sectors_.find(key);
        if (found != sectors_.end() && found->second == SectorPhases{}) sectors_.erase(found);
    }

    /// The board's population in each generation of the last pass.
    std::span<const std::uint64_t> totals() const { return *totals_; }

private:
    using SectorPhases = std::array<Phases, sector_side * sector_side>;

    std::unordered_map<SectorKey, SectorPhases> sectors_;
    std::optional<std::array<std::uint64_t, shallow_depth>> totals_;
};

}  // namespace life_hpc::detail
