#pragma once

#include <array>
#include <unordered_map>
#include <unordered_set>

#include "engine/algorithms/tiles/tuning.hpp"
#include "engine/board/sector.hpp"

namespace life_hpc::detail {

/// Each sector's population in each generation of its last pass. A sleeping sector repeats these, so the
/// board's population is known in every generation without waking it.
class Tally {
public:
    using Counts = std::array<std::uint32_t, deep_depth>;

    /// Of the passes that it is kept for; 0 if it is not kept.
    int depth() const { return depth_; }
    /// Before a pass that wakes all sectors with life, and counts.
    void start(int depth) {
        forget();
        depth_ = depth;
    }
    void forget() {
        if (depth_ != 0) *this = Tally();
    }

    /// For a sector that is computed again.
    void strike(SectorKey key) {
        uncounted_.insert(key);
        const auto found = sectors_.find(key);
        if (found == sectors_.end()) return;
        for (int i = 0; i < deep_depth; ++i) totals_[i] -= found->second[i];
        sectors_.erase(found);
    }
    /// A sector that is empty between passes may still have life, and counts, during them.
    void record(SectorKey key, const Counts& counts) {
        uncounted_.erase(key);
        if (counts == Counts{}) return;
        sectors_.emplace(key, counts);
        for (int i = 0; i < deep_depth; ++i) totals_[i] += counts[i];
    }

    /// The sectors that were struck and not recorded. The next pass that counts must wake them.
    const std::unordered_set<SectorKey>& uncounted() const { return uncounted_; }
    /// Of all the others.
    const std::array<std::uint64_t, deep_depth>& totals() const { return totals_; }

private:
    int depth_ = 0;
    std::unordered_map<SectorKey, Counts> sectors_;
    std::unordered_set<SectorKey> uncounted_;
    std::array<std::uint64_t, deep_depth> totals_{};
};

}  // namespace life_hpc::detail
