#pragma once

#include "engine/model/topology.hpp"
#include "life_hpc/randomness.hpp"
#include "life_hpc/rule.hpp"

namespace life_hpc::detail {

inline bool fills_empty_space(const Rule& rule) { return rule.next_state(false, 0); }

/// Of an endless plane, as Golly has it: always under B0 with S8, and else in B0's odd generations.
inline bool has_live_background(const Rule& rule, std::uint64_t generation) {
    return fills_empty_space(rule) && (rule.next_state(true, 8) || generation % 2 == 1);
}

/// The setting that a message should name, of randomness that is not none.
Message setting_of(const Randomness& randomness);

/// All that decides the next generation, beside the cells. A file may hold any; a run has it checked once,
/// when its back end is chosen.
struct Model {
    Rule rule{};
    Topology topology = Topology::open_plane();
    Randomness randomness{};

    /// Whether life can be born far from any other.
    bool fills_board() const {
        return fills_empty_space(rule) || randomness.noise > 0 || randomness.chance.birth[0].value_or(0) > 0;
    }
    /// Throws InputError unless its parts go together.
    void check() const;
    /// Such as "B3/S23:T100,80".
    std::string in_golly_notation() const;
};

}  // namespace life_hpc::detail
