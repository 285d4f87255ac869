#pragma once

#include "life_hpc/sweep.hpp"

namespace life_hpc::detail {

/// Throws InputError unless all of its runs can be done here.
void check_sweep(const Sweep& sweep);

std::uint64_t count_seeds(const Sweep& sweep);

/// Whether each board should have one thread. Threads share a board well only if it is large, and boards side
/// by side must all fit in memory, each in so many `copies`.
bool side_by_side(Size size, std::uint64_t boards, int threads, int copies);
/// How many such boards to give to advance_small_boards() at once; 1 if they do not suit it.
std::uint64_t boards_together(Size size, Boundary boundary);

/// A run's row with no results yet.
SweepRow row_for(const Sweep& sweep, std::uint64_t run);

inline RunGoal goal_of(const Sweep& sweep) {
    return {sweep.generations.value_or(sweep.until_stable ? UINT64_MAX : 0), sweep.until_stable};
}

}  // namespace life_hpc::detail
