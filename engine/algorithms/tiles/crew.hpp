#pragma once

#include "engine/algorithms/tiles/thread_governor.hpp"
#include "engine/algorithms/tiles/wake_map.hpp"
#include "engine/algorithms/tiles/worker.hpp"

namespace life_hpc::detail {

/// The threads that step one board, and what each of them keeps from pass to pass.
class Crew {
public:
    explicit Crew(int threads) : threads_(threads), governor_(threads) {}

    /// A pass is begin(), then wake_around() and compute() as often as need be, then commit().
    void begin();
    void wake_around(const Topology& topology, std::span<const Rect> places, int reach);
    const WakeMap& awake() const { return wake_maps_[0]; }
    void compute(const PassContext& context, const Schedule& schedule);
    /// Puts the rest of the results on the board, and replaces `findings` with all workers'.
    void commit(const PassContext& context, int depth, Findings& findings);

    int threads() const { return threads_; }
    /// How many may share so many cell updates.
    int allowed(double work) const { return governor_.allowed(work, work_); }
    /// The cost of all passes so far, in the units of cost_of().
    double work() const { return work_; }
    int most_used() const { return governor_.most_used(); }
    /// Those that computed a strip in the last pass.
    int last_used() const;
    void insist() { governor_.insist(); }

private:
    int threads_;
    ThreadGovernor governor_;
    std::vector<Worker> workers_;
    int workers_in_pass_ = 1;
    std::vector<WakeMap> wake_maps_{1};
    double work_ = 0;
};

}  // namespace life_hpc::detail
