#pragma once

#include <algorithm>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "engine/backends/tiles/tuning.hpp"
#include "engine/board/sector.hpp"

namespace life_hpc::detail {

/// The activity that follows a pass depends on a generation that is gone by then. So a pass that takes all
/// measures goes one generation further, which it only counts.
constexpr int generations_counted(int depth, int measures) { return measures > 1 ? depth + 1 : depth; }

/// Each sector's counts in each generation of its last pass. A sleeping sector repeats these, so the
/// board's are known in every generation without waking it.
class SectorCounts {
public:
    using Counts = std::vector<std::uint32_t>;  ///< each generation's measures in turn

    /// Of the passes that it is kept for; 0 if it is not kept.
    int depth() const { return depth_; }
    int measures() const { return measures_; }
    /// Before a pass that wakes all sectors with life, and counts.
    void start(int depth, int measures) {
        forget();
        depth_ = depth;
        measures_ = measures;
        totals_.assign(depth == 0 ? 0 : generations_counted(depth, measures) * measures, 0);
    }
    void forget() {
        if (depth_ != 0) *this = SectorCounts();
    }

    /// For a sector that is computed again.
    void strike(SectorKey key) {
        uncounted_.insert(key);
        const auto found = sectors_.find(key);
        if (found == sectors_.end()) return;
        for (std::size_t i = 0; i < totals_.size(); ++i) totals_[i] -= found->second[i];
        sectors_.erase(found);
    }
    /// A sector that is empty between passes may still have life, and counts, during them.
    void record(SectorKey key, const Counts& counts) {
        uncounted_.erase(key);
        if (std::ranges::max(counts) == 0) return;
        sectors_.emplace(key, counts);
        for (std::size_t i = 0; i < totals_.size(); ++i) totals_[i] += counts[i];
    }

    /// The sectors that were struck and not recorded. The next pass that counts must wake them.
    const std::unordered_set<SectorKey>& uncounted() const { return uncounted_; }
    /// Of all the others.
    const std::vector<std::uint64_t>& totals() const { return totals_; }

private:
    int depth_ = 0;
    int measures_ = 0;
    std::unordered_map<SectorKey, Counts> sectors_;
    std::unordered_set<SectorKey> uncounted_;
    std::vector<std::uint64_t> totals_;
};

}  // namespace life_hpc::detail
