#include "kernels/gpu/program.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <stdexcept>

#include "kernels/compiler/synthesis.hpp"
#include "kernels/gpu/sources.hpp"

namespace life_hpc::kernels::gpu {
namespace {

/// The fewest gates that bench/life_circuit_search.cpp finds: two rows share those on their own sums.
RowCircuit life_circuit() {
    Circuit circuit(3);
    const auto gate = [&](unsigned table, Signal a, Signal b, Signal c) {
        return circuit.add({table, {c, b, a}});
    };
    constexpr unsigned parity = 0x96, majority = 0xe8;
    const Signal ones = gate(parity, Circuit::left, Circuit::middle, Circuit::right);
    const Signal twos = gate(majority, Circuit::left, Circuit::middle, Circuit::right);
    const Signal odd = gate(parity, ones.aged(2), ones.aged(1), ones);
    const int for_each_row = circuit.gates();
    const Signal a = gate(majority, ones.aged(1), twos.aged(1), twos);
    const Signal b = gate(0xd4, twos.aged(1), twos, a);
    const Signal c = gate(majority, ones.aged(1), ones, b);
    const auto finish = [&](int pair_age, Signal outer_twos) {
        const Signal carry = gate(majority, b.aged(pair_age), odd, c.aged(pair_age));
        const Signal three_or_four = gate(0x16, carry, outer_twos, a.aged(pair_age));
        return gate(0xe0, three_or_four, odd, Circuit::middle.aged(1)).node;
    };
    const std::array outputs{finish(0, twos.aged(2)), finish(1, twos)};
    return {circuit, outputs, for_each_row + (circuit.gates() - for_each_row) / 2.0};
}

std::string name_of(Signal signal) {
    const std::string name = signal.node < Circuit::inputs
                                 ? std::array{"left", "middle", "right"}[signal.node]
                                 : fmt::format("gate{}", signal.node);
    return signal.age == 0 ? name : fmt::format("{}_{}", name, signal.age);
}

/// Defines REMEMBERED and CIRCUIT. The device's compiler drops what a row of either parity does not need.
std::string macros_for(const RowCircuit& circuit) {
    const auto operand = [](Signal signal) { return (signal.age == 0 ? "" : "memory->") + name_of(signal); };
    std::string body;
    std::vector<int> oldest(circuit.gates.nodes());
    oldest[Circuit::middle.node] = 1;  // since a struct cannot be empty
    for (int node = Circuit::inputs; node < circuit.gates.nodes(); ++node) {
        const auto& [table, in, arity] = circuit.gates.gate(node);
        body += fmt::format(" uint {0}; GATE({0}, {1:#x}, {2}, {3}, {4}); \\\n", name_of({node}), table,
                            operand(in[0]), operand(in[1]), operand(in[2]));
        for (const Signal signal : in) oldest[signal.node] = std::max(oldest[signal.node], signal.age);
    }
    std::vector<std::string> remembered;
    for (int node = 0; node < circuit.gates.nodes(); ++node) {
        for (int age = oldest[node]; age > 0; --age) {
            remembered.push_back(name_of({node, age}));
            body += fmt::format(" {} = {}; \\\n", operand({node, age}), operand({node, age - 1}));
        }
    }
    return fmt::format("#define REMEMBERED {}\n#define CIRCUIT \\\n{} return parity == 0 ? {} : {}\n",
                       fmt::join(remembered, ", "), body, name_of({circuit.outputs[0]}),
                       name_of({circuit.outputs[1]}));
}

std::string source_of_spans(SpanForm form) {
    return fmt::format("#define WORDS {}\n#define MARGIN_BITS {}\n{}", form.words, form.margin_bits,
                       spans_source);
}

}  // namespace

RowCircuit RowCircuit::of(const RuleTable& rule) {
    RowCircuit circuit = life_circuit();
    if (rule.masks() != life_masks) {
        circuit.gates = find_circuit(rule, 3);
        circuit.outputs.fill(circuit.gates.nodes() - 1);
        circuit.gates_a_cell = circuit.gates.gates();
    }
    for (const int output : circuit.outputs) {
        if (circuit.gates.truths(std::array{Signal{output}}).front().bits != rule.bits)
            throw std::logic_error("the rule's circuit failed its check");
    }
    return circuit;
}

std::string source_of(SpanForm form) { return source_of_spans(form) + transfer_source; }

std::string source_of(const RowCircuit& circuit, const Pass& pass) {
    return fmt::format(
        "#define DEPTH {}\n#define MEASURES {}\n#define BINS {}\n#define HAS_WALLS {:d}\n#define HAS_LOP3 "
        "{:d}\n{}{}{}",
        pass.depth, pass.measures, bins, pass.has_walls, pass.has_lop3, macros_for(circuit),
        source_of_spans(pass.form), pass_source);
}

}  // namespace life_hpc::kernels::gpu
