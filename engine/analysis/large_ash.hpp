#pragma once

#include "engine/analysis/objects/ash.hpp"
#include "engine/analysis/plane_tools.hpp"

namespace life_hpc::detail {

/// An open plane that holds one object past Ash's limits, such as a gun with an eater, and perhaps ships that
/// have left it for good. Times are counted from that board.
class LargeAsh {
public:
    /// Nothing unless that can be shown. The hint is period_of_repetition()'s.
    static std::optional<LargeAsh> of(const Board& board, std::int64_t hint, PlaneTools& tools);

    const Board& object() const { return object_; }
    /// It has no reach.
    const Orbit& orbit() const { return orbit_; }
    const std::vector<PeriodicObject>& ships() const { return ships_.objects(); }

    /// Whether an earlier board of the run has these objects already, none of which meet from then on.
    bool has_begun_by(const Board& board, std::int64_t time, PlaneTools& tools);

private:
    LargeAsh(Board object, const Orbit& orbit, Ash ships)
        : object_(std::move(object)), orbit_(orbit), ships_(std::move(ships)) {}

    Board object_;
    Orbit orbit_;
    Ash ships_;
};

}  // namespace life_hpc::detail
