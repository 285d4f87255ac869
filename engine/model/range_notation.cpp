// Larger than Life: R5,C0,M1,S34..58,B34..45,NM; Evans's 5,34,45,34,58; and HROT's R2,C2,S6-9,12,B7-8.
#include <map>

#include "engine/base/format.hpp"
#include "engine/model/rule_text.hpp"

namespace life_hpc::detail {
namespace {

using kernels::RangeRule;

constexpr std::string_view shape_letters = "mnc";  // in the order of Shape
constexpr std::string_view range_example = "write it like R5,C0,M1,S34..58,B34..45,NM or R2,C2,S6-9,12,B7-8";

constexpr std::size_t most_characters = 8000;  // NumPy opens no header of over 10,000

/// The items after each letter.
using RangeFields = std::map<char, std::vector<std::string_view>>;

RangeFields fields_of(std::string_view text) {
    RangeFields fields;
    if (!has_any_of(text, ",")) refuse("its parts need commas: {}", range_example);
    char letter = 0;
    for (std::string_view item : split(text, ',')) {
        if (item.empty()) continue;
        if (!is_digit(item[0]) || (letter != 's' && letter != 'b')) {
            letter = item[0];
            if (!made_of({&letter, 1}, "rcmsbn"))
                refuse("{} is out of place: {}", excerpt(item), range_example);
            if (fields.contains(letter)) refuse("{} comes twice", static_cast<char>(std::toupper(letter)));
            item.remove_prefix(1);
        }
        fields[letter].push_back(item);
    }
    for (const char needed : {'S', 'B'}) {
        if (!fields.contains(static_cast<char>(std::tolower(needed))))
            refuse("it has no {}: {}", needed, range_example);
    }
    return fields;
}

int number_in(std::string_view text, std::string_view what, int least, int most) {
    const std::optional<int> number = read_whole<int>(text);
    if (!number || *number < least || *number > most)
        refuse("{} must be from {} to {}, not {}", what, least, most, excerpt(text));
    return *number;
}

/// Where each run of the listed counts begins, and the count after its end.
std::vector<int> changes_in(std::span<const std::string_view> items, std::string_view what, int most) {
    std::vector<std::pair<int, int>> runs;
    for (const std::string_view item : items) {
        if (item.empty()) continue;
        const std::size_t gap = std::min({item.find(".."), item.find('-'), item.size()});
        const int first = number_in(item.substr(0, gap), what, 0, most);
        const int last = gap == item.size()
                             ? first
                             : number_in(item.substr(gap + (item[gap] == '-' ? 1 : 2)), what, 0, most);
        if (last < first) refuse("the counts {} run backwards", item);
        runs.emplace_back(first, last + 1);
    }
    std::ranges::sort(runs);
    std::vector<int> changes;
    for (const auto& [first, end] : runs) {
        if (changes.empty() || first > changes.back()) changes.insert(changes.end(), {first, end});
        changes.back() = std::max(changes.back(), end);
    }
    return changes;
}

std::string as_list(const std::vector<int>& changes) {
    std::vector<std::string> items;
    for (std::size_t i = 0; i < changes.size(); i += 2)
        items.push_back(changes[i + 1] == changes[i] + 1
                            ? std::to_string(changes[i])
                            : fmt::format("{}-{}", changes[i], changes[i + 1] - 1));
    return join(items, ",");
}

/// While the counts are still as they were written.
std::string text_of(const RangeRule& rule, int states, bool counts_cell, bool names_cell) {
    const char shape = static_cast<char>(std::toupper(shape_letters[static_cast<int>(rule.shape)]));
    if (names_cell && rule.survival.size() == 2 && rule.birth.size() == 2)
        return fmt::format("R{},C{},M{:d},S{}..{},B{}..{},N{}", rule.range, states == 2 ? 0 : states,
                           counts_cell, rule.survival[0], rule.survival[1] - 1, rule.birth[0],
                           rule.birth[1] - 1, shape);
    return fmt::format("R{},C{},{}S{},B{}{}", rule.range, states, counts_cell ? "M1," : "",
                       as_list(rule.survival), as_list(rule.birth),
                       shape == 'M' ? "" : fmt::format(",N{}", shape));
}

bool is_evans_notation(std::string_view text) {
    return made_of(text, "0123456789,") && std::ranges::count(text, ',') == 4;
}

}  // namespace

bool is_range_notation(std::string_view text) {
    return (text.size() > 1 && text[0] == 'r' && is_digit(text[1])) || is_evans_notation(text);
}

WrittenRule read_range_notation(std::string_view text) {
    if (is_evans_notation(text)) {
        const std::vector<std::string_view> parts = split(text, ',');
        return read_range_notation(
            fmt::format("r{},m1,b{}..{},s{}..{}", parts[0], parts[1], parts[2], parts[3], parts[4]));
    }
    RangeFields fields = fields_of(text);
    const auto field = [&](char letter, std::string_view usual) {
        return fields.contains(letter) ? fields[letter][0] : usual;
    };
    const std::string_view shape = field('n', "m");
    if (shape.size() != 1 || !made_of(shape, shape_letters))
        refuse("its neighbourhood is not supported: use NM, the square; NN, the diamond; or NC, the circle");
    RangeRule rule{number_in(field('r', ""), "the range", 1, RangeRule::most_range),
                   static_cast<RangeRule::Shape>(shape_letters.find(shape))};
    const int states = std::max(2, number_in(field('c', "0"), "the count of states", 0, Rule::most_states));
    const bool counts_cell = number_in(field('m', "0"), "M", 0, 1) == 1;
    rule.survival = changes_in(fields['s'], "a count for survival", rule.cells());
    rule.birth = changes_in(fields['b'], "a count for birth", rule.cells());

    std::string written = text_of(rule, states, counts_cell, fields.contains('m'));
    if (written.size() > most_characters)
        refuse("it takes {} characters, and the limit is {}", written.size(), most_characters);
    for (int& count : rule.survival) count += counts_cell ? 0 : 1;
    const unsigned cells = rule.shape == RangeRule::Shape::diamond ? neighbourhoods[2].cells : moore.cells;
    const auto next_state = [&](unsigned around) {
        return rule.range == 1 &&
               rule.gives_life(kernels::RuleTable::is_alive(around), std::popcount(around & cells));
    };
    return {.table = kernels::RuleTable::of(next_state),
            .states = states,
            .range = std::make_shared<WrittenRange>(WrittenRange{rule, std::move(written)})};
}

}  // namespace life_hpc::detail
