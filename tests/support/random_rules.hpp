#pragma once

#include <bit>
#include <random>

#include "kernels/rule_table.hpp"
#include "life_hpc/rule.hpp"

namespace life_hpc::test {

/// `near_life` is Life but for a few neighbourhoods. It has no symmetry, and yet its soups settle and sleep.
enum class RuleKind { life_like, hexagonal, von_neumann, isotropic, map, near_life };
inline constexpr RuleKind rule_kinds[]{RuleKind::life_like, RuleKind::hexagonal, RuleKind::von_neumann,
                                       RuleKind::isotropic, RuleKind::map,       RuleKind::near_life};

/// Bit n of each mask stands for n live neighbours.
inline Rule life_like(unsigned birth, unsigned survival) {
    return Rule::from_table(kernels::RuleTable::by_count({birth, survival}).bits);
}

/// As people might write it, so not always in the canonical form.
inline std::string random_rule_text(RuleKind kind, std::mt19937_64& random) {
    if (kind == RuleKind::near_life) {
        Rule::Table table = Rule().table();
        for (int flips = 0; flips < 6;) {
            const std::uint64_t around = random() % 512;
            if (std::popcount(around) < 5) continue;
            table[around / 64] ^= 1ULL << around % 64;
            ++flips;
        }
        return Rule::from_table(table).to_string();
    }
    std::string text;
    if (kind == RuleKind::map) {
        const std::string_view digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
        for (int i = std::array{86, 86, 22, 6}[random() % 4]; i > 0; --i) text += digits[random() % 64];
        return "MAP" + text;
    }
    const int most = kind == RuleKind::hexagonal ? 6 : kind == RuleKind::von_neumann ? 4 : 8;
    for (const char* side : {"B", "/S"}) {
        text += side;
        for (int count = 0; count <= most; ++count) {
            if (random() % 2 == 0) continue;
            text += std::to_string(count);
            if (kind != RuleKind::isotropic) continue;
            std::string letters;
            for (int i = 0; i < std::array{0, 2, 6, 10, 13, 10, 6, 2, 0}[count]; ++i) {
                if (random() % 2 == 0) letters += "ceaiknjqrytwz"[i];
            }
            text += (!letters.empty() && random() % 2 == 0 ? "-" : "") + letters;
        }
    }
    return text + (most == 6 ? "H" : most == 4 ? "V" : "");
}

inline Rule random_rule(RuleKind kind, std::mt19937_64& random) {
    return Rule::parse(random_rule_text(kind, random));
}

}  // namespace life_hpc::test
