// Finds the generation in which a run is its first board again, anywhere, without looking at every one.
//
// If the period ends within a leap, then the board after that leap is one of the first few. Those are looked
// at one by one. Three populations, a leap apart, rule out most leaps, and a hash of the shape the others.
#pragma once

#include "engine/analysis/population_log.hpp"

namespace life_hpc::detail {

class ReturnWatch {
public:
    /// All must outlive this.
    ReturnWatch(const Board& first, const PopulationLog& log, PlaneTools& tools)
        : first_(first), log_(log), tools_(tools) {}

    /// The log shows a return so many generations later, even if its leap doubles meanwhile.
    std::int64_t delay() const { return 6 * log_.leap(); }
    /// Looks as far as the log now allows. The orbit has no reach.
    std::optional<Orbit> find();

private:
    std::optional<Orbit> find_before(std::int64_t end);

    const Board& first_;
    const PopulationLog& log_;
    PlaneTools& tools_;
    std::optional<Universe> early_run_, follower_;
    std::vector<std::int64_t> early_populations_;
    std::unordered_multimap<std::uint64_t, std::int64_t> early_shapes_;  // with their generations
    std::int64_t ruled_out_ = 0;                                         // all periods up to this
};

}  // namespace life_hpc::detail
