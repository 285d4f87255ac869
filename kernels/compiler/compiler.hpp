#pragma once

#include "kernels/kernel.hpp"

namespace life_hpc::kernels {

/// The quickest way that the kernel has to run the rule. It is checked first, and kept for the next call.
std::shared_ptr<const CompiledRule> compile(const RuleTable& rule, const Kernel& kernel);

/// Likewise for two tables that take turns, and may be the same.
Automaton compile_automaton(const std::array<RuleTable, 2>& rules, int states, const Kernel& kernel);

/// Whether the function gives the rule's cells, on columns of so many lanes with every neighbourhood in them.
bool follows(ColumnFunction* function, int lanes, const RuleTable& rule, int pasts = 0);

}  // namespace life_hpc::kernels
