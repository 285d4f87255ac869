// The populations of a run on the plane, and the periods that they hint at.
//
// Counting every generation would keep HashLife from leaping. So once that has grown costly, only every
// `stride`th is counted, and the first three strides are counted in full. A return to the first board then
// shows as three successive counts that match three early ones, a stride apart. For short periods that begin
// late, a copy is counted in full for a stretch whenever the age has doubled.
#pragma once

#include <map>

#include "engine/analysis/plane_tools.hpp"

namespace life_hpc::detail {

class PopulationLog {
public:
    PopulationLog(const Board& first, PlaneTools& tools);

    /// Takes the run, which began with that board, to a later generation.
    void follow(Universe& run, std::int64_t goal);
    /// It takes so many generations after a return to the first board to hint at it.
    std::int64_t delay() const { return 3 * stride_; }
    /// The generations, not named before, in which the first board may have come back. From the earliest.
    std::vector<std::int64_t> possible_returns();
    /// Periods of growth and of repetition that the counts suggest. One that was named before comes again
    /// only at twice the age, since a proof that fails is costly.
    std::vector<std::int64_t> growth_hints(bool even_if_named);
    std::vector<std::int64_t> repetition_hints(bool even_if_named);

private:
    void double_stride();
    std::vector<std::int64_t> those_due(std::initializer_list<std::int64_t> periods, bool even_if_named);

    PlaneTools& tools_;
    std::int64_t age_ = 0;
    Universe early_run_;
    std::vector<std::int64_t> early_;  // in every generation
    std::int64_t stride_ = 1;
    std::vector<std::int64_t> counts_;   // in its multiples
    std::vector<std::int64_t> stretch_;  // in every generation, from the latest doubling of the age on
    double cell_generations_ = 0;
    std::map<std::int64_t, std::int64_t> age_of_hint_;
    std::int64_t named_ = 0;  // the last generation that was thought of for a return
};

}  // namespace life_hpc::detail
