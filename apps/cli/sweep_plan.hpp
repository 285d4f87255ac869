#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "life_hpc/patterns.hpp"

namespace life_hpc::cli {

/// Whole numbers given as a list of values and inclusive ranges, such as "1,5,10:100:10". Never expanded.
class CountList {
public:
    CountList(std::string_view option, std::string_view text, std::uint64_t least, std::uint64_t most);

    std::uint64_t size() const { return size_; }
    std::uint64_t operator[](std::uint64_t index) const;

private:
    struct Range {
        std::uint64_t first;
        std::uint64_t step;
        std::uint64_t size;
    };
    std::vector<Range> ranges_;
    std::uint64_t size_ = 0;
};

/// Like a CountList, and an item may also be "WxH".
std::vector<Size> parse_sizes(std::string_view option, std::string_view text);
/// Ranges are stepped in decimal, so each value is exactly what typing it would give.
std::vector<double> parse_densities(std::string_view option, std::string_view text);

struct SweepRun {
    Size size;
    Rule rule;
    Soup soup;
};

/// The runs of a sweep in the order of their rows: by size, then rule, then density, then seed.
struct SweepPlan {
    std::vector<Size> sizes;
    std::vector<Rule> rules;
    std::vector<double> densities;
    CountList seeds;

    /// Throws InputError past the limits of a sweep.
    std::uint64_t runs() const;
    /// The successive runs that have one size and rule.
    std::uint64_t runs_alike() const { return densities.size() * seeds.size(); }
    SweepRun operator[](std::uint64_t index) const;
};

}  // namespace life_hpc::cli
