// The populations of a run on the plane, and the periods that they hint at.
//
// Counting every generation would keep HashLife from leaping. So once that has grown costly, it counts only
// after each leap. For short periods that begin late, a copy is then counted in full for a stretch whenever
// the age has doubled.
#pragma once

#include <map>

#include "engine/analysis/plane_tools.hpp"

namespace life_hpc::detail {

class PopulationLog {
public:
    PopulationLog(std::int64_t first_population, PlaneTools& tools)
        : tools_(tools), counts_{first_population} {}

    /// Takes the run to a later generation.
    void follow(Universe& run, std::int64_t goal);

    std::int64_t age() const { return age_; }
    bool has_grown_costly() const { return stride_ > 1; }
    /// A power of two, of about the root of the age.
    std::int64_t leap() const { return leap_; }
    /// In a multiple of that, up to the age.
    std::int64_t population_in(std::int64_t generation) const { return counts_[generation / stride_]; }

    /// Periods of growth and of repetition that the counts suggest. One that was named before comes again
    /// only at twice the age or at the last chance, since a proof that fails is costly.
    std::vector<std::int64_t> growth_hints(bool is_last_chance);
    std::vector<std::int64_t> repetition_hints(bool is_last_chance);

private:
    void double_stride();
    std::vector<std::int64_t> those_due(std::vector<std::int64_t> periods, bool is_last_chance);

    PlaneTools& tools_;
    std::int64_t age_ = 0;
    std::int64_t leap_ = 1;
    std::int64_t stride_ = 1;
    std::vector<std::int64_t> counts_;   // in its multiples
    std::vector<std::int64_t> stretch_;  // in every generation, from the latest doubling of the age on
    double cell_generations_ = 0;
    std::map<std::int64_t, std::int64_t> age_of_hint_;
};

}  // namespace life_hpc::detail
