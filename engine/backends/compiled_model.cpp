#include "engine/backends/compiled_model.hpp"

#include "engine/model/rule_text.hpp"

namespace life_hpc::detail {

CompiledModel::CompiledModel(const Model& model, const kernels::Kernel& kernel)
    : rule(kernels::compile({(model.has_one_table() ? model.rule_from(0) : Rule()).table()}, kernel)) {
    const int states = model.rule.states();
    if (model.rule.range() > 1) {
        automata.push_back({.states = states, .range_rule = RuleAccess::range(model.rule)->rule});
    } else if (!model.has_one_table()) {
        automata.push_back(kernels::compile_automaton(
            {{{model.rule_from(0).table()}, {model.rule_from(1).table()}}}, states, kernel));
    }
    if (model.strobes()) automata.push_back(automata[0].shifted());
}

}  // namespace life_hpc::detail
