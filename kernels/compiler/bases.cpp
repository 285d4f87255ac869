#include "kernels/compiler/bases.hpp"

#include "kernels/gates.hpp"

namespace life_hpc::kernels {
namespace {

constexpr unsigned xor_table = 0x6, or_table = 0xe, parity_table = 0x96, mixed_table = 0x7e,
                   majority_table = 0xe8;

/// The count of three signals. `ones` and either of the others tell it.
struct Count {
    Signal ones, twos;
    Signal mixed;  ///< whether it is 1 or 2
};

/// Of two-input gates, from the differences of one signal from the others, and one of those others.
Count count_from_differences(Circuit& circuit, Signal a_b, Signal b_c, Signal c) {
    const Signal ones = circuit.add({xor_table, {a_b, c}});
    const Signal mixed = circuit.add({or_table, {a_b, b_c}});
    return {ones, circuit.add({xor_table, {ones, mixed}}), mixed};
}

Count count(Circuit& circuit, Signal a, Signal b, Signal c) {
    if (circuit.arity() == 3) {
        return {circuit.add({parity_table, {a, b, c}}), circuit.add({majority_table, {a, b, c}}),
                circuit.add({mixed_table, {a, b, c}})};
    }
    const Signal a_b = circuit.add({xor_table, {a, b}});
    return count_from_differences(circuit, a_b, circuit.add({xor_table, {b, c}}), c);
}

/// With one three-input gate, from the difference of the first two signals.
Count count_in_three_gates(Circuit& circuit, Signal a_b, Signal b, Signal c) {
    return {circuit.add({xor_table, {a_b, c}, 2}), circuit.add({gates::select, {b, c, a_b}}), {}};
}

/// Of the three cells, without `mixed`.
Count count_row(Circuit& circuit, Adder adder) {
    constexpr Signal left = Circuit::left, middle = Circuit::middle, right = Circuit::right;
    if (circuit.arity() == 2 || adder == Adder::two_gates) return count(circuit, left, middle, right);
    return count_in_three_gates(circuit, circuit.add({xor_table, {right, middle}, 2}), middle, left);
}

/// Of a signal in three rows. One difference then serves twice.
Count count_down(Circuit& circuit, Signal signal, Adder adder) {
    if (circuit.arity() == 3 && adder == Adder::two_gates)
        return count(circuit, signal, signal.aged(1), signal.aged(2));
    const Signal difference = circuit.add({xor_table, {signal, signal.aged(1)}, 2});
    if (circuit.arity() == 3) {
        Count sum = count_in_three_gates(circuit, difference.aged(1), signal.aged(1), signal);
        sum.mixed = circuit.add({or_table, {difference.aged(1), difference}, 2});
        return sum;
    }
    return count_from_differences(circuit, difference.aged(1), difference, signal);
}

}  // namespace

Bases make_bases(int arity, Adder adder) {
    constexpr Signal left = Circuit::left, middle = Circuit::middle, right = Circuit::right;
    const Signal cell = middle.aged(1);
    Circuit circuit(arity);
    const Count row = count_row(circuit, adder);
    const Count low = count_down(circuit, row.ones, adder);
    const Count high =
        count_down(circuit, row.twos, Adder::two_gates);  // more gates would now cost more than they save
    // The hexagonal neighbours, which leave out north-east and south-west.
    const Count north_west = count(circuit, left.aged(2), middle.aged(2), left.aged(1));
    const Count south_east = count(circuit, right.aged(1), right, middle);

    std::vector<Signal> cells;
    for (const Signal input : {left, middle, right}) {
        for (int age = 0; age <= Circuit::oldest; ++age) cells.push_back(input.aged(age));
    }
    std::vector<Signal> with_counts{cell, low.ones, low.twos, high.ones, high.twos};
    with_counts.insert(with_counts.end(), cells.begin(), cells.end());
    std::vector<Basis> counts;
    for (const std::vector<Signal>& signals :
         {std::vector{cell, low.ones, low.mixed, high.ones, high.mixed},
          {cell, low.ones, low.twos, high.ones, high.mixed},
          {cell, low.ones, low.twos, high.ones, high.twos},
          {cell, north_west.ones, north_west.mixed, south_east.ones, south_east.mixed},
          {cell, north_west.ones, north_west.twos, south_east.ones, south_east.twos}})
        counts.insert(counts.end(), {{signals, true}, {signals, false}});
    return {circuit, counts, {{cells, false}, {with_counts, true}}};
}

}  // namespace life_hpc::kernels
