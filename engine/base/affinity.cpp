#include "engine/base/affinity.hpp"

#include <tbb/global_control.h>
#include <tbb/task_arena.h>
#include <tbb/task_scheduler_observer.h>

#include <optional>

#include "engine/base/threads.hpp"

namespace life_hpc::detail {
namespace {

/// The cores of all OpenMP's places, or nothing if OpenMP does not pin its threads.
std::optional<CoreMask> cores_of_openmp_places() {
    if (omp_get_proc_bind() == omp_proc_bind_false || omp_get_num_places() == 0) return std::nullopt;
    CoreMask mask{};
    for (int place = 0; place < omp_get_num_places(); ++place) {
        std::vector<int> cores(omp_get_place_num_procs(place));
        omp_get_place_proc_ids(place, cores.data());
        for (const int core : cores) CPU_SET_S(core, sizeof mask, mask.data());
    }
    return mask;
}

/// A refusal costs only speed.
void run_this_thread_on(const CoreMask& mask) { sched_setaffinity(0, sizeof mask, mask.data()); }

class WidenedCaller {
public:
    explicit WidenedCaller(const CoreMask& mask)
        : known_(sched_getaffinity(0, sizeof own_, own_.data()) == 0) {
        if (known_) run_this_thread_on(mask);
    }
    WidenedCaller(const WidenedCaller&) = delete;
    WidenedCaller& operator=(const WidenedCaller&) = delete;
    ~WidenedCaller() {
        if (known_) run_this_thread_on(own_);
    }

private:
    CoreMask own_{};
    bool known_;
};

/// TBB gives its workers the mask that the main thread had at its first use, which may have been the narrow
/// one.
class WidenedWorkers : public tbb::task_scheduler_observer {
public:
    WidenedWorkers(tbb::task_arena& arena, const CoreMask& mask)
        : task_scheduler_observer(arena), mask_(mask) {
        observe(true);
    }
    ~WidenedWorkers() override { observe(false); }

    void on_scheduler_entry(bool is_worker) override {
        if (is_worker) run_this_thread_on(mask_);
    }

private:
    CoreMask mask_;
};

}  // namespace

CoreMask usable_cores() {
    CoreMask mask{};
    sched_getaffinity(0, sizeof mask, mask.data());
    return cores_of_openmp_places().value_or(mask);
}

void unpin_first_thread() {
    CoreMask own{};
    const std::optional<CoreMask> all = cores_of_openmp_places();
    if (all && sched_getaffinity(0, sizeof own, own.data()) == 0 &&
        count_cores(own) == omp_get_place_num_procs(0))
        run_this_thread_on(*all);
}

int openmp_thread_limit() { return omp_get_max_threads(); }
void set_openmp_thread_limit(int threads) { omp_set_num_threads(threads); }

bool CoreClaims::claim(int core) {
    const std::uint64_t bit = std::uint64_t{1} << core % 64;
    return (claimed_[core / 64].fetch_or(bit, std::memory_order_relaxed) & bit) == 0;
}

CorePin::CorePin(CoreClaims* claims, std::size_t threads) {
    if (claims == nullptr || sched_getaffinity(0, sizeof allowed_, allowed_.data()) != 0) return;
    if (static_cast<std::size_t>(count_cores(allowed_)) != threads) return;
    const int present = std::max(sched_getcpu(), 0);
    for (int step = 0; step < most_cores && !pinned_; ++step) {
        const int core = (present + step) % most_cores;
        pinned_ = CPU_ISSET_S(core, sizeof allowed_, allowed_.data()) && claims->claim(core);
        if (!pinned_) continue;
        CoreMask only{};
        CPU_SET_S(core, sizeof only, only.data());
        run_this_thread_on(only);
    }
}

CorePin::~CorePin() {
    if (pinned_) run_this_thread_on(allowed_);
}

void run_in_tbb_arena(int threads, const std::function<void()>& body) {
    threads = resolve_threads(threads);
    check_threads_start(threads, Runtime::tbb);
    const std::optional<CoreMask> cores = cores_of_openmp_places();
    std::optional<WidenedCaller> caller;
    if (cores) caller.emplace(*cores);

    constexpr auto limit = tbb::global_control::max_allowed_parallelism;
    std::optional<tbb::global_control> raised_limit;
    if (static_cast<std::size_t>(threads) > tbb::global_control::active_value(limit)) {
        raised_limit.emplace(limit, threads);
    }
    // An arena above a limit that the program has set itself would make TBB print a warning.
    tbb::task_arena arena(std::min(threads, static_cast<int>(tbb::global_control::active_value(limit))));
    std::optional<WidenedWorkers> workers;
    if (cores) workers.emplace(arena, *cores);
    arena.execute(body);
}

}  // namespace life_hpc::detail
