#pragma once

#include <algorithm>
#include <atomic>

#include "engine/backends/tiles/tuning.hpp"
#include "engine/base/clock.hpp"
#include "engine/base/threads.hpp"

namespace life_hpc::detail {

/// Keeps threads from costing more than they give. Starting them can take milliseconds, which a short run
/// never earns back. And where other programs hold the cores, every barrier waits for the scheduler, which
/// makes short passes a hundred times slower than one thread would be.
class ThreadGovernor {
public:
    /// Stands in for a parallel loop over `count` tasks, each called as task(index, thread).
    using Rehearsal = std::function<void(std::size_t count, int threads,
                                         const std::function<void(std::size_t, int)>& task)>;

    explicit ThreadGovernor(int threads) : threads_(threads) {}

    /// How many may work on a pass, given its cell updates and those of all passes before.
    int allowed(double pass_work, double earlier_work) const {
        const bool worth_starting =
            most_used_ > 1 || pass_work > tuning::long_pass || earlier_work > tuning::long_run;
        return insistent_ || pass_work > tuning::longer_than_any_stall ||
                       (worth_starting && now() >= resting_until_)
                   ? threads_
                   : 1;
    }

    void expect(double pass_work) { long_pass_ = pass_work > tuning::long_pass; }

    /// parallel_for(), watched. A thread that finds no index left calls `help`.
    template <class Body>
    void run(std::size_t count, int threads, Body&& body, const std::function<void(int)>& help = {}) {
        if (threads == 1 || count <= 1) return parallel_for(count, 1, body);
        const auto used = static_cast<int>(std::min<std::size_t>(count, threads));
        most_used_ = std::max(most_used_, used);
        if (rehearsal_) return rehearsal_(count, used, body);
        std::atomic<double> busy{0};
        const auto timed = [&busy](const auto& work, auto... arguments) {
            const double begun = now();
            work(arguments...);
            busy += now() - begun;
        };
        CoreClaims cores;
        const double start = now();
        parallel_for(count, threads, [&](std::size_t index, int thread) { timed(body, index, thread); },
                     {most_used_, !insistent_, long_pass_ ? &cores : nullptr, [&](int thread) {
                          if (help) timed(help, thread);
                      }});
        record(busy - (now() - start));
    }

    /// Notes the seconds that threads saved, or lost if negative.
    void record(double saved) {
        balance_ = std::min(balance_ + saved, tuning::seconds_lost_before_resting);
        if (balance_ > -tuning::seconds_lost_before_resting) return;
        balance_ = 0;
        resting_until_ = now() + tuning::resting_seconds;
    }

    /// For tests, whose boards are small and whose cores are busy.
    void insist() { insistent_ = true; }
    bool insistent() const { return insistent_; }
    /// For the benchmark that models many cores.
    void rehearse(Rehearsal rehearsal) { rehearsal_ = std::move(rehearsal); }
    int most_used() const { return most_used_; }

private:
    int threads_;
    int most_used_ = 1;
    bool insistent_ = false;
    bool long_pass_ = false;
    Rehearsal rehearsal_;
    double balance_ = 0;
    double resting_until_ = 0;
};

}  // namespace life_hpc::detail
