// What the population alone says of a pattern's fate.
#pragma once

#include <cstdint>
#include <span>
#include <string>

namespace life_hpc::detail {

/// The shortest period in which the latest of these have gained just what they gained in the one before, or
/// else 0. That is a hint, and no proof. It takes two periods, and then at least so many more of them.
std::int64_t period_of_growth(std::span<const std::int64_t> populations, std::int64_t fewest_witnesses = 64);

/// Likewise the period in which the latest quarter of them repeat.
std::int64_t period_of_repetition(std::span<const std::int64_t> populations);

/// apgsearch's code for a growth that is known to have this period, from three periods' populations.
std::string growth_code(std::span<const std::int64_t> populations, std::int64_t period);

}  // namespace life_hpc::detail
