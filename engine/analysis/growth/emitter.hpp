#pragma once

#include "engine/analysis/growth/track.hpp"
#include "engine/analysis/plane_tools.hpp"

namespace life_hpc::detail {

/// Some cells that, left alone for a period, come back with ash beside them: a gun, a puffer or a rake, and
/// the youngest part of its trail. Its emissions are that ash, and their age is counted in periods.
class Emitter {
public:
    /// If the cells do so within `longest`, at its speed and in a period that divides it. The ash may be
    /// none.
    static std::optional<Emitter> of(const Board& cells, const Orbit& longest, PlaneTools& tools);

    const Board& cells() const { return cells_; }
    const Orbit& orbit() const { return orbit_; }
    /// Those of one period.
    const std::vector<PeriodicObject>& emissions() const { return emissions_; }

    /// The least age from which emissions have no neighbour in common with the emitter, or with any that are
    /// made from now on. Nothing unless it is also shown that the younger ones and the emitter leave each
    /// other alone.
    std::optional<std::int64_t> age_of_clearance(PlaneTools& tools);
    /// After that, and if it has been at work for so long: those of this age, at time 0.
    std::vector<PeriodicObject> emissions_of_age(std::int64_t age, PlaneTools& tools);
    /// Likewise after it: first its own, and then those of all emissions from age 0 down.
    std::vector<Track> tracks() const;
    /// For ever, by objects on the first of those and on no other. They must keep their place beside it.
    bool is_undisturbed_by(std::span<PeriodicObject> neighbours, PlaneTools& tools) const;

    /// Makes time 0 a later one.
    void skip_periods(std::int64_t periods);

private:
    Emitter(Board cells, const Orbit& orbit, std::vector<PeriodicObject> emissions)
        : cells_(std::move(cells)), orbit_(orbit), emissions_(std::move(emissions)) {}

    bool is_clear_from(std::int64_t age) const;

    Board cells_;
    Orbit orbit_;
    std::vector<PeriodicObject> emissions_;  // of age 0
    Rect hull_;                              // as a PeriodicObject's
};

}  // namespace life_hpc::detail
