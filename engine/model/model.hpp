#pragma once

#include "engine/model/topology.hpp"
#include "life_hpc/randomness.hpp"
#include "life_hpc/rule.hpp"

namespace life_hpc::detail {

inline bool fills_empty_space(const Rule& rule) { return rule.next_state(false, 0); }

/// Of endless space, as Golly has it: always under B0 with S8, and else in B0's odd generations. Never under
/// a rule with more states or written with a range, whose files hold the true cells.
bool has_live_background(const Rule& rule, std::uint64_t generation);

/// The setting that a message should name, of randomness that is not none.
Message setting_of(const Randomness& randomness);

/// All that decides the next generation, beside the cells. A file may hold any; a run has it checked once,
/// when its back end is chosen.
struct Model {
    Rule rule{};
    Topology topology = Topology::open_plane();
    Randomness randomness{};

    /// Whether the board holds the cells that differ from the background, and not the live ones.
    bool holds_difference() const { return topology.endless() && fills_empty_space(rule); }
    /// Whether that background dies and comes to life in turn.
    bool strobes() const { return holds_difference() && !has_live_background(rule, 0); }
    /// What takes the cells that the board holds from this generation to the next.
    Rule rule_from(std::uint64_t generation) const;
    /// Whether a step takes one table of nine cells with two states. Others are run as a kernels::Automaton.
    bool has_one_table() const { return rule.states() == 2 && rule.range() == 1 && !strobes(); }
    /// Whether life can be born far from any other.
    bool fills_board() const {
        return (fills_empty_space(rule) && !holds_difference()) || randomness.noise > 0 ||
               randomness.chance.birth[0].value_or(0) > 0;
    }

    /// Throws InputError unless its parts go together.
    void check() const;
    /// Whether the rule is the same on the copies of the board that twisted edges turn. If not, the cells
    /// beyond those edges can be used for just one generation.
    bool has_symmetry_of_edges() const;
    /// Such as "B3/S23:T100,80".
    std::string in_golly_notation() const;
};

}  // namespace life_hpc::detail
