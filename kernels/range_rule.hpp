// A Larger than Life rule, as the kernels know it.
#pragma once

#include <algorithm>
#include <cstdlib>
#include <vector>

namespace life_hpc::kernels {

struct RangeRule {
    enum class Shape { square, diamond, circle };
    static constexpr int most_range = 500;

    int range = 1;
    Shape shape = Shape::square;
    /// The counts at which the outcome changes, in rising order; below the first it is death. A count takes
    /// in the cell itself.
    std::vector<int> birth{};
    std::vector<int> survival{};

    /// How far the neighbourhood reaches to either side, so many rows from its middle.
    int half_width(int row) const {
        if (shape != Shape::circle) return shape == Shape::square ? range : range - std::abs(row);
        int half = range;
        while (half * half + row * row > range * range + range) --half;
        return half;
    }
    int cells() const {
        int count = 0;
        for (int row = -range; row <= range; ++row) count += 2 * half_width(row) + 1;
        return count;
    }
    bool gives_life(bool alive, int count) const {
        const std::vector<int>& changes = alive ? survival : birth;
        return (std::upper_bound(changes.begin(), changes.end(), count) - changes.begin()) % 2 != 0;
    }
    bool operator==(const RangeRule&) const = default;
};

}  // namespace life_hpc::kernels
