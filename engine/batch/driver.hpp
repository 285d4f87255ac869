#pragma once

#include <atomic>
#include <vector>

#include "engine/base/pipeline.hpp"

namespace life_hpc::detail {

/// A caller's hook need say so only once, to one thread.
class LastingCancel {
public:
    explicit LastingCancel(const std::function<bool()>& hook)
        : is_asked([this, &hook] {
              if (hook && hook()) was_asked_ = true;
              return was_asked_.load();
          }) {}

    const std::function<bool()> is_asked;

private:
    mutable std::atomic<bool> was_asked_ = false;
};

/// Numbered runs, of which each thread takes some successive ones at a time.
template <class Results>
struct Batches {
    /// How many may be under way, or wait for a slow one before them.
    std::size_t most_waiting;
    /// The most runs in the batch that begins with this one.
    std::function<std::uint64_t(std::uint64_t first)> length;
    /// On many threads at once. Returns how many it has done, which is fewer if it was cancelled.
    std::function<std::uint64_t(std::uint64_t first, std::uint64_t count, Results&)> run;
    /// In order and one at a time, with the number of the first run that is still to do.
    std::function<void(const Results&, std::uint64_t done)> deliver;
    std::function<bool()> cancelled;
};

/// Does the runs from `done` up to `end`, and returns the number of the first that was not delivered.
template <class Results>
std::uint64_t run_batches(std::uint64_t done, std::uint64_t end, int threads,
                          const Batches<Results>& batches) {
    struct Slot {
        std::uint64_t first = 0;
        std::uint64_t count = 0;
        Results results{};
    };
    std::vector<Slot> slots(batches.length(done) >= end - done ? 1 : batches.most_waiting);
    std::uint64_t next = done;
    const auto take = [&](std::size_t index) {
        if (next == end || (batches.cancelled && batches.cancelled())) return false;
        slots[index] = {next, std::min(batches.length(next), end - next)};
        next += slots[index].count;
        return true;
    };
    const auto work = [&](std::size_t index) {
        Slot& slot = slots[index];
        slot.count = batches.run(slot.first, slot.count, slot.results);
    };
    const auto finish = [&](std::size_t index) {
        const Slot& slot = slots[index];
        // It, or one before it, may have been cut short.
        if (slot.first == done && slot.count != 0) batches.deliver(slot.results, done += slot.count);
    };
    run_pipeline(threads, {slots.size(), take, work, finish});
    return done;
}

}  // namespace life_hpc::detail
