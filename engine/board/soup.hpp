#pragma once

#include "engine/base/communicator.hpp"
#include "life_hpc/board.hpp"

namespace life_hpc::detail {

/// This process's band of Board::random().
Board make_soup(Size size, Boundary boundary, const Soup& soup, int threads,
                Communicator& ranks = Communicator::alone());

/// Throws what make_soup() would, without making anything.
void check_soup(Size size, Boundary boundary, double density,
                const Communicator& ranks = Communicator::alone());

}  // namespace life_hpc::detail
