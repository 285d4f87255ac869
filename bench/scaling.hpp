#pragma once

#include <benchmark/benchmark.h>

namespace life_hpc::bench {

/// A model, not a measurement of many cores. It plans the 16384² soup's passes for `cores` threads, times
/// their tasks one after another, and deals them out as the threads would. Reports `serial_share`, the part
/// of that time that lies outside the tasks, and `speed_up` over a run on one thread that is timed beside it.
void scaling(benchmark::State& state, int cores, std::uint64_t generations);

}  // namespace life_hpc::bench
