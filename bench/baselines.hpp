// Two speeds to hold the engine against.
#pragma once

#include <benchmark/benchmark.h>

namespace life_hpc::bench {

/// The usual fast Life program: a bit a cell, vectorised, threaded, one trip through memory each generation.
void streaming(benchmark::State& state);

/// The cell rate if all cores did nothing but issue vector logic instructions: 8 for 512 cells with AVX-512,
/// or the kernel's 15 for 256 cells with AVX2.
void ceiling(benchmark::State& state);

inline void report_rate(benchmark::State& state, double cell_updates_an_iteration) {
    state.counters["cell_updates"] = {cell_updates_an_iteration,
                                      benchmark::Counter::kIsIterationInvariantRate};
}

}  // namespace life_hpc::bench
