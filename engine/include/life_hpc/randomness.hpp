// The part that chance plays in a step.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "life_hpc/error.hpp"

namespace life_hpc {

/// The probability that a cell is alive next, by its live neighbours. Counts without one follow the rule.
struct LIFE_HPC_API Chance {
    std::array<std::optional<double>, 9> birth{};     ///< for a dead cell
    std::array<std::optional<double>, 9> survival{};  ///< for a live one

    /// Reads "B2=0.02,S2=0.985", with commas or blanks between the items, or "none". Throws InputError.
    static Chance parse(std::string_view text);
    std::string to_string(std::string_view separator = ",") const;
    bool empty() const { return *this == Chance(); }

    bool operator==(const Chance&) const = default;
};

/// Each draw depends on the seed, the generation and the cell's x and y alone, in every release.
struct Randomness {
    double synchrony = 1;  ///< a cell takes its step with this probability, and else stays as it is
    Chance chance{};
    double noise = 0;  ///< last of all, it flips with this probability
    std::uint64_t seed = 1;

    /// Whether it leaves every step to the rule, so that the seed does not matter.
    bool is_none() const { return synchrony == 1 && noise == 0 && chance.empty(); }

    bool operator==(const Randomness&) const = default;
};

}  // namespace life_hpc
