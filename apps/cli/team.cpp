#include "apps/cli/team.hpp"

#include <array>

namespace life_hpc::cli {

std::uint64_t Team::announce(std::uint64_t value) {
    if (!leads()) value = 0;
    add_up({&value, 1});
    return value;
}

detail::Totals Team::sum_of(const detail::Totals& part) {
    std::array values{part.population, part.digest};
    add_up(values);
    return {values[0], values[1]};
}

Rect Team::live_box(const Board& part) {
    // Each edge as a distance from the opposite side, so that the outermost is the largest.
    constexpr std::int64_t far = Board::max_side;
    const Rect own = detail::live_box_of(detail::grid_of(part));
    std::array<std::uint64_t, 4> edges{};
    if (own.width != 0) {
        edges = {std::uint64_t(far - own.x), std::uint64_t(far - own.y), std::uint64_t(own.x + own.width),
                 std::uint64_t(own.y + own.height)};
    }
    maximise(edges);
    if (edges[2] == 0) return {};
    const std::int64_t x = far - static_cast<std::int64_t>(edges[0]);
    const std::int64_t y = far - static_cast<std::int64_t>(edges[1]);
    return {x, y, static_cast<std::int64_t>(edges[2]) - x, static_cast<std::int64_t>(edges[3]) - y};
}

}  // namespace life_hpc::cli
