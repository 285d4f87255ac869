#include "engine/analysis/objects/lane_index.hpp"

#include <numeric>

namespace life_hpc::detail {
namespace {

std::pair<double, double> velocity_of(const PeriodicObject& periodic) {
    const auto period = static_cast<double>(periodic.orbit().period);
    return {static_cast<double>(periodic.orbit().shift.x) / period,
            static_cast<double>(periodic.orbit().shift.y) / period};
}

/// Calls visit(key) for each lane along dx, dy that the object touches, or if those are 0 for each square.
template <class Visit>
void for_each_lane(const PeriodicObject& periodic, double dx, double dy, const Visit& visit) {
    constexpr double lane_width = 32;
    const Rect box = grown(periodic.hull(), 2);
    const auto lanes_across = [&](double x, double y) {
        const double scale = lane_width * std::hypot(x, y);
        const double middle = x * (static_cast<double>(box.x) + static_cast<double>(box.width) / 2) +
                              y * (static_cast<double>(box.y) + static_cast<double>(box.height) / 2);
        const double half =
            (std::abs(x) * static_cast<double>(box.width) + std::abs(y) * static_cast<double>(box.height)) /
            2;
        return std::pair{std::llround((middle - half) / scale), std::llround((middle + half) / scale)};
    };
    const bool keeps_place = dx == 0 && dy == 0;
    const auto [left, right] = keeps_place ? lanes_across(1, 0) : lanes_across(dy, -dx);
    const auto [top, bottom] = keeps_place ? lanes_across(0, 1) : std::pair{0LL, 0LL};
    for (auto y = top; y <= bottom; ++y) {
        for (auto x = left; x <= right; ++x)
            visit(static_cast<std::uint64_t>(y) << 32 ^ static_cast<std::uint64_t>(x));
    }
}

}  // namespace

std::vector<std::size_t> LaneIndex::candidates_for(const PeriodicObject& periodic) {
    constexpr std::size_t quicker_to_try_all = 64;
    std::vector<std::size_t> found;
    if (objects_.size() <= quicker_to_try_all) {
        found.resize(objects_.size());
        std::iota(found.begin(), found.end(), 0);
        return found;
    }
    if (by_velocity_.empty()) {
        for (std::size_t i = 0; i < objects_.size(); ++i) by_velocity_[velocity_of(objects_[i])].push_back(i);
    }
    const Velocity own = velocity_of(periodic);
    for (const auto& [velocity, members] : by_velocity_) {
        const double dx = own.first - velocity.first;
        const double dy = own.second - velocity.second;
        Index& index = indices_[{own, velocity}];
        if (index.empty()) {
            for (const std::size_t member : members)
                for_each_lane(objects_[member], dx, dy,
                              [&](std::uint64_t lane) { index.emplace(lane, member); });
        }
        for_each_lane(periodic, dx, dy, [&](std::uint64_t lane) {
            for (auto [entry, end] = index.equal_range(lane); entry != end; ++entry)
                found.push_back(entry->second);
        });
    }
    std::ranges::sort(found);
    found.erase(std::unique(found.begin(), found.end()), found.end());
    return found;
}

}  // namespace life_hpc::detail
