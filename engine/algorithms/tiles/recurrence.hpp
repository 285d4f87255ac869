#pragma once

#include <memory>

#include "engine/base/team.hpp"
#include "engine/board/grid.hpp"

namespace life_hpc::detail {

/// Notices that a finite board repeats, so that whole cycles can be skipped.
///
/// Each pass's signature is compared with an earlier one, which is renewed at doubling distances (Brent's
/// method). That costs nothing, and proves nothing: after a match the board is copied, and the period holds
/// only if the cells are the same again that much later. It is a multiple of the shortest one.
class Recurrence {
public:
    explicit Recurrence(Team& team) : team_(&team) {}

    /// 0 until one is proved.
    std::uint64_t period() const { return period_; }
    /// A later generation at which a pass must end, or UINT64_MAX.
    std::uint64_t next_stop() const { return copy_ ? copied_at_ + suspected_period_ : UINT64_MAX; }

    /// After a pass. The signature is the whole team's.
    void observe(const Grid& grid, std::uint64_t generation, std::uint64_t signature);
    /// After an edit, or generations that were not observed.
    void forget() { *this = Recurrence(*team_); }

private:
    Team* team_;
    std::uint64_t period_ = 0;

    std::uint64_t anchor_signature_ = 0;
    std::uint64_t anchor_generation_ = 0;
    std::uint64_t passes_ = 0;
    bool anchor_tried_ = true;

    std::unique_ptr<Grid> copy_;
    std::uint64_t copied_at_ = 0;
    std::uint64_t suspected_period_ = 0;
};

}  // namespace life_hpc::detail
