#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "life_hpc/error.hpp"

namespace life_hpc {

/// A Life-like rule: which counts of live neighbours, 0 to 8, give birth, and which let a cell survive.
class LIFE_HPC_API Rule {
public:
    /// Conway's Life, B3/S23.
    Rule() = default;
    /// Bit n of each mask stands for n live neighbours. Throws InputError past bit 8.
    static Rule from_masks(unsigned birth, unsigned survival);
    /// Reads "B3/S23", "b3s23", "23/3", "Life" and the like. Throws InputError.
    static Rule parse(std::string_view text);

    unsigned birth_mask() const { return birth_; }
    unsigned survival_mask() const { return survival_; }
    bool next_state(bool alive, int neighbours) const {
        return (alive ? survival_ : birth_) >> neighbours & 1;
    }
    /// In the form "B3/S23".
    std::string to_string() const;

    bool operator==(const Rule&) const = default;

private:
    std::uint16_t birth_ = 1 << 3;
    std::uint16_t survival_ = 1 << 2 | 1 << 3;
};

}  // namespace life_hpc
