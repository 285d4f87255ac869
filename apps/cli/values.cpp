#include "apps/cli/values.hpp"

#include <algorithm>
#include <cmath>
#include <optional>

#include "engine/base/format.hpp"

namespace life_hpc::cli {
namespace {

using detail::read_whole;
using detail::split;

bool all_digits(std::string_view text) { return !text.empty() && detail::made_of(text, "0123456789"); }

/// The count written out in plain digits; nothing if it is not a whole number.
std::optional<std::string> plain_digits(std::string_view text) {
    const std::size_t e = std::min(text.find_first_of("eE"), text.size());
    std::string digits;
    if (e == text.size()) {
        const std::vector<std::string_view> groups = split(text, ',');
        for (const std::string_view group : groups) {
            const bool grouped_well =
                groups.size() == 1 || (digits.empty() ? group.size() <= 3 : group.size() == 3);
            if (!all_digits(group) || !grouped_well) return std::nullopt;
            digits += group;
        }
        return digits;
    }
    std::string_view power = text.substr(e + 1);
    if (power.starts_with('+')) power.remove_prefix(1);
    const std::vector<std::string_view> parts = split(text.substr(0, e), '.');
    if (parts.size() > 2 || !all_digits(power) || !std::all_of(parts.begin(), parts.end(), all_digits))
        return std::nullopt;
    constexpr unsigned certain_overflow = 1000;
    const std::size_t length =
        parts[0].size() + std::min(read_whole<unsigned>(power).value_or(certain_overflow), certain_overflow);
    for (const std::string_view part : parts) digits += part;
    if (digits.find_first_not_of('0', length) != std::string::npos) return std::nullopt;
    digits.resize(length, '0');
    return digits;
}

std::int64_t parse_coordinate(std::string_view option, std::string_view text,
                              std::int64_t most = Board::max_side) {
    const bool negative = text.starts_with('-');
    const auto size = static_cast<std::int64_t>(parse_count(option, text.substr(negative ? 1 : 0), 0, most));
    return negative ? -size : size;
}

}  // namespace

void refuse_value(std::string_view option, std::string_view text, std::string_view why) {
    detail::refuse("{}: '{}' {}", option, text, why);
}

std::uint64_t parse_count(std::string_view option, std::string_view text, std::uint64_t least,
                          std::uint64_t most) {
    if (text.starts_with('-') && plain_digits(text.substr(1))) refuse_value(option, text, "is negative");
    const std::optional<std::string> digits = plain_digits(text);
    if (!digits) refuse_value(option, text, "is not a whole number such as 1000, 1e6 or 1,000,000");
    const std::optional<std::uint64_t> value = read_whole<std::uint64_t>(*digits);
    if (!value || *value > most)
        refuse_value(option, text, fmt::format("is too large: the limit is {}", most));
    if (*value < least)
        refuse_value(option, text, fmt::format("is too small: it must be at least {}", least));
    return *value;
}

std::uint64_t parse_bytes(std::string_view option, std::string_view text) {
    const std::size_t digits = std::min(text.find_first_not_of("0123456789."), text.size());
    const std::optional<double> count = read_whole<double>(text.substr(0, digits));
    const std::string unit = detail::lower_case(detail::trim(text.substr(digits)));
    const std::size_t power = unit.empty() ? std::string_view::npos : std::string_view("kmgt").find(unit[0]);
    if (!count || *count == 0 ||
        (!unit.empty() &&
         (power == unit.npos || (unit.size() > 1 && unit.substr(1) != "b" && unit.substr(1) != "ib"))))
        refuse_value(option, text, "is not an amount such as 512M or 8G");
    return static_cast<std::uint64_t>(
        std::clamp(std::ldexp(*count, 10 * static_cast<int>(power + 1)), 1.0, 0x1p63));
}

double parse_rate(std::string_view option, std::string_view text) {
    const double rate = read_whole<double>(text).value_or(0);
    if (!(rate >= 0.01 && rate <= 1000)) refuse_value(option, text, "is not a rate from 0.01 to 1000");
    return rate;
}

double parse_probability(std::string_view option, std::string_view text) {
    const std::optional<double> value = read_whole<double>(text);
    if (!value || !(*value >= 0 && *value <= 1)) refuse_value(option, text, "is not a number from 0 to 1");
    return std::abs(*value);  // not -0
}

static Size parse_sides(std::string_view option, std::string_view text, std::int64_t most) {
    const std::vector<std::string_view> sides =
        split(text, text.find('X') == std::string_view::npos ? 'x' : 'X');
    if (sides.size() > 2 || sides.front().empty() || sides.back().empty())
        refuse_value(option, text, "is not a size such as 512 or 640x480");
    // 640,480 would pass as a count, and take 51 GB. Nobody means a pair by 16,384 or 131,072.
    if (text.size() == 7 && text[3] == ',' && text[4] != '0' && plain_digits(text)) {
        refuse_value(option, text,
                     fmt::format("is ambiguous: write {0}x{1}, or {0}{1} for a square", text.substr(0, 3),
                                 text.substr(4)));
    }
    const auto side = [&](std::string_view count) {
        return static_cast<std::int64_t>(parse_count(option, count, 1, most));
    };
    return {side(sides.front()), side(sides.back())};
}

Size parse_size(std::string_view option, std::string_view text) {
    return parse_sides(option, text, Board::max_side);
}

Point parse_point(std::string_view option, std::string_view text) {
    const std::vector<std::string_view> parts = split(text, ',');
    if (parts.size() != 2) refuse_value(option, text, "is not a place such as 10,20");
    return {parse_coordinate(option, parts[0]), parse_coordinate(option, parts[1])};
}

Rect parse_view(std::string_view option, std::string_view text) {
    const std::vector<std::string_view> parts = split(text, ',');
    if (parts.size() != 3) refuse_value(option, text, "is not a view such as 10,20,640x480");
    const Size size = parse_sides(option, parts[2], INT64_MAX);
    return {parse_coordinate(option, parts[0], INT64_MAX), parse_coordinate(option, parts[1], INT64_MAX),
            size.width, size.height};
}

std::pair<std::uint64_t, double> parse_interval(std::string_view option, std::string_view text) {
    if (plain_digits(text)) return {parse_count(option, text, 1), 0};
    const double unit = text.ends_with('s') ? 1 : text.ends_with('m') ? 60 : text.ends_with('h') ? 3600 : 0;
    const double seconds =
        unit == 0 ? 0 : unit * read_whole<double>(text.substr(0, text.size() - 1)).value_or(0);
    if (!(seconds > 0 && std::isfinite(seconds)))
        refuse_value(option, text, "is neither a number of generations nor a time such as 30s, 10m or 2h");
    return {0, seconds};
}

}  // namespace life_hpc::cli
