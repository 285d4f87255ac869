// The rules of a sweep, as users name them.
#include <algorithm>
#include <cstring>
#include <fstream>

#include "engine/base/format.hpp"
#include "engine/io/text/text_input.hpp"
#include "life_hpc/sweep.hpp"

namespace life_hpc {
namespace detail {
namespace {

std::uint32_t read_rule_number(std::string_view text) {
    const std::optional<std::uint64_t> number = read_whole(trim(text));
    if (!number || *number >= Rule::life_like_count)
        refuse("{} is not a rule's number, from 0 to {}", excerpt(text), Rule::life_like_count - 1);
    return static_cast<std::uint32_t>(*number);
}

/// A rule may hold blanks, but then a second column would pass for more of its digits.
bool may_have_two_columns(std::string_view text) {
    const auto has_gap = [](std::string_view part) { return has_any_of(trim(part), blanks); };
    return has_any_of(text, "0123456789") && std::ranges::any_of(split(text, '/'), has_gap);
}

std::vector<Rule> read_rule_file(const std::string& path) {
    std::ifstream stream(path, std::ios::binary);
    if (const int cause = errno; !stream)
        throw FileError(fmt::format("cannot read {}: {}", path, std::strerror(cause)), cause);
    TextInput input(stream, path);
    std::vector<Rule> rules;
    while (!input.peek().empty()) {
        const std::uint64_t number = input.line();
        const std::string line = input.take_line();
        // A spreadsheet may have given it a heading, quotes and empty columns.
        const std::string_view text = trim(std::string_view(line).substr(0, line.find('#')), " \t\",;");
        if (text.empty() || (rules.empty() && (lower_case(text) == "rule" || lower_case(text) == "rules")))
            continue;
        if (rules.size() == Sweep::max_combinations)
            input.fail_at(number, "has over {} rules", Sweep::max_combinations);
        if (may_have_two_columns(text))
            input.fail_at(number, "{} may be two columns: write one rule on each line, without blanks",
                          excerpt(text));
        try {
            rules.push_back(made_of(text, "0123456789") ? Rule::from_number(read_rule_number(text))
                                                        : Rule::parse(text));
        } catch (const InputError& error) {
            input.fail_at(number, "{}", error.message());
        }
    }
    if (rules.empty()) input.fail_at(0, "has no rule: write one on each line");
    return rules;
}

}  // namespace
}  // namespace detail

void Sweep::choose_rules(std::string_view text) {
    using namespace detail;
    if (text.starts_with('@')) {
        rules = read_rule_file(std::string(text.substr(1)));
        return rule_numbers.reset();
    }
    if (text == "all") return void(rule_numbers.emplace());
    const std::vector<std::string_view> ends = split(text, ':');
    if (ends.size() > 2 || !made_of(text, "0123456789: ") || !has_any_of(text, "0123456789"))
        refuse("`rules` takes all, FIRST:LAST or @FILE, not {}; `rule` takes one by its name", excerpt(text));
    const RuleNumbers numbers{read_rule_number(ends.front()), read_rule_number(ends.back())};
    if (numbers.last < numbers.first) refuse("`rules` has the empty range {}", excerpt(text));
    rule_numbers = numbers;
}

}  // namespace life_hpc
