// Option values as people type them. Each function throws InputError, naming `option` and the text.
#pragma once

#include <cstdint>
#include <string_view>

#include "life_hpc/sweep.hpp"

namespace life_hpc::cli {

/// "1000", "1e6", "2.5e6" or "1,000,000".
std::uint64_t parse_count(std::string_view option, std::string_view text, std::uint64_t least = 0,
                          std::uint64_t most = UINT64_MAX);
/// Bytes, from "512M", "1.5G" or "8GiB", in powers of 1024.
std::uint64_t parse_bytes(std::string_view option, std::string_view text);
double parse_probability(std::string_view option, std::string_view text);
/// Frames a second, such as "20" or "0.5".
double parse_rate(std::string_view option, std::string_view text);
/// "N" or "WxH".
Size parse_size(std::string_view option, std::string_view text);
/// "X,Y", signed.
Point parse_point(std::string_view option, std::string_view text);
/// "X,Y,WxH".
Rect parse_view(std::string_view option, std::string_view text);

/// A sweep's lists of values and inclusive ranges, such as "1,5,10:100:10". A size may also be "WxH".
std::vector<SeedRange> parse_seeds(std::string_view option, std::string_view text);
std::vector<Size> parse_sizes(std::string_view option, std::string_view text);
/// A count beside such lists, where "100,200" is ambiguous and "100,000" is not.
std::uint64_t parse_count_among_lists(std::string_view option, std::string_view text);
/// Ranges are stepped in decimal, so each value is exactly what typing it would give.
std::vector<double> parse_probabilities(std::string_view option, std::string_view text);

/// Generations and seconds, one of them 0, from a count or from "30s", "10m", "2h".
std::pair<std::uint64_t, double> parse_interval(std::string_view option, std::string_view text);

[[noreturn]] void refuse_value(std::string_view option, std::string_view text, std::string_view why);

}  // namespace life_hpc::cli
