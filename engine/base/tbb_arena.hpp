#pragma once

#include <functional>

namespace life_hpc::detail {

/// Runs `body` on the calling thread, in a TBB arena of `threads` threads (0: as resolve_threads() says).
/// Under OMP_PROC_BIND, OpenMP pins the main thread before main(), and TBB would inherit that one core. The
/// arena gets the cores of all OpenMP's places instead, and the caller gets its own mask back at the end.
void run_in_tbb_arena(int threads, const std::function<void()>& body);

}  // namespace life_hpc::detail
