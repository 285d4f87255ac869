#include <algorithm>
#include <map>
#include <utility>

#include "engine/base/format.hpp"
#include "engine/model/rule_names.hpp"
#include "engine/model/rule_text.hpp"

namespace life_hpc::detail {
namespace {

using kernels::RuleTable;

constexpr std::string_view digits = "0123456789";
constexpr std::string_view rule_examples =
    "B3/S23, B2-a/S12, B2/S34H, 345/2/4, R5,C0,M1,S34..58,B34..45,NM or MAP...";

std::string without_blanks(std::string_view text) {
    std::string rest(text);
    std::erase_if(rest, [](char c) { return blanks.find(c) != blanks.npos; });
    return rest;
}

/// Lower case, without blanks, and with the slash that file names spell '_'.
std::string simplify(std::string_view text) {
    std::string simple = lower_case(without_blanks(text));
    std::replace(simple.begin(), simple.end(), '_', '/');
    return simple;
}

/// What is left to tell names apart by.
std::string letters_of(std::string name) {
    constexpr std::string_view times_sign = "\u00d7";
    if (const std::size_t at = name.find(times_sign); at != std::string::npos)
        name.replace(at, times_sign.size(), "x");
    std::erase_if(name, [](char c) { return made_of({&c, 1}, "'\u2018\u2019&-/"); });
    return name;
}

/// The further states of these mark cells, or are refused by the reader. Two follow the rule in the name.
std::string_view without_family(std::string_view text) {
    for (const std::string_view family : {"history", "super"}) {
        if (text.ends_with(family)) text.remove_suffix(family.size());
    }
    return text;
}

/// Why `text` does not run, if it is another kind of automaton or no rule at all.
std::string other_automaton(std::string_view text) {
    const std::string_view before_suffix = text.substr(0, text.find_last_not_of("eviyol") + 1);
    if (text.size() > 1 && text[0] == 'w' && is_digit(text[1]))
        return "one-dimensional Wolfram rules are not supported";
    if (text.ends_with("investigator")) return "Investigator rules are not supported";
    const bool has_counts = has_any_of(text, digits) && made_of(text.substr(0, 1), "0123456789bs/");
    if (has_counts && text.substr(before_suffix.size()).starts_with('l') &&
        made_of(before_suffix, "0123456789bsxyz/"))
        return "the triangular neighbourhood is not supported";
    const std::string_view start = text.substr(0, text.find_first_of("0123456789/"));
    if (made_of(start, start == text ? "bshv" : "bs") && has_any_of(text, "bs/")) return "";
    return fmt::format("unknown or not supported, as rule tables are: write the rule like {}", rule_examples);
}

class RuleReader {
public:
    explicit RuleReader(std::string_view text) : text_(text), simple_(simplify(text)) {}

    WrittenRule read() {
        if (has_any_of(text_, ":")) fail("give the grid as a size and a boundary instead");
        if (simple_.starts_with("map")) return read_map();
        if (is_range_notation(simple_)) return read_range();
        std::string_view core = without_family(simple_);
        const std::string name = letters_of(std::string(core));
        static const auto names = [] {
            std::map<std::string, std::string_view> all;
            for (const auto& [known, rule] : named_rules) all[letters_of(simplify(known))] = rule;
            return all;
        }();
        if (const auto known = names.find(name); known != names.end()) return read_rule(known->second);
        take_states(core);
        if (const std::string why = other_automaton(core); !why.empty()) fail(why);

        if (core.ends_with('h') || core.ends_with('v')) {
            neighbourhood_ = neighbourhoods[core.ends_with('h') ? 1 : 2];
            core.remove_suffix(1);
            if (states_ == 0) take_states(core);
        }
        if (states_ > 2 && without_family(simple_) != simple_)
            fail("a History or Super rule has two states beneath its marks");
        return read_sides(core);
    }

private:
    /// For each count, a bit for each of its arrangements that gives life.
    struct Side {
        char name = 0;
        std::array<unsigned, 9> arrangements{};
        std::array<char, 9> signs{};
    };

    [[noreturn]] void fail(std::string_view why) const { refuse("rule {}: {}", excerpt(text_, 100), why); }

    /// At a character of `simple_`.
    [[noreturn]] void fail_at(const char* character, std::string_view why) const {
        std::size_t start = text_.find_first_not_of(blanks);
        for (const char* c = simple_.data(); c != character; ++c)
            start = text_.find_first_not_of(blanks, start + 1);
        fail(fmt::format(
            "{} at character {} {}",
            (text_[start] & 0x80) != 0 ? "the symbol that is not ASCII" : excerpt(text_.substr(start, 1)),
            start + 1, why));
    }

    WrittenRule read_range() const {
        try {
            return read_range_notation(simple_);
        } catch (const InputError& error) {
            fail(error.what());
        }
    }

    int count_of_states(std::string_view text) const {
        const int states = read_whole<int>(text).value_or(0);
        if (states < 2 || states > Rule::most_states)
            fail(fmt::format("the count of states must be from 2 to {}, not {}", Rule::most_states,
                             excerpt(text)));
        return states;
    }

