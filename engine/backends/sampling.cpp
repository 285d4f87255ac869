#include <algorithm>
#include <array>

#include "engine/base/format.hpp"
#include "life_hpc/stepping.hpp"

namespace life_hpc {
namespace {

std::uint64_t next_logarithmic(std::uint64_t age) {
    constexpr std::array<std::uint64_t, 10> hundredths{100, 126, 158, 200, 251, 316, 398, 501, 631, 794};
    for (std::uint64_t decade = 1; decade <= UINT64_MAX / 10; decade *= 10) {
        for (const std::uint64_t step : hundredths) {
            const std::uint64_t sample = decade < 100 ? (decade * step + 50) / 100 : decade / 100 * step;
            if (sample > age) return sample;
        }
    }
    return UINT64_MAX;
}

}  // namespace

std::uint64_t Sampling::next_after(std::uint64_t generation) const {
    if (every == 0) throw InputError("cannot sample every 0 generations");
    if (generation < first) return first;
    const std::uint64_t age = generation - first;
    const std::uint64_t distance = logarithmic ? next_logarithmic(age) - age : every - age % every;
    return generation + std::min(distance, UINT64_MAX - generation);
}

Activity::Column Activity::column(std::string_view name) {
    if (name == "births") return &Activity::births;
    if (name == "deaths") return &Activity::deaths;
    if (name == "activity") return &Activity::activity;
    detail::refuse("there is no column {} to add: use births, deaths, activity or states",
                   detail::excerpt(name));
}

}  // namespace life_hpc
