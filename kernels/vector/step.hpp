// The innermost loops of the built-in circuits: one generation of one column.
//
// A circuit moves down the column by pairs of rows, whose neighbourhoods have two row sums in common:
//
//     above     the circuit starts with the sums of `above` and `upper`
//     upper     upper(lower's sum, upper's cell) gives this row's next state
//     lower     lower(below's sum, lower's cell) gives this row's
//     below     after which `lower` and `below` are the next pair's `above` and `upper`
#pragma once

#include "kernels/vector/layout.hpp"

namespace life_hpc::kernels {

/// Steps the folds at 0 and 1. `cell` comes as the first one's, and leaves as the next pair's.
template <class Isa, class Circuit>
LIFE_HPC_INLINE void step_pair(Circuit& circuit, Vec<Isa>& cell, Vec<Isa>* left, Vec<Isa>* middle,
                               const Vec<Isa>* right) {
    const Vec<Isa> lower_cell = middle[1];
    left[0] = circuit.upper(sum_row<Isa>(left[1], middle[1], right[1]), cell);
    cell = middle[2];
    left[1] = circuit.lower(sum_row<Isa>(left[2], middle[2], right[2]), lower_cell);
}

/// Writes the next generation of `middle` over `left`. A Column is a Layout, or says as much of its ends.
template <class Isa, class Circuit, class Column>
LIFE_HPC_INLINE void step_column(const Column& layout, typename Circuit::Table& table, Vec<Isa>* left,
                                 Vec<Isa>* middle, const Vec<Isa>* right, Lookahead& ahead) {
    using V = Vec<Isa>;
    const std::ptrdiff_t last = layout.folds - 1;
    const V last_cell = middle[last];
    V cell = middle[0];
    const RowSum<Isa> end = sum_row<Isa>(left[last], middle[last], right[last]);
    const RowSum<Isa> start = last == 0 ? end : sum_row<Isa>(left[0], middle[0], right[0]);
    Circuit circuit(table, {layout.from_above(end.ones), layout.from_above(end.other)}, start);
    const RowSum<Isa> beyond{layout.from_below(start.ones), layout.from_below(start.other)};

    std::ptrdiff_t i = 0;
    // Instructions that overwrite an operand take two pairs to bring each value back to its register.
    for (; i + 4 < last; i += 4) {
        ahead.fetch_line();
        step_pair<Isa>(circuit, cell, left + i, middle + i, right + i);
        step_pair<Isa>(circuit, cell, left + i + 2, middle + i + 2, right + i + 2);
    }
    for (; i + 2 < last; i += 2) step_pair<Isa>(circuit, cell, left + i, middle + i, right + i);
    if (i + 1 == last) {
        left[i] = circuit.upper(end, cell);
        left[last] = circuit.lower(beyond, last_cell);
        return;
    }
    if (i < last) {
        const V lower_cell = middle[i + 1];
        left[i] = circuit.upper(sum_row<Isa>(left[i + 1], middle[i + 1], right[i + 1]), cell);
        left[i + 1] = circuit.lower(end, lower_cell);
    }
    left[last] = circuit.upper(beyond, last_cell);
}

/// Where a run of slots ends, and where it goes on.
template <class Isa>
struct Ring {
    Vec<Isa>* begin = nullptr;
    const Vec<Isa>* end = nullptr;

    LIFE_HPC_INLINE Vec<Isa>* after(Vec<Isa>* slot, int stride) const {
        return slot + stride == end ? begin : slot + stride;
    }
};

/// RuleRunner::step_columns, for a built-in circuit.
template <class Isa, class Circuit, class Column>
[[gnu::noinline]] LIFE_HPC_INNER_LOOP void run_circuit_on_columns(const Column layout,
                                                                  typename Circuit::Table& table,
                                                                  Vec<Isa>* left, std::int64_t columns,
                                                                  const Ring<Isa> ring,
                                                                  Lookahead& lookahead) {
    Lookahead ahead = lookahead;
    for (Vec<Isa>* middle = left + layout.stride; columns > 0; --columns) {
        Vec<Isa>* const right = ring.after(middle, layout.stride);
        ahead.fetch_half_tile();
        step_column<Isa, Circuit>(layout, table, left, middle, right, ahead);
        left = middle;
        middle = right;
    }
    lookahead = ahead;
}

/// Some cells, and their neighbours on either side.
template <class Isa>
struct RowCells {
    Vec<Isa> left, own, right;

