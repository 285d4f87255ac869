#pragma once

#include "engine/analysis/objects/periodic_object.hpp"

namespace life_hpc::detail {

/// Where something can be from time 0 on: in a box that moves at one of two speeds, or at each for a while.
/// So what a moving emitter has yet to emit keeps to one track.
struct Track {
    Rect box;
    Orbit first, second = first;

    /// Of an object whose cells are of time 0.
    static Track of(const PeriodicObject& periodic) { return {periodic.hull(), periodic.orbit()}; }
};

/// The way in which the first draws away from the second, at no particular scale.
Point drift(const Orbit& first, const Orbit& second);

/// False if the two never have a neighbour in common, however far the first is also moved along `row`.
bool may_meet(const Track& first, const Track& second, Point row = {});

}  // namespace life_hpc::detail
