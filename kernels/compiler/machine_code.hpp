#pragma once

#include "kernels/compiler/circuit.hpp"
#include "kernels/kernel.hpp"

namespace life_hpc::kernels {

struct MachineCode {
    ColumnFunction* function = nullptr;
    std::shared_ptr<void> memory;
};

/// For Circuits::avx2, of two-input gates, or Circuits::avx512, of three-input ones. Without a function if
/// the system refuses executable memory.
MachineCode emit(const Circuit& circuit, Circuits kind, int pasts = 0);

Adder quickest_adder();

/// Gives Life its run functions for AVX-512, unless the system refuses likewise.
void emit_avx512_life(CompiledRule& life, Adder adder);

}  // namespace life_hpc::kernels
