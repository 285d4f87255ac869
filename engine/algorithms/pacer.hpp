#pragma once

#include <cstdint>
#include <functional>

namespace life_hpc::detail {

/// Cuts a run into slices of about a tenth of a second, between which a program can look up from its work.
/// Slices are whole passes, so they cost no speed unless one deep pass would take longer than `patience`.
class Pacer {
public:
    /// `cells` is how many each thread has to compute, at a guess.
    Pacer(double patience_seconds, double cells);

    std::uint64_t slice() const { return slice_; }
    void record(std::uint64_t generations, double seconds);
    /// Calls `advance` with the next slice, of at most `most` generations, and records its time.
    void run_slice(std::uint64_t most, const std::function<void(std::uint64_t)>& advance);

private:
    void aim(double generations_per_second, double most);

    double patience_;
    std::uint64_t slice_ = 0;
};

/// Seconds on a steady clock.
double now();

}  // namespace life_hpc::detail
