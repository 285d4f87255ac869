// The kernel contract, fulfilled for any vector type.
#pragma once

#include "kernels/vector/any_rule_circuit.hpp"
#include "kernels/vector/hop.hpp"
#include "kernels/vector/life_circuit.hpp"
#include "kernels/vector/wavefront.hpp"
#include "kernels/vector/whole_board.hpp"

namespace life_hpc::kernels {

template <template <class, class> class Run, class Isa, class Job, class... Means>
auto run_with_best_circuit(const Job& job, Means&... means) {
    if (job.rule.birth == 1 << 3 && job.rule.survival == (1 << 2 | 1 << 3)) {
        return Run<Isa, LifeCircuit<Isa>>(job, means...).run();
    } else {
        return Run<Isa, AnyRuleCircuit<Isa>>(job, means...).run();
    }
}

template <class Isa>
constexpr Kernel vector_kernel(std::string_view name, bool (*supported)()) {
    return {name,
            lanes<Isa>,
            supported,
            run_with_best_circuit<Wavefront, Isa, StripTask, StripIo, Scratch>,
            run_with_best_circuit<WholeBoardRun, Isa, WholeBoard, StripIo, Scratch>,
            run_with_best_circuit<HopRun, Isa, Hop, Scratch>,
            row_functions<Isa>};
}

}  // namespace life_hpc::kernels
