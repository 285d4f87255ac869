#pragma once

#include "engine/base/team.hpp"
#include "life_hpc/simulation_io.hpp"

namespace life_hpc::detail {

/// start_simulation() for a team, each process of which gets its band.
Simulation start_simulation(const Source& source, const Options& options, const WarningHook& warn,
                            Team& team);

}  // namespace life_hpc::detail
