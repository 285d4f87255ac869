#pragma once

#include <vector>

#include "engine/algorithms/tiles/schedule.hpp"
#include "engine/algorithms/tiles/wake_map.hpp"

namespace life_hpc::detail {

/// A set of rows that is computed in one go, with the schedule of its last pass, which often fits again.
class Zone {
public:
    explicit Zone(const Rect& rows) : rows_(rows) {}

    void plan(Grid& grid, std::vector<AwakeSector> awake, const PassTerms& terms, const Blocking& blocking);

    const Rect& rows() const { return rows_; }
    const std::vector<AwakeSector>& awake() const { return awake_; }
    const Schedule& schedule() const { return schedule_; }

private:
    Rect rows_;
    std::vector<AwakeSector> awake_;
    PassTerms terms_;
    Schedule schedule_;
};

}  // namespace life_hpc::detail
