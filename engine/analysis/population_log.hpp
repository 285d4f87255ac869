// The populations of a run on the plane, and the periods that they hint at.
//
// Counting every generation would keep HashLife from leaping. So once that has grown costly, only every
// `stride`th is counted, and the first three strides are counted in full. A return to the first board then
// shows as three successive counts that match three early ones, a stride apart.
#pragma once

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
    /// Multiples of period_of_growth() and period_of_repetition().
    std::int64_t growth_hint() const;
    std::int64_t repetition_hint() const;

private:
    void double_stride();

    Universe early_run_;
    std::vector<std::int64_t> early_;  // in every generation
    std::int64_t stride_ = 1;
    std::vector<std::int64_t> counts_;  // in its multiples
    double cell_generations_ = 0;
    std::int64_t named_ = 0;  // the last generation that was thought of for a return
};

}  // namespace life_hpc::detail
