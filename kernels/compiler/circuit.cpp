#include "kernels/compiler/circuit.hpp"

#include <algorithm>

namespace life_hpc::kernels {

Signal Circuit::add(const Gate& gate) {
    gates_.push_back(gate);
    if (gate.arity == 0) gates_.back().arity = arity_;
    return {nodes() - 1};
}

Circuit Circuit::finished(Signal output, bool inverted) const {
    const auto every_state = [](const Gate& gate) { return (1U << (1 << gate.arity)) - 1; };
    struct Copy {
        int node;
        bool inverted;
    };
    std::vector<std::optional<Copy>> copies(nodes());
    for (int node = 0; node < inputs; ++node) copies[node] = {node, false};
    Circuit result(arity_);
    // Depth first, so that few values wait for their use.
    const auto copy = [&](const auto& self, int node) -> Copy {
        if (copies[node]) return *copies[node];
        Gate fresh = gate(node);
        for (int i = 0; i < fresh.arity; ++i) {
            const Copy operand = self(self, fresh.operands[i].node);
            fresh.operands[i].node = operand.node;
            if (operand.inverted) fresh.table = with_input_inverted(fresh.table, i);
        }
        const bool invert = (fresh.table & 1) != 0;
        fresh.table = (invert ? ~fresh.table : fresh.table) & every_state(fresh);
        return *(copies[node] = {result.add(fresh).node, invert});
    };
    const Copy last = copy(copy, output.node);
    if (last.node < inputs || output.age != 0) {
        const Signal passed{last.node, output.age};
        result.add({1U << ((1 << arity_) - 1), {passed, passed, passed}});
    }
    if (last.inverted != inverted) result.gates_.back().table ^= every_state(result.gates_.back());
    return result;
}

std::vector<int> Circuit::leads() const {
    std::vector<int> leads(nodes());
    for (int node = nodes() - 1; node >= inputs; --node) {
        for (const Signal operand : operands(node))
            leads[operand.node] = std::max(leads[operand.node], leads[node] + operand.age);
    }
    return leads;
}

std::vector<CellTruth> Circuit::truths(std::span<const Signal> signals) const {
    std::vector<std::array<std::optional<CellTruth>, oldest + 1>> known(nodes());
    const auto truth = [&](const auto& self, Signal signal) -> const CellTruth& {
        std::optional<CellTruth>& value = known[signal.node].at(signal.age);
        if (value) return *value;
        if (signal.node < inputs) {
            const unsigned cell = 4U >> signal.node << 3 * signal.age;
            return *(value = {RuleTable::of([cell](unsigned cells) { return cells & cell; }).bits});
        }
        std::array<const CellTruth*, 3> in{};
        const int arity = gate(signal.node).arity;
        for (int i = 0; i < arity; ++i) in[i] = &self(self, operands(signal.node)[i].aged(signal.age));
        const unsigned table = gate(signal.node).table;
        return *(value = arity == 2 ? output_of<2>(table, in.data()) : output_of<3>(table, in.data()));
    };
    std::vector<CellTruth> result;
    for (const Signal signal : signals) result.push_back(truth(truth, signal));
    return result;
}

RuleTable Circuit::rule() const { return {truths(std::array{Signal{nodes() - 1}}).front().bits}; }

}  // namespace life_hpc::kernels
