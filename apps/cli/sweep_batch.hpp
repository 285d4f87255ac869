#pragma once

#include "apps/cli/sweep_rows.hpp"
#include "engine/algorithms/tiles/worker.hpp"

namespace life_hpc::cli {

/// Successive runs of one size and rule, which one thread takes on together.
struct SweepBatch {
    std::uint64_t first = 0;
    std::uint64_t count = 0;
    std::vector<SweepResult> results{};  ///< fewer than `count` if a signal came
    std::string rows{};
};

/// How many runs of this size make a batch.
std::uint64_t batch_size(const SweepRequest& request, Size size);

void run_batch(const SweepRequest& request, SweepBatch& batch, int threads, detail::Worker& worker);

}  // namespace life_hpc::cli
