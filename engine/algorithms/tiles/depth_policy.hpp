#pragma once

#include <algorithm>

#include "engine/algorithms/tiles/tuning.hpp"

namespace life_hpc::detail {

/// How busy a board is after a pass, in tiles. Several processes add theirs up.
struct Activity {
    double clustered = 0;  ///< changed, among mostly changed neighbours
    double scattered = 0;  ///< changed, elsewhere
    double nearby = 0;     ///< in the sectors that were computed
    double stored = 0;     ///< in the sectors that have life
    double awake = 0;
};

/// Chooses between deep and shallow passes. Going back to shallow ones wakes the whole board once, so it
/// switches only when the other kind would already have saved that much.
class DepthPolicy {
public:
    int depth() const { return deep_ ? deep_depth : shallow_depth; }

    /// Whether so much changes that waking all of the board would cost little more.
    bool busy_all_over() const { return deep_ && busy_all_over_; }

    void start(const Activity& activity, bool counting) { deep_ = saving_when_deep(activity, counting) > 0; }

    void observe(const Activity& activity, int generations, bool counting) {
        busy_all_over_ = 2 * activity.clustered > activity.stored;
        const double saving = saving_when_deep(activity, counting) * generations;
        regret_ = std::max(0.0, regret_ + (deep_ ? -saving : saving));
        // A board that sleeps can be counted for free, but only after a shallow pass.
        const bool idle_counting = deep_ && counting && activity.stored == 0;
        if (idle_counting || regret_ > tuning::busy_shallow_cost * shallow_depth * activity.stored) {
            deep_ = !deep_;
            regret_ = 0;
        }
    }

private:
    static double saving_when_deep(const Activity& activity, bool counting) {
        // Only shallow passes, tile by tile, can count without waking everything.
        if (counting)
            return tuning::lone_shallow_cost * (activity.clustered + activity.scattered) - activity.stored;
        return tuning::busy_shallow_cost * activity.clustered +
               tuning::lone_shallow_cost * activity.scattered -
               std::min(activity.nearby, activity.clustered + tuning::lone_deep_cost * activity.scattered);
    }

    bool deep_ = true;
    bool busy_all_over_ = false;
    double regret_ = 0;
};

}  // namespace life_hpc::detail
