// How a run starts or resumes under MPI, each process of which gets its band. Both throw InputError.
#pragma once

#include "engine/io/checkpoint/file.hpp"
#include "life_hpc/job.hpp"

namespace life_hpc::detail {

Simulation start_simulation(const Source& source, const Options& options, const WarningHook& warn,
                            Communicator& ranks);

/// What a job begins or continues with.
struct JobStart {
    Simulation simulation;
    std::optional<std::uint64_t> saved_generation{};  ///< of the checkpoint that it continues or replays
    bool continues = false;
    NamedArrays arrays{};  ///< of the checkpoint that it continues
};

/// From the plan's checkpoint, unless that is damaged or the plan contradicts it.
JobStart resume_job(const JobPlan& plan, const WarningHook& warn, Communicator& ranks);

}  // namespace life_hpc::detail
