// Each command returns the exit status, or throws.
#pragma once

#include "apps/cli/requests.hpp"
#include "engine/base/team.hpp"

namespace life_hpc::cli {

int run(const RunRequest& request, detail::Team& team);
int sweep(const SweepRequest& request);

}  // namespace life_hpc::cli
