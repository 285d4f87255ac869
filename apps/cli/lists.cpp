#include <algorithm>
#include <array>
#include <cmath>

#include "apps/cli/values.hpp"
#include "engine/base/format.hpp"

namespace life_hpc::cli {
namespace {

using detail::split;

/// The number of values from `first` to `last`.
std::uint64_t range_size(std::string_view option, std::string_view item, std::uint64_t first,
                         std::uint64_t last, std::uint64_t step, std::uint64_t most) {
    if (step == 0) refuse_value(option, item, "has a step of 0");
    if (last < first) refuse_value(option, item, "is an empty range");
    if ((last - first) / step >= most)
        refuse_value(option, item, fmt::format("has more than {} values", most));
    return (last - first) / step + 1;
}

SeedRange parse_range(std::string_view option, std::string_view text, std::string_view item,
                      std::uint64_t least, std::uint64_t most, std::uint64_t most_values) {
    const std::vector<std::string_view> parts = split(item, ':');
    if (parts.size() > 3 || item.find('-', 1) != std::string_view::npos)
        refuse_value(option, item, "is not a range such as 1:100 or 0:100:10");
    if (item.size() > 1 && item[0] == '0' && item[1] != ':')
        refuse_value(option, text, "has a leading 0 in an item: here commas separate values, not thousands");
    const std::uint64_t first = parse_count(option, parts[0], least, most);
    const std::uint64_t last = parts.size() > 1 ? parse_count(option, parts[1], least, most) : first;
    const std::uint64_t step = parts.size() > 2 ? parse_count(option, parts[2]) : 1;
    return {first, range_size(option, item, first, last, step, most_values), step};
}

}  // namespace

std::vector<SeedRange> parse_seeds(std::string_view option, std::string_view text) {
    std::vector<SeedRange> seeds;
    for (const std::string_view item : split(text, ','))
        seeds.push_back(parse_range(option, text, item, 0, UINT64_MAX, Sweep::max_runs));
    return seeds;
}

std::uint64_t parse_count_among_lists(std::string_view option, std::string_view text) {
    if (detail::has_any_of(text, ",:") && text.find(",0") == std::string_view::npos) {
        refuse_value(option, text,
                     "is ambiguous: this takes one count, not a list, so write it without commas, "
                     "and run a sweep for each count");
    }
    return parse_count(option, text);
}

std::vector<Size> parse_sizes(std::string_view option, std::string_view text) {
    std::vector<Size> sizes;
    for (const std::string_view item : split(text, ',')) {
        if (item.find(':') == std::string_view::npos && !item.starts_with('0')) {
            sizes.push_back(parse_size(option, item));
            continue;
        }
        const auto [first, count, step] =
            parse_range(option, text, item, 1, Board::max_side, Sweep::max_combinations);
        for (std::uint64_t i = 0; i < count; ++i) {
            const auto side = static_cast<std::int64_t>(first + i * step);
            sizes.push_back({side, side});
        }
    }
    return sizes;
}

std::vector<double> parse_probabilities(std::string_view option, std::string_view text) {
    std::vector<double> values;
    for (const std::string_view item : split(text, ',')) {
        const std::vector<std::string_view> parts = split(item, ':');
        if (parts.size() != 1 && parts.size() != 3)
            refuse_value(option, item, "is not a range with a step, such as 0.1:0.9:0.1");
        values.push_back(parse_probability(option, parts[0]));
        if (parts.size() == 1) continue;
        const std::array range{values.back(), parse_probability(option, parts[1]),
                               parse_probability(option, parts[2])};
        // Fifteen digits of the largest are exact in a double.
        const int decimals =
            15 - static_cast<int>(std::ceil(std::log10(std::max(std::ranges::max(range), 1e-200))));
        const auto scaled = [&](std::size_t part) {
            return static_cast<std::uint64_t>(std::llround(range[part] * std::pow(10.0, decimals)));
        };
        const std::uint64_t count =
            range_size(option, item, scaled(0), scaled(1), scaled(2), Sweep::max_combinations);
        for (std::uint64_t i = 1; i < count; ++i)
            values.push_back(
                parse_probability(option, fmt::format("{}e-{}", scaled(0) + i * scaled(2), decimals)));
    }
    return values;
}

}  // namespace life_hpc::cli
