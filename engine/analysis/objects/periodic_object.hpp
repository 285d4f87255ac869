#pragma once

#include <cmath>

#include "engine/analysis/objects/catalogue.hpp"

namespace life_hpc::detail {

/// A stretch of time, which may be empty or endless.
struct Span {
    double first = -INFINITY;
    double last = INFINITY;

    bool empty() const { return first > last; }
};

/// A bitmap that repeats, at its place on the plane.
struct PeriodicObject {
    Bitmap cells;
    std::shared_ptr<const Verdict> verdict;
    std::int64_t since = 0;        ///< the time of `cells`
    std::vector<Bitmap> phases{};  ///< once they are needed

    const Orbit& orbit() const { return verdict->orbit; }
    Bitmap cells_at(std::int64_t time, BitmapStepper& stepper);
    void move_by(Point shift) {
        cells.move_by(shift);
        phases.clear();
    }
    /// Moving evenly at the object's speed, this box holds it at all times. It is where it is at `since`.
    Rect hull() const;
    /// Outside these times the two have no neighbour in common.
    Span times_near(const PeriodicObject& other) const;
};

}  // namespace life_hpc::detail
