#pragma once

#include "engine/io/pictures/framing.hpp"
#include "life_hpc/simulation.hpp"

namespace life_hpc::detail {

inline constexpr std::uint64_t longest_loop = 2000;

/// Runs a copy of a small pattern until it has its present shape again, or for `longest_loop` generations.
/// How far it looks depends on the cells alone. Under MPI all processes call it.
Motion find_motion(const Simulation& simulation);

}  // namespace life_hpc::detail
