// A sweep's lists of values and inclusive ranges, such as "1,5,10:100:10". Errors are as in values.hpp.
#pragma once

#include <string_view>
#include <vector>

#include "life_hpc/sweep.hpp"

namespace life_hpc::cli {

std::vector<SeedRange> parse_seeds(std::string_view option, std::string_view text);
/// An item may also be "WxH".
std::vector<Size> parse_sizes(std::string_view option, std::string_view text);
/// Ranges are stepped in decimal, so each value is exactly what typing it would give.
std::vector<double> parse_densities(std::string_view option, std::string_view text);

}  // namespace life_hpc::cli
