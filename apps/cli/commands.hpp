// Each command returns the exit status, or throws.
#pragma once

#include "apps/cli/requests.hpp"
#include "apps/cli/team.hpp"

namespace life_hpc::cli {

int run(const RunRequest& request, Team& team);
int info(const InfoRequest& request);
int sweep(const SweepRequest& request);

}  // namespace life_hpc::cli
