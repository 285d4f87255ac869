#pragma once

#include <cmath>

#include "engine/backends/universe.hpp"

namespace life_hpc::detail {

/// Cuts a run into slices of about a tenth of a second, between which a program can look up from its work.
/// Slices are whole strides, so they cost no speed unless a usual stride would take longer than `patience`.
class Pacer {
public:
    /// The same on all MPI processes, as long as they record the same times.
    Pacer(double patience_seconds, const Universe& universe);

    std::uint64_t slice() const { return slice_; }
    void record(std::uint64_t generations, double seconds);

private:
    void aim(double generations_per_second, double most);

    double patience_;
    Workload workload_;
    std::uint64_t slice_ = 0;
};

/// Advances to the goal in slices, or until the clock has passed the deadline. It calls `before_slice`, which
/// may throw, often enough for Ctrl-C.
void advance_promptly(Universe& universe, std::uint64_t goal, const std::function<void()>& before_slice,
                      SampleLog* log = nullptr, double deadline = INFINITY);

}  // namespace life_hpc::detail