    LIFE_HPC_INLINE Sum<Isa> sum() const { return add<Isa>(left, own, right); }
    LIFE_HPC_INLINE RowSum<Isa> row_sum() const {
        Vec<Isa> cell = own;
        return sum_row<Isa>(keeps_differences<Isa> ? left ^ own : left, cell, right);
    }
};

/// RuleRunner::step_folds, for a built-in circuit.
template <class Isa, class Circuit, int folds, class From, class To>
LIFE_HPC_INLINE void run_circuit_on_folds(typename Circuit::Table& table, const From from, const To to) {
    RowCells<Isa> upper = from(0);
    Circuit circuit(table, from(-1).row_sum(), upper.row_sum());
#pragma GCC unroll 4
    for (int fold = 0; fold < folds; fold += 2) {
        const RowCells<Isa> lower = from(fold + 1);
        to(fold, circuit.upper(lower.row_sum(), upper.own));
        upper = from(fold + 2);
        to(fold + 1, circuit.lower(upper.row_sum(), lower.own));
    }
}

template <class Isa, int by, int... lane>
LIFE_HPC_INLINE Vec<Isa> rotated(Vec<Isa> v, std::integer_sequence<int, lane...> /*lanes*/) {
    return __builtin_shufflevector(v, v, (lane + by) % lanes<Isa>...);
}

/// In each lane, what the next one holds.
template <class Isa>
LIFE_HPC_INLINE Vec<Isa> next_lanes(Vec<Isa> v) {
    return rotated<Isa, 1>(v, std::make_integer_sequence<int, lanes<Isa>>());
}

template <class Isa>
LIFE_HPC_INLINE Vec<Isa> previous_lanes(Vec<Isa> v) {
    return rotated<Isa, lanes<Isa> - 1>(v, std::make_integer_sequence<int, lanes<Isa>>());
}

/// Of rows that are not transposed.
template <class Isa>
LIFE_HPC_INLINE RowSum<Isa> sum_shifted(Vec<Isa> cells) {
    const Vec<Isa> right = cells >> 1;
    const Vec<Isa> left = keeps_differences<Isa> ? cells ^ right : cells;
    return sum_row<Isa>(left + left, cells, right);
}

/// RuleRunner::step_rows, for a built-in circuit.
template <class Isa, class Circuit>
[[gnu::noinline]] LIFE_HPC_INNER_LOOP void run_circuit_on_rows(typename Circuit::Table& table, Vec<Isa>* from,
                                                               Vec<Isa>* to, std::ptrdiff_t folds,
                                                               int generations) {
    for (; generations > 0; --generations, from = to) {
        Vec<Isa> cell = from[0];
        from[folds] = next_lanes<Isa>(cell);
        Circuit circuit(table, sum_shifted<Isa>(previous_lanes<Isa>(from[folds - 1])),
                        sum_shifted<Isa>(cell));
        for (std::ptrdiff_t group = 0; group < folds; group += group_rows) {
#pragma GCC unroll 2
            for (std::ptrdiff_t i = group; i < group + group_rows; i += 2) {
                const Vec<Isa> lower_cell = from[i + 1];
                to[i] = circuit.upper(sum_shifted<Isa>(lower_cell), cell);
                cell = from[i + 2];
                to[i + 1] = circuit.lower(sum_shifted<Isa>(cell), lower_cell);
            }
        }
    }
}

}  // namespace life_hpc::kernels
