// Golly's names for boards, which follow a rule and a colon: T100,80, K100*,80, S100 and so on.
#pragma once

#include <optional>
#include <string>

#include "engine/model/topology.hpp"

namespace life_hpc::detail {

/// None for an empty suffix, or another that means the open plane. Throws InputError.
std::optional<Topology> read_grid_suffix(std::string_view suffix);
/// With its colon; empty for the open plane.
std::string grid_suffix_of(const Topology& topology);

}  // namespace life_hpc::detail
