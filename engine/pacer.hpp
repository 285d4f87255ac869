#pragma once

#include <cstdint>

namespace life_hpc::detail {

/// Cuts a run into slices of about a tenth of a second, between which a program can look up from its work.
/// Slices are whole passes, so they cost no speed unless one deep pass would take longer than `patience`.
class Pacer {
public:
    /// `cells` is how many each thread has to compute, at a guess.
    Pacer(double patience_seconds, double cells);

    std::uint64_t slice() const { return slice_; }
    void record(std::uint64_t generations, double seconds);

private:
    void aim(double generations_per_second, double most);

    double patience_;
    std::uint64_t slice_ = 0;
};

/// Seconds on a steady clock.
double now();

}  // namespace life_hpc::detail
