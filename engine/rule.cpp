#include "life_hpc/rule.hpp"

#include <fmt/core.h>

#include <cctype>

#include "life_hpc/error.hpp"

namespace life_hpc {

Rule::Rule(unsigned birth_mask, unsigned survival_mask) : birth_(birth_mask), survival_(survival_mask) {
    if ((birth_mask | survival_mask) >> 9 != 0) throw InputError("a rule's neighbour counts run from 0 to 8");
}

Rule Rule::parse(std::string_view text) {
    unsigned birth = 0;
    unsigned survival = 0;
    unsigned* side = nullptr;
    for (const char c : text) {
        if (c == 'B' || c == 'b') {
            side = &birth;
        } else if (c == 'S' || c == 's') {
            side = &survival;
        } else if (side != nullptr && c >= '0' && c <= '8') {
            *side |= 1U << (c - '0');
        } else if (c != '/') {
            side = nullptr;
            break;
        }
    }
    if (side == nullptr) throw InputError(fmt::format("unknown rule '{}': write it like B3/S23", text));
    return {birth, survival};
}

std::string Rule::to_string() const {
    const auto digits = [](unsigned mask) {
        std::string text;
        for (int count = 0; count <= 8; ++count) {
            if (mask >> count & 1) text += static_cast<char>('0' + count);
        }
        return text;
    };
    return fmt::format("B{}/S{}", digits(birth_), digits(survival_));
}

}  // namespace life_hpc
