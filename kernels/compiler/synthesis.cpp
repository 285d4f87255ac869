#include "kernels/compiler/synthesis.hpp"

#include <map>

#include "kernels/compiler/bases.hpp"
#include "kernels/compiler/decomposition.hpp"
#include "kernels/compiler/rewiring.hpp"

namespace life_hpc::kernels {
namespace {

/// In steps times operands, to which a walk's time is proportional. A clock would make circuits differ from
/// run to run.
struct Effort {
    int each_start, best_start;
};
constexpr Effort effort_on_counts{6000, 15'000};
constexpr Effort effort_on_cells{15'000, 240'000};

/// The rule as a function of some signals, in each state that they can be in.
template <int words>
struct Problem {
    std::vector<Truth<words>> values;
    Truth<words> function;
};

/// Nothing, if the signals do not tell the next state or have too many states.
template <int words>
std::optional<Problem<words>> pose(const RuleTable& rule, const Circuit& circuit,
                                   const std::vector<Signal>& basis) {
    const std::vector<CellTruth> truths = circuit.truths(basis);
    std::map<Word, bool> next_states;
    for (unsigned cells = 0; cells < RuleTable::neighbourhoods; ++cells) {
        Word state = 0;
        for (std::size_t i = 0; i < basis.size(); ++i) state |= Word{truths[i].at(cells)} << i;
        if (next_states.try_emplace(state, rule[cells]).first->second != rule[cells]) return std::nullopt;
    }
    if (next_states.size() > Truth<words>::states) return std::nullopt;
    Problem<words> problem{std::vector<Truth<words>>(basis.size()), {}};
    auto next = next_states.begin();
    for (int bit = 0; bit < Truth<words>::states; ++bit) {
        for (std::size_t i = 0; i < basis.size(); ++i)
            problem.values[i].set(bit, (next->first >> i & 1) != 0);
        problem.function.set(bit, next->second);
        if (++next == next_states.end()) next = next_states.begin();
    }
    return problem;
}

template <int arity, int words>
Circuit join(Circuit circuit, std::vector<Signal> signals, const Network<arity, words>& network) {
    for (int node = network.basis_size; node < network.size(); ++node) {
        Gate gate{network.nodes[node].table};
        for (int i = 0; i < arity; ++i) gate.operands[i] = signals[network.nodes[node].operands[i]];
        signals.push_back(circuit.add(gate));
    }
    return circuit.finished(signals[network.outputs.front().signal], network.outputs.front().inverted);
}

/// Walks a short way from each start, and then on from the best.
template <int arity, int words>
std::optional<Circuit> search(const RuleTable& rule, const Circuit& sums, const std::vector<Basis>& bases,
                              Effort effort) {
    struct Best {
        Circuit circuit;
        std::vector<Signal> basis;
        Network<arity, words> network;
    };
    std::optional<Best> best;
    const auto walk = [&](const std::vector<Signal>& basis, const Network<arity, words>& start, int work) {
        const auto network = Rewiring(start, work).walk(work / (arity * start.size()));
        const Circuit circuit = join(sums, basis, network);
        if (!best || circuit.gates() < best->circuit.gates()) best = Best{circuit, basis, network};
    };
    for (const Basis& basis : bases) {
        const auto problem = pose<words>(rule, sums, basis.signals);
        if (!problem) continue;
        Network<arity, words> network(problem->values);
        Decomposition(network, basis.most_telling_first).add_output(problem->function);
        walk(basis.signals, network, effort.each_start);
    }
    if (!best) return std::nullopt;
    walk(best->basis, best->network, effort.best_start);
    return best->circuit;
}

template <int arity>
Circuit find_circuit(const RuleTable& rule, Adder adder) {
    const Bases bases = make_bases(arity, adder);
    const CellTruth function{rule.bits};
    if (!function.any() || !(~function).any()) {
        Circuit circuit(arity);
        return circuit.finished(circuit.add({0, {Circuit::middle, Circuit::middle, Circuit::middle}}),
                                rule[0]);
    }
    if (const auto circuit = search<arity, 1>(rule, bases.circuit, bases.counts, effort_on_counts))
        return *circuit;
    return search<arity, 8>(rule, bases.circuit, bases.cells, effort_on_cells).value();
}

}  // namespace

Circuit find_circuit(const RuleTable& rule, int arity, Adder adder) {
    return arity == 2 ? find_circuit<2>(rule, adder) : find_circuit<3>(rule, adder);
}

}  // namespace life_hpc::kernels
