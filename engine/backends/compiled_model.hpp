#pragma once

#include "engine/model/model.hpp"
#include "kernels/compiler/compiler.hpp"

namespace life_hpc::detail {

/// A model's rule, as the kernel runs it.
struct CompiledModel {
    CompiledModel(const Model& model, const kernels::Kernel& kernel);

    /// From this generation on. Null if the model has one table.
    const kernels::Automaton* automaton_from(std::uint64_t generation) const {
        return automata.empty() ? nullptr : &automata[generation % automata.size()];
    }

    /// That table, or else Life's, for no use.
    std::shared_ptr<const kernels::CompiledRule> rule;
    /// For the even generations, and for the odd ones if they differ.
    std::vector<kernels::Automaton> automata;
};

}  // namespace life_hpc::detail
