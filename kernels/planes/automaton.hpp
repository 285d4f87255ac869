// The kernels' contract for a rule with more states, a longer range, or two tables that take turns.
//
// Its cells come in bit planes. Plane 0 has those that are not 0, and the others hold the bits of state - 1,
// which is called the age here. So a live cell is one of age 0 in plane 0.
#pragma once

#include <bit>

#include "kernels/compiled_rule.hpp"
#include "kernels/range_rule.hpp"

namespace life_hpc::kernels {

constexpr int planes_for(int states) {
    return 1 + static_cast<int>(std::bit_width(static_cast<unsigned>(states - 2)));
}
inline constexpr int most_planes = planes_for(256);

struct Automaton {
    int states = 2;
    /// For the first generation of a task and for the second, and so on in turn. Null with a `range_rule`.
    std::array<std::shared_ptr<const CompiledRule>, 2> rules{};
    /// If not null, it stands for those in a strip, and keeps the cells dead that are still dying.
    std::shared_ptr<const CompiledRule> with_pasts{};
    std::optional<RangeRule> range_rule{};

    int planes() const { return planes_for(states); }
    int range() const { return range_rule ? range_rule->range : 1; }
    /// The same, a generation later.
    Automaton shifted() const { return {states, {rules[1], rules[0]}, with_pasts, range_rule}; }
};

}  // namespace life_hpc::kernels
