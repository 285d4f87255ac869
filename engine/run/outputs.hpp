// The files that a job names: checked before it runs, and written after.
#pragma once

#include <list>

#include "engine/io/checkpoint/lock.hpp"
#include "life_hpc/job.hpp"

namespace life_hpc::detail {

/// Checks before a run that all its files can be written, and keeps other runs off its checkpoints.
/// Throws InputError.
std::list<CheckpointLock> claim_outputs(const JobPlan& plan, const WarningHook& warn);

/// Throws InputError if the board is too big for the rows asked for, or lies outside the view.
void check_outputs_suit(const JobPlan& plan, const Board& board);

/// Does the plan's `outputs` and `print`.
void write_outputs(const JobPlan& plan, const Simulation& simulation, const std::function<bool()>& cancelled);

}  // namespace life_hpc::detail
