#pragma once

#include <span>

#include "engine/board/squares.hpp"

namespace life_hpc::detail {

/// Keeps only the roots, their futures, and all that those are made of; with `all_futures`, the futures of
/// each of those too. The squares move together, and the roots get their new numbers.
void collect_garbage(Squares& squares, std::span<Square* const> roots, bool all_futures);

}  // namespace life_hpc::detail
