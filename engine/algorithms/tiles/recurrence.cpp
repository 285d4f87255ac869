#include "engine/algorithms/tiles/recurrence.hpp"

#include <bit>

namespace life_hpc::detail {

void Recurrence::observe(const Grid& grid, std::uint64_t generation, std::uint64_t signature) {
    if (period_ != 0) return;
    if (copy_ && generation == next_stop()) {
        if (team_->maximum(!(*copy_ == grid)) == 0) period_ = suspected_period_;
        copy_.reset();
    } else if (!copy_ && !anchor_tried_ && signature == anchor_signature_) {
        anchor_tried_ = true;
        copied_at_ = generation;
        suspected_period_ = generation - anchor_generation_;
        const bool comes_round = suspected_period_ < UINT64_MAX - generation;
        if (comes_round && team_->maximum(!grid.can_be_copied(team_->size_on_this_machine())) == 0)
            copy_ = std::make_unique<Grid>(grid);
    }
    if (std::has_single_bit(++passes_)) {
        anchor_signature_ = signature;
        anchor_generation_ = generation;
        anchor_tried_ = false;
    }
}

}  // namespace life_hpc::detail
