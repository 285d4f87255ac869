#pragma once

#include <string>

#include "life_hpc/simulation_io.hpp"

namespace life_hpc::cli {

/// How a run went in this process.
struct RunFacts {
    const Simulation& simulation;
    RunResult result;
    std::uint64_t generations = 0;  ///< computed
    int ranks = 1;
    int signal = 0;  ///< cancelled without one, the run was quit under --watch
    bool searched = false;
};

std::string summary_of(const RunFacts& run, bool json);

}  // namespace life_hpc::cli
