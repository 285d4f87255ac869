#pragma once

#include <omp.h>

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <exception>
#include <functional>
#include <vector>

#include "engine/base/affinity.hpp"
#include "engine/base/format.hpp"

namespace life_hpc::detail {

inline constexpr int max_threads = 4096;

/// Turns a requested count into one that OpenMP can give. 0 means all that OMP_NUM_THREADS, the affinity mask
/// and a cgroup's quota allow.
int resolve_threads(int requested);
/// Of a count that was resolved earlier. A default one heeds a limit that has been set since.
inline int threads_for_now(int resolved, bool is_default) {
    return is_default ? std::min(resolved, resolve_threads(0)) : resolved;
}

enum class Runtime { openmp, tbb };

/// Both runtimes end the process if they cannot start a thread, so this first tries as many of its own as
/// they are about to add. Throws ResourceError.
void check_threads_start(int threads, Runtime runtime);
/// Likewise, well ahead of a loop that may ask for them.
void check_threads_could_start(int threads);

/// Runs an OpenMP region on a thread that is fit for one.
void enter_openmp(const std::function<void()>& region);

struct Sharing {
    /// OpenMP ends the threads that a loop does not ask for and must then start them again, so a caller with
    /// many loops in a row asks for the most that it has used; the surplus threads idle.
    int keep_alive = 1;
    bool helps = true;                             ///< else each thread does exactly its own share
    CoreClaims* cores = nullptr;                   ///< for a loop that is long enough to pin its threads
    std::function<void(int thread)> afterwards{};  ///< called by each thread that finds no index left
};

/// Calls body(index, thread) for each index below `count`, and rethrows the first exception.
/// Each thread starts on its own contiguous share, so that it keeps to the memory that it touched first, and
/// then helps the others. With one thread or one index, OpenMP is not entered at all.
template <class Body>
void parallel_for(std::size_t count, int threads, Body&& body, const Sharing& sharing = {}) {
    if (threads <= 1 || count <= 1) {
        for (std::size_t index = 0; index < count; ++index) body(index, 0);
        return;
    }
    struct alignas(64) Share {
        std::atomic<std::size_t> taken{0};
    };
    const std::size_t working = std::min<std::size_t>(threads, count);
    const std::size_t turns = sharing.helps ? working : 1;
    std::vector<Share> shares(working);
    std::atomic<bool> failed{false};
    std::exception_ptr failure;
    const int awake = std::max<int>(working, sharing.keep_alive);
    check_threads_start(awake, Runtime::openmp);
    enter_openmp([&] {
#pragma omp parallel num_threads(awake)
        try {
            const int thread = omp_get_thread_num();
            const CorePin pin(static_cast<std::size_t>(thread) < working ? sharing.cores : nullptr, working);
            for (std::size_t turn = 0; turn < turns && static_cast<std::size_t>(thread) < working; ++turn) {
                const std::size_t owner = (thread + turn) % working;
                const std::size_t first = count * owner / working;
                const std::size_t size = count * (owner + 1) / working - first;
                while (!failed && shares[owner].taken.load(std::memory_order_relaxed) < size) {
                    const std::size_t offset = shares[owner].taken++;
                    if (offset < size) body(first + offset, thread);
                }
            }
            if (sharing.afterwards && static_cast<std::size_t>(thread) < working) sharing.afterwards(thread);
        } catch (...) {
            if (!failed.exchange(true)) failure = std::current_exception();
        }
    });
    if (failure) std::rethrow_exception(failure);
}

}  // namespace life_hpc::detail