    /// That of a Generations rule, as in g4b2s345, 345/2/4 or B2/S345/C4.
    void take_states(std::string_view& text) {
        if (text.size() > 1 && text[0] == 'g' && is_digit(text[1])) {
            const std::size_t end = std::min(text.find_first_not_of(digits, 1), text.size());
            states_ = count_of_states(text.substr(1, end - 1));
            text.remove_prefix(end + (text.substr(end).starts_with("/b") ? 1 : 0));
        } else if (std::ranges::count(text, '/') == 2 || text.find("/c") != text.npos ||
                   text.find("/g") != text.npos) {
            std::string_view last = text.substr(text.rfind('/') + 1);
            if (made_of(last.substr(0, 1), "cg") && !last.empty()) last.remove_prefix(1);
            if (last.empty() || !made_of(last, digits)) return;
            states_ = count_of_states(last);
            text = text.substr(0, text.rfind('/'));
        }
    }

    WrittenRule read_map() const {
        constexpr std::size_t prefix = 3;
        const std::string code = without_blanks(text_).substr(prefix);
        const std::size_t length = std::min(code.find_first_not_of(base_64), code.size());
        for (const Neighbourhood& neighbourhood : neighbourhoods) {
            if (length < static_cast<std::size_t>(neighbourhood.map_length())) continue;
            std::string_view rest = std::string_view(simple_).substr(prefix + neighbourhood.map_length());
            if (rest.starts_with("==")) rest.remove_prefix(2);
            const bool is_generations =
                rest.size() > 1 && rest.size() < 6 && rest[0] == '/' && made_of(rest.substr(1), digits);
            if (without_family(rest).empty() || is_generations) {
                const auto next_state = [&](unsigned around) {
                    const unsigned index = neighbourhood.map_index(around, is_generations);
                    return base_64.find(code[index / 6]) & 32 >> index % 6;
                };
                return {RuleTable::of(next_state), neighbourhood.cells, true,
                        is_generations ? count_of_states(rest.substr(1)) : 2};
            }
            if (rest == "investigator") fail(other_automaton(rest));
        }
        if (length < code.size() && code.substr(length) != "==")
            fail_at(&simple_[prefix + length], "is not a digit of base 64");
        fail(
            fmt::format("it ends after {} characters of base 64, but a MAP has 86, or 22 if hexagonal, or 6 "
                        "if von Neumann",
                        length));
    }

    /// Reads one or two sides, each a letter and counts. Where no letter says otherwise, survival comes
    /// first.
    WrittenRule read_sides(std::string_view rest) const {
        std::array<Side, 2> sides;
        std::size_t side = 0;
        for (bool has_counts = false; !rest.empty();) {
            const char c = rest.front();
            if (is_digit(c)) {
                read_count(rest, sides[side]);
                has_counts = true;
                continue;
            }
            if (c != '/' && c != 'b' && c != 's') fail_out_of_place(rest);
            if (c == '/' || sides[side].name != 0 || has_counts) ++side;
            if (side == sides.size() || (side == 1 && c == sides[0].name)) fail_out_of_place(rest);
            if (c != '/') sides[side].name = c;
            has_counts = false;
            rest.remove_prefix(1);
        }
        if (sides[0].name != 'b' && sides[1].name != 's') std::swap(sides[0], sides[1]);
        const auto next_state = [&](unsigned around) {
            around &= neighbourhood_.cells;
            return sides[RuleTable::is_alive(around)].arrangements[RuleTable::neighbours(around)] >>
                       arrangement_in(around) &
                   1;
        };
        return {RuleTable::of(next_state), neighbourhood_.cells, false, std::max(states_, 2)};
    }

    [[noreturn]] void fail_out_of_place(std::string_view rest) const {
        fail_at(rest.data(), fmt::format("is out of place: write the rule like {}", rule_examples));
    }

    /// A digit, and the letters after it.
    void read_count(std::string_view& rest, Side& side) const {
        const char* const digit = rest.data();
        const int count = *digit - '0';
        if (count >= neighbourhood_.size())
            fail_at(digit, fmt::format("is out of range: neighbour count {} is not from 0 to {}", count,
                                       neighbourhood_.size() - 1));
        const char sign = rest.substr(1).starts_with('-') ? '-' : '+';
        rest.remove_prefix(sign == '-' ? 2 : 1);
        std::string known;
        for (const Arrangement& arrangement : arrangements_of(count)) known += arrangement.letter;
        unsigned chosen = 0;
        for (; !rest.empty() && made_of(rest.substr(0, 1), "acdefgijklmnopqrtuwxyz"); rest.remove_prefix(1)) {
            if (neighbourhood_.cells != moore.cells)
                fail_at(rest.data(),
                        "is a letter, and non-totalistic hexagonal or von Neumann rules are not supported: "
                        "give its MAP");
            if (known.size() == 1)
                fail_at(rest.data(), fmt::format("is a letter, but count {} has none", count));
            if (known.find(rest.front()) == known.npos)
                fail_at(rest.data(), fmt::format("is not one of count {}'s letters, {}", count, known));
            chosen |= 1U << known.find(rest.front());
        }
        // Lists of letters add up. Golly's versions differ on any other mixture.
        const char kind = chosen == 0 ? '*' : sign;
        if (const char earlier = std::exchange(side.signs[count], kind);
            earlier != 0 && (earlier != kind || kind == '-'))
            fail_at(digit, "comes twice, with different meanings");
        side.arrangements[count] |= kind == '+' ? chosen : ~chosen;
    }

    std::string_view text_;
    std::string simple_;
    Neighbourhood neighbourhood_ = moore;
    int states_ = 0;  // until the text names them
};

}  // namespace

WrittenRule read_rule(std::string_view text) { return RuleReader(text).read(); }

}  // namespace life_hpc::detail
