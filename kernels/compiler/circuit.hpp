// A rule as gates that move down three columns of cells, a row at a time.
//
// A gate may use what another gave one or two rows ago. That is how neighbours share their sums: a row is
// added up once, and serves three cells. The last gate gives the next state of the middle cell of one row
// ago.
#pragma once

#include <span>
#include <vector>

#include "kernels/compiler/truth.hpp"

namespace life_hpc::kernels {

/// A function of the nine cells.
using CellTruth = Truth<RuleTable::neighbourhoods / 64>;

struct Signal {
    int node = 0;
    int age = 0;  ///< in rows

    Signal aged(int rows) const { return {node, age + rows}; }
};

struct Gate {
    unsigned table = 0;  ///< operand i is bit i of a bit's number
    std::array<Signal, 3> operands{};
    int arity = 0;  ///< by default its circuit's
};

/// How three cells are added. Of three gates only one has three inputs, which suits Zen 5: it runs
/// four gates a cycle, but stalls to store a vector unless enough of them leave their third input unread.
enum class Adder { two_gates, three_gates };

/// Its nodes are the present row's three cells, and then the gates, each after its operands.
class Circuit {
public:
    static constexpr Signal left{0}, middle{1}, right{2};
    static constexpr int inputs = 3;
    static constexpr int oldest = 2;

    /// Its gates have up to so many operands, 2 or 3.
    explicit Circuit(int arity) : arity_(arity) {}

    int arity() const { return arity_; }
    int nodes() const { return inputs + gates(); }
    int gates() const { return static_cast<int>(gates_.size()); }
    const Gate& gate(int node) const { return gates_[node - inputs]; }
    std::span<const Signal> operands(int node) const {
        return std::span(gate(node).operands).first(gate(node).arity);
    }

    Signal add(const Gate& gate);

    /// Only the gates that the output needs, with the output last. Each of the others gives 0 if all its
    /// operands are 0, so that one of AND, OR, XOR and AND NOT does for two operands.
    Circuit finished(Signal output, bool inverted) const;

    /// For each node, how many rows before an output's own it is first needed.
    std::vector<int> leads() const;
    /// A signal's value in each neighbourhood.
    std::vector<CellTruth> truths(std::span<const Signal> signals) const;
    RuleTable rule() const;

private:
    int arity_;
    std::vector<Gate> gates_;
};

}  // namespace life_hpc::kernels
