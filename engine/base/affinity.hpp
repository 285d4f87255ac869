// All that decides which cores threads run on.
#pragma once

#include <sched.h>

#include <array>
#include <atomic>
#include <cstdint>
#include <functional>

namespace life_hpc::detail {

using CoreMask = std::array<cpu_set_t, 8>;  // one set holds only 1024 cores
inline constexpr int most_cores = 8 * sizeof(CoreMask);

/// This process's, even where OpenMP has pinned the calling thread to one of them.
CoreMask usable_cores();
inline int count_cores(const CoreMask& cores) { return CPU_COUNT_S(sizeof cores, cores.data()); }

/// OpenMP pins the first thread as it is loaded, and child processes would all inherit that one core.
void unpin_first_thread();

/// The calling thread's, as OMP_NUM_THREADS or threadpoolctl set it. A new thread does not inherit it.
int openmp_thread_limit();
void set_openmp_thread_limit(int threads);

/// The cores that the threads of one loop have taken.
class CoreClaims {
public:
    /// False if it was taken already.
    bool claim(int core);

private:
    std::array<std::atomic<std::uint64_t>, most_cores / 64> claimed_{};
};

/// While it lives, it keeps the calling thread on a core of its own, if the loop has a thread for every core
/// that it may use. Where another program holds a core, Linux is as content with two of ours on the same one,
/// though that leaves them less time.
class CorePin {
public:
    /// Does nothing if `claims` is null.
    CorePin(CoreClaims* claims, std::size_t threads);
    CorePin(const CorePin&) = delete;
    CorePin& operator=(const CorePin&) = delete;
    ~CorePin();

private:
    CoreMask allowed_;
    bool pinned_ = false;
};

/// Runs `body` on the calling thread, in a TBB arena of `threads` threads (0: as resolve_threads() says).
/// Under OMP_PROC_BIND, OpenMP pins the main thread before main(), and TBB would inherit that one core. The
/// arena gets the cores of all OpenMP's places instead, and the caller gets its own mask back at the end.
void run_in_tbb_arena(int threads, const std::function<void()>& body);

}  // namespace life_hpc::detail
