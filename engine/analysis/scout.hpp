// Runs ahead of identify(), and looks only at generations that are powers of two. Large patterns are often
// engineered to have such a period, so that HashLife gets through it in one step. Counting their population
// on the way, which finds any period, takes thousands of steps.
#pragma once

#include <variant>

#include "engine/analysis/growth/growth.hpp"
#include "engine/base/clock.hpp"
#include "engine/base/tuning.hpp"

namespace life_hpc::detail {

/// Whether identify() can still take the run's board apart.
bool can_be_identified(const Universe& run);

class Scout {
public:
    /// The orbit of the first board, with no reach, or how it comes to grow.
    using Finding = std::variant<Orbit, Growth>;

    /// Both must outlive this.
    Scout(const Board& first, PlaneTools& tools) : first_(first), tools_(tools) {}

    /// Goes on until it has taken half of the time since it was made, or at the last chance to the cap.
    std::optional<Finding> look(std::int64_t cap, bool is_last_chance);
    std::int64_t generation() const { return goal_ / 2; }

private:
    std::optional<Finding> look_at(const Board& board);

    const Board& first_;
    PlaneTools& tools_;
    std::optional<Universe> run_;
    std::optional<Board> halfway_;  // to the goal
    std::int64_t goal_ = tuning::first_scouted_generation;
    const double birth_ = now();
    double seconds_taken_ = 0;
};

}  // namespace life_hpc::detail
