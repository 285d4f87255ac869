#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "engine/algorithms/tiles/pass.hpp"
#include "engine/algorithms/tiles/patch.hpp"
#include "engine/algorithms/tiles/schedule.hpp"

namespace life_hpc::detail {

/// For tests, whose boards are too small to bring every way of stepping about. By default, the quicker way.
struct Preferences {
    std::optional<bool> whole{};  ///< wherever that is possible
    std::optional<bool> hops{};   ///< likewise
    bool deepest = false;
};

/// How a pass computes its awake sectors: busy ones in strips, the others in hops.
class Plan {
public:
    explicit Plan(const Preferences& preferences) : preferences_(preferences) {}

    /// Given how many threads should share work of some cost. It may wake more, and makes the strips' slots.
    void make(const PassContext& context, Grid& grid, Ledger& ledger,
              const std::function<int(double)>& threads_for);
    /// Whether the next pass should be deepest_depth deep, which leaves no sector to hops, and wakes
    /// everything on the way back.
    bool calls_for_deepest() const { return preferences_.deepest || calls_for_deepest_; }

    Schedule schedule;
    std::vector<Patch> patches;
    double hopping_cost = 0;
    std::vector<SectorKey> with_new_slots;  ///< which must be pruned after the pass

private:
    void schedule_strips(const PassContext& context, Grid& grid, int threads);
    bool goes_whole(const PassContext& context, Grid& grid, int hopping_threads);

    Preferences preferences_;
    std::vector<SectorNotes*> busy_;
    std::vector<Rect> boxes_;            // of the busy sectors
    std::vector<Rect> scheduled_boxes_;  // a schedule often fits again
    std::optional<Schedule> spare_;      // in strips, while the board goes whole
    double fraying_ = 0;                 // the share of the busier sectors that were hopped in the last pass
    bool calls_for_deepest_ = false;
};

}  // namespace life_hpc::detail
