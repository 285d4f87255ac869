#pragma once

#include "life_hpc/sweep.hpp"

namespace life_hpc::detail {

/// Throws InputError unless all of its runs can be done here.
void check_sweep(const Sweep& sweep);

/// run_sweep(), once it is checked. A stack's boards take the place of the soups, and the rows stay empty.
std::uint64_t do_runs(const Sweep& sweep, const SweepHooks& hooks, std::uint64_t first,
                      const Stack* stack = nullptr, const std::function<void(double share)>& advanced = {});

std::uint64_t count_seeds(const Sweep& sweep);

/// A run's row with no results yet.
SweepRow row_for(const Sweep& sweep, std::uint64_t run);

inline RunGoal goal_of(const Sweep& sweep) {
    return {sweep.generations.value_or(sweep.until_stable ? UINT64_MAX : 0), sweep.until_stable};
}

}  // namespace life_hpc::detail
