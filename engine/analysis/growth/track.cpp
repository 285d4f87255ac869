#include "engine/analysis/growth/track.hpp"

#include "engine/board/quadtree.hpp"

namespace life_hpc::detail {

Point drift(const Orbit& first, const Orbit& second) {
    return {first.shift.x * second.period - second.shift.x * first.period,
            first.shift.y * second.period - second.shift.y * first.period};
}

/// They keep apart if some axis separates the boxes now, and no drift leads back along it.
bool may_meet(const Track& first, const Track& second, Point row) {
    const std::array drifts{drift(first.first, second.first), drift(first.first, second.second),
                            drift(first.second, second.first), drift(first.second, second.second), row};
    const Rect own = grown(first.box, 2);
    const Rect& its = second.box;
    const auto least_lead = [](Wide way, std::int64_t start, std::int64_t length, std::int64_t its_start,
                               std::int64_t its_length) {
        return std::min(way * (start - (its_start + its_length - 1)), way * (start + length - 1 - its_start));
    };
    const auto separates = [&](Point axis) {
        return least_lead(axis.x, own.x, own.width, its.x, its.width) +
                       least_lead(axis.y, own.y, own.height, its.y, its.height) >
                   0 &&
               std::ranges::all_of(
                   drifts, [&](Point way) { return Wide{way.x} * axis.x + Wide{way.y} * axis.y >= 0; });
    };
    const auto runs_between = [&](Point way) {
        return separates({way.y, -way.x}) || separates({-way.y, way.x});
    };
    return !runs_between({1, 0}) && !runs_between({0, 1}) && std::ranges::none_of(drifts, runs_between);
}

}  // namespace life_hpc::detail
