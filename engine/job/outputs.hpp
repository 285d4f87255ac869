// The files that a job names: checked before it runs, and written after.
#pragma once

#include <list>

#include "engine/io/checkpoint/lock.hpp"
#include "engine/job/failures.hpp"
#include "life_hpc/job.hpp"
#include "life_hpc/sweep.hpp"

namespace life_hpc::detail {

/// Checks before a run that all its files can be written, and keeps other runs off its checkpoints.
/// Throws InputError.
std::list<CheckpointLock> claim_outputs(const JobPlan& plan, const WarningHook& warn);

/// Throws InputError if a CSV file of this name would replace a board, a picture or a checkpoint.
void check_csv_name(const std::filesystem::path& path);
/// Likewise for each, and unless there are some and they differ.
void check_sweep_files(const SweepFiles& files);

/// Throws InputError if the board is too big for the files asked for, or lies outside the view.
void check_outputs_suit(const JobPlan& plan, const Board& board, const Communicator& ranks);

/// Does those of the plan's `outputs` and `print` that are streams, or those that are not.
void write_outputs(const JobPlan& plan, const Simulation& simulation, bool streams, Failures& failures,
                   const std::function<bool()>& cancelled);

/// All go by what the leader sees, or some might resume while others start afresh.
bool team_finds(Communicator& ranks, const std::string& path);
bool team_finds_stream(Communicator& ranks, const std::string& path);

}  // namespace life_hpc::detail
