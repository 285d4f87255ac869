// Between a SampleLog and what the kernels count.
#pragma once

#include "engine/backends/algorithm.hpp"
#include "kernels/kernel.hpp"

namespace life_hpc::detail {

/// How many things a kernel must count in each generation.
inline int measures_of(const SampleLog& log) { return log.counts_turnover ? kernels::all_measures : 1; }

/// `counts` are a tile kernel's, from this generation on.
inline void log_sample(SampleLog& log, Sample sample, std::span<const std::uint64_t> counts) {
    log.samples.push_back(sample);
    if (log.counts_turnover)
        log.turnover.push_back({counts[kernels::flipped], counts[kernels::all_measures + kernels::active]});
}

}  // namespace life_hpc::detail
