// Any Life-like rule as a circuit, which needs no compiling; step.hpp says how circuits are driven.
//
// It adds up all nine cells. The next state is then an XOR of products of the total's bits, each with a
// coefficient that is never, always, "alive" or "dead".
#pragma once

#include "kernels/vector/sums.hpp"

namespace life_hpc::kernels {

inline constexpr int cell_totals = 10;

/// The coefficient of the product of the bits that make up each total: bit 0 for a dead cell, and bit 1 for a
/// live one, which is part of its total.
LIFE_HPC_INLINE std::array<unsigned, cell_totals> terms_of(RuleMasks rule) {
    std::array<unsigned, cell_totals> terms;
    for (int total = 0; total < cell_totals; ++total)
        terms[total] = (rule.birth >> total & 1) | (rule.survival << 1 >> total & 1) << 1;
    for (int bit = 1; bit < cell_totals; bit *= 2) {
        for (int total = 0; total < cell_totals; ++total) {
            if ((total & bit) != 0) terms[total] ^= terms[total - bit];
        }
    }
    return terms;
}

/// a ^ (b & c)
template <class Isa>
LIFE_HPC_INLINE Vec<Isa> xor_with_product(Vec<Isa> a, Vec<Isa> b, Vec<Isa> c) {
    if constexpr (Isa::has_ternary) {
        return Isa::template ternary<0x78>(a, b, c);
    } else {
        return a ^ (b & c);
    }
}

/// Chooses among the four coefficients by address, which costs a load but no gate.
template <class Isa>
class RuleOfAllBits {
    using V = Vec<Isa>;

public:
    RuleOfAllBits() = default;
    RuleOfAllBits(const RuleOfAllBits&) = delete;

    void set_rule(RuleMasks rule) {
        choices_[0] = V{};
        choices_[3] = ~V{};
        const auto terms = terms_of(rule);
        for (int i = 0; i < cell_totals; ++i) coefficients_[i] = &choices_[terms[i]];
    }

    LIFE_HPC_INLINE void set_cell(V cell) {
        choices_[1] = ~cell;
        choices_[2] = cell;
    }
    LIFE_HPC_INLINE V coefficient(int total, V /*cell*/) const { return *coefficients_[total]; }

private:
    V choices_[4];
    const V* coefficients_[cell_totals];
};

/// A rule for each bit of a vector, from the first lane's lowest.
template <class Isa>
class RuleOfEachBit {
    using V = Vec<Isa>;

public:
    void set_rules(std::span<const RuleMasks> rules) {
        for (int i = 0; i < cell_totals; ++i) if_dead_[i] = change_if_alive_[i] = V{};
        for (std::size_t bit = 0; bit < rules.size(); ++bit) {
            const auto terms = terms_of(rules[bit]);
            for (int i = 0; i < cell_totals; ++i) {
                if_dead_[i][bit / 64] |= Word{terms[i] & 1} << bit % 64;
                change_if_alive_[i][bit / 64] |= Word{(terms[i] ^ terms[i] >> 1) & 1} << bit % 64;
            }
        }
    }

    LIFE_HPC_INLINE void set_cell(V /*cell*/) {}
    LIFE_HPC_INLINE V coefficient(int total, V cell) const {
        return xor_with_product<Isa>(if_dead_[total], cell, change_if_alive_[total]);
    }

private:
    V if_dead_[cell_totals], change_if_alive_[cell_totals];
};

template <class Isa, class Rules = RuleOfAllBits<Isa>>
class AnyRuleCircuit {
    using V = Vec<Isa>;

public:
    using Table = Rules;

    LIFE_HPC_INLINE AnyRuleCircuit(Table& table, RowSum<Isa> above, RowSum<Isa> upper)
        : table_(table), above_{above.ones, above.twos()}, upper_{upper.ones, upper.twos()} {}

    LIFE_HPC_INLINE V upper(RowSum<Isa> lower, V cell) {
        const Sum<Isa> outer = above_;
        above_ = {lower.ones, lower.twos()};
        return finish(outer, cell);
    }

    LIFE_HPC_INLINE V lower(RowSum<Isa> below, V cell) {
        const Sum<Isa> outer{below.ones, below.twos()};
        const V next = finish(outer, cell);
        upper_ = outer;
        return next;
    }

private:
    LIFE_HPC_INLINE V term(int even_total, V one, V cell) const {
        return xor_with_product<Isa>(table_.coefficient(even_total, cell), one,
                                     table_.coefficient(even_total + 1, cell));
    }

    LIFE_HPC_INLINE V finish(Sum<Isa> outer, V cell) {
        table_.set_cell(cell);
        const Sum<Isa> low = add<Isa>(upper_.ones, above_.ones, outer.ones);
        const Sum<Isa> high = add<Isa>(upper_.twos, above_.twos, outer.twos);
        const V one = low.ones;
        const V two = low.twos ^ high.ones;
        const V four = xor_with_product<Isa>(high.twos, low.twos, high.ones);
        const V eight = high.twos & ~four;
        const V below_four = xor_with_product<Isa>(term(0, one, cell), two, term(2, one, cell));
        const V below_eight = xor_with_product<Isa>(
            below_four, four, xor_with_product<Isa>(term(4, one, cell), two, term(6, one, cell)));
        return xor_with_product<Isa>(below_eight, eight, term(8, one, cell));
    }

    Table& table_;
    Sum<Isa> above_, upper_;
};

}  // namespace life_hpc::kernels
