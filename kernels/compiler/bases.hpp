// Where searches start: sums that neighbours share, from which the rest of a circuit has to be found.
#pragma once

#include "kernels/compiler/circuit.hpp"

namespace life_hpc::kernels {

struct Basis {
    std::vector<Signal> signals;
    bool most_telling_first = true;  ///< in a decomposition; else they go in order
};

struct Bases {
    Circuit circuit;  ///< gives all the signals
    /// Counts, each of which is enough for some rules.
    std::vector<Basis> counts;
    /// The nine cells and perhaps more, which is enough for all.
    std::vector<Basis> cells;
};

Bases make_bases(int arity, Adder adder);

}  // namespace life_hpc::kernels
