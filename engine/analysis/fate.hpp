#pragma once

#include "engine/backends/algorithm.hpp"
#include "life_hpc/census.hpp"

namespace life_hpc::detail {

/// identify(), of an open plane whose life is within the tiles' reach.
Identity find_fate(const Board& board, const Setup& setup, std::int64_t cap,
                   const std::function<bool(std::uint64_t generation)>& cancelled);

}  // namespace life_hpc::detail
