#pragma once

#include "engine/base/communicator.hpp"
#include "life_hpc/simulation_io.hpp"

namespace life_hpc::detail {

/// Each process gets its band.
Simulation start_simulation(const Source& source, const Options& options, const WarningHook& warn,
                            Communicator& ranks);

}  // namespace life_hpc::detail
