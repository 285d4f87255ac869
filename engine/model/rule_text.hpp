// Rules as text, in Golly's notations. docs/rules.md describes them.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "kernels/range_rule.hpp"
#include "kernels/rule_table.hpp"
#include "life_hpc/rule.hpp"

namespace life_hpc::detail {

/// Sets of the nine cells are in octal here, where each digit is a row.
struct Neighbourhood {
    unsigned cells;
    std::string_view suffix;

    int size() const { return std::popcount(cells); }
    int map_length() const { return ((1 << size()) + 5) / 6; }
    /// A MAP's bit for these cells: the number that they make without the others.
    unsigned map_index(unsigned around, bool as_generations = false) const {
        // Golly's two-state algorithms take a hexagonal MAP's rows from the bottom up, and its Generations
        // does not.
        if (suffix == "H" && !as_generations)
            around = (around & 0003) << 7 | (around & 0070) | (around & 0600) >> 7;
        unsigned index = 0;
        for (unsigned cell = 0400; cell != 0; cell /= 2) {
            if ((cells & cell) != 0) index = 2 * index + ((around & cell) != 0 ? 1 : 0);
        }
        return index;
    }
};

inline constexpr Neighbourhood moore{0777, ""};
inline constexpr Neighbourhood neighbourhoods[]{moore, {0673, "H"}, {0272, "V"}};

inline constexpr std::string_view base_64 =
    "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

/// One of the ways for so many neighbours to lie, whichever way up or round.
struct Arrangement {
    char letter;
    unsigned cells;
};

/// In alphabetical order. Those of 5 to 7 neighbours are those of 3 to 1, with life and death swapped.
std::span<const Arrangement> arrangements_of(int count);
/// Its place among those of its count.
int arrangement_in(unsigned around);

/// A rule in the notation of Larger than Life, or of HROT.
struct WrittenRange {
    kernels::RangeRule rule;
    std::string text;
};

struct WrittenRule {
    kernels::RuleTable table;
    unsigned cells = moore.cells;
    bool as_map = false;
    int states = 2;
    std::shared_ptr<const WrittenRange> range{};  ///< the table then holds only one of range 1
};

/// Throws InputError.
WrittenRule read_rule(std::string_view text);
std::string write_rule(const WrittenRule& rule);

/// These take the text in lower case, without blanks. The second throws InputError, with just the cause.
bool is_range_notation(std::string_view text);
WrittenRule read_range_notation(std::string_view text);

struct RuleAccess {
    /// Null unless the rule is written with a range.
    static const WrittenRange* range(const Rule& rule) { return rule.range_.get(); }
};

}  // namespace life_hpc::detail
