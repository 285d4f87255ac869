#include "engine/analysis/objects/periodic_object.hpp"

namespace life_hpc::detail {

Bitmap PeriodicObject::cells_at(std::int64_t time, BitmapStepper& stepper) {
    if (phases.empty()) phases = stepper.phases_of(cells, orbit().period);
    const std::int64_t phase = wrap(time - since, orbit().period);
    const std::int64_t periods = (time - since - phase) / orbit().period;
    Bitmap result = phases[phase];
    result.move_by({periods * orbit().shift.x, periods * orbit().shift.y});
    return result;
}

Rect PeriodicObject::hull() const {
    const Rect reach = moved(orbit().reach, cells.corner());
    return enclose(reach, moved(reach, {-orbit().shift.x, -orbit().shift.y}));
}

Span PeriodicObject::times_near(const PeriodicObject& other) const {
    const Rect own = grown(hull(), 2);
    const Rect its = other.hull();
    Span span;
    const auto narrow = [&](auto place, auto length, auto axis) {
        const auto speed_of = [&](const Orbit& orbit) {
            return static_cast<double>(orbit.shift.*axis) / static_cast<double>(orbit.period);
        };
        const double gain = speed_of(orbit()) - speed_of(other.orbit());
        const double apart = static_cast<double>(its.*place - own.*place) +
                             speed_of(other.orbit()) * static_cast<double>(since - other.since);
        const double least = apart - static_cast<double>(own.*length);
        const double most = apart + static_cast<double>(its.*length);
        if (gain != 0) {
            const auto [early, late] = std::minmax({least / gain, most / gain});
            span = {std::max(span.first, early - 1), std::min(span.last, late + 1)};
        } else if (least > 0 || most < 0) {
            span = {1, 0};
        }
    };
    narrow(&Rect::x, &Rect::width, &Point::x);
    narrow(&Rect::y, &Rect::height, &Point::y);
    return {span.first + static_cast<double>(since), span.last + static_cast<double>(since)};
}

}  // namespace life_hpc::detail
