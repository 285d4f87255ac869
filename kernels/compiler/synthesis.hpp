#pragma once

#include "kernels/compiler/circuit.hpp"

namespace life_hpc::kernels {

/// A small circuit for the rule, of gates with so many operands. It is the same one every time.
Circuit find_circuit(const RuleTable& rule, int arity, Adder adder = Adder::two_gates);

}  // namespace life_hpc::kernels
