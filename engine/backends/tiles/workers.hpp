#pragma once

#include "engine/backends/tiles/plan/plan.hpp"
#include "engine/backends/tiles/thread_governor.hpp"
#include "engine/backends/tiles/worker.hpp"

namespace life_hpc::detail {

/// The threads that step one board.
class Workers {
public:
    Workers(const PassContext& context, int threads, bool threads_are_default = false)
        : context_(context),
          threads_(threads),
          threads_are_default_(threads_are_default),
          governor_(threads) {}

    /// A pass is one of these two, and then commit().
    void compute(TileMap& map, const Plan& plan);
    /// Calls task(span, Worker&) with the items, some at a time. `cost` is that of all, as cost_of() has it.
    template <class Item, class Task>
    void compute_each(std::span<Item> items, double cost, Task&& task) {
        begin(cost);
        share(items, threads_for(cost), task);
    }
    /// Puts the rest of the results on the board, and returns all workers' findings.
    const Findings& commit();
    /// Gives up the workers' memory.
    void dismiss();

    int threads() const { return threads_for_now(threads_, threads_are_default_); }
    /// How many should share work of this cost.
    int threads_for(double cost) const;
    /// The cost of all passes so far.
    double work() const { return work_; }
    ThreadGovernor& governor() { return governor_; }
    Flanks& flanks() { return flanks_; }
    int most_used() const { return governor_.most_used(); }

private:
    void begin(double cost);
    void call_up(int threads);
    void run_strips(const Schedule& schedule);
    void help_with_strips(const Schedule& schedule, Worker& helper);

    template <class Item, class Task>
    void share(std::span<Item> items, int threads, Task&& task) {
        const std::size_t batches =
            std::min(items.size(), threads == 1 ? 1 : threads * tuning::most_tasks_a_thread);
        call_up(static_cast<int>(std::min<std::size_t>(threads, batches)));
        governor_.run(batches, threads, [&](std::size_t batch, int thread) {
            const std::size_t first = items.size() * batch / batches;
            task(items.subspan(first, items.size() * (batch + 1) / batches - first), *workers_[thread]);
        });
    }

    const PassContext& context_;
    int threads_;
    bool threads_are_default_;
    ThreadGovernor governor_;
    std::vector<std::unique_ptr<Worker>> workers_;
    Flanks flanks_;
    int workers_in_pass_ = 0;
    double work_ = 0;
};

}  // namespace life_hpc::detail
