#include "apps/cli/sweep_plan.hpp"

#include <cmath>

#include "apps/cli/values.hpp"
#include "engine/base/format.hpp"
#include "life_hpc/error.hpp"

namespace life_hpc::cli {
namespace {

constexpr std::uint64_t most_runs = 1'000'000'000'000'000;
constexpr std::uint64_t most_groups = 1'000'000;  // each has a line in the closing table

/// The number of values from `first` to `last`.
std::uint64_t range_size(std::string_view option, std::string_view item, std::uint64_t first,
                         std::uint64_t last, std::uint64_t step, std::uint64_t most) {
    if (step == 0) refuse_value(option, item, "has a step of 0");
    if (last < first) refuse_value(option, item, "is an empty range");
    if ((last - first) / step >= most)
        refuse_value(option, item, fmt::format("has more than {} values", most));
    return (last - first) / step + 1;
}

}  // namespace

CountList::CountList(std::string_view option, std::string_view text, std::uint64_t least,
                     std::uint64_t most) {
    for (const std::string_view item : split(text, ',')) {
        const std::vector<std::string_view> parts = split(item, ':');
        if (parts.size() > 3 || item.find('-', 1) != std::string_view::npos)
            refuse_value(option, item, "is not a range such as 1:100 or 0:100:10");
        if (item.size() > 1 && item[0] == '0' && item[1] != ':') {
            refuse_value(option, text,
                         "has a leading 0 in an item: here commas separate values, not thousands");
        }
        const std::uint64_t first = parse_count(option, parts[0], least, most);
        const std::uint64_t last = parts.size() > 1 ? parse_count(option, parts[1], least, most) : first;
        const std::uint64_t step = parts.size() > 2 ? parse_count(option, parts[2]) : 1;
        ranges_.push_back({first, step, range_size(option, item, first, last, step, most_runs)});
        size_ += ranges_.back().size;
        if (size_ > most_runs) refuse_value(option, text, fmt::format("has more than {} values", most_runs));
    }
}

std::uint64_t CountList::operator[](std::uint64_t index) const {
    auto range = ranges_.begin();
    for (; index >= range->size; ++range) index -= range->size;
    return range->first + index * range->step;
}

std::vector<Size> parse_sizes(std::string_view option, std::string_view text) {
    std::vector<Size> sizes;
    for (const std::string_view item : split(text, ',')) {
        if (item.find(':') == std::string_view::npos && !item.starts_with('0')) {
            sizes.push_back(parse_size(option, item));
            continue;
        }
        const CountList sides(option, item, 1, Board::max_side);
        if (sides.size() > most_groups)
            refuse_value(option, item, fmt::format("has more than {} values", most_groups));
        for (std::uint64_t i = 0; i < sides.size(); ++i) {
            const auto side = static_cast<std::int64_t>(sides[i]);
            sizes.push_back({side, side});
        }
    }
    return sizes;
}

std::vector<double> parse_densities(std::string_view option, std::string_view text) {
    constexpr double scale = 1e15;  // whole numbers up to this are exact in a double
    std::vector<double> densities;
    for (const std::string_view item : split(text, ',')) {
        const std::vector<std::string_view> parts = split(item, ':');
        if (parts.size() == 1) {
            densities.push_back(parse_density(option, item));
            continue;
        }
        if (parts.size() != 3) refuse_value(option, item, "is not a range with a step, such as 0.1:0.9:0.1");
        const auto scaled = [&](std::size_t part) {
            return static_cast<std::uint64_t>(std::llround(parse_density(option, parts[part]) * scale));
        };
        const std::uint64_t first = scaled(0);
        const std::uint64_t step = scaled(2);
        const std::uint64_t count = range_size(option, item, first, scaled(1), step, most_groups);
        for (std::uint64_t i = 0; i < count; ++i)
            densities.push_back(static_cast<double>(first + i * step) / scale);
    }
    return densities;
}

std::uint64_t SweepPlan::runs() const {
    const double groups =
        static_cast<double>(sizes.size()) * static_cast<double>(rules.size() * densities.size());
    if (groups > most_groups || groups * static_cast<double>(seeds.size()) > most_runs) {
        throw InputError(
            fmt::format("a sweep can have at most {} combinations of size, rule and density, and {} runs",
                        most_groups, most_runs));
    }
    return sizes.size() * rules.size() * runs_alike();
}

SweepRun SweepPlan::operator[](std::uint64_t index) const {
    const std::uint64_t kind = index / runs_alike();
    return {sizes[kind / rules.size()],
            rules[kind % rules.size()],
            {densities[index / seeds.size() % densities.size()], seeds[index % seeds.size()]}};
}

}  // namespace life_hpc::cli
