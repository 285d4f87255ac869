// Steps cells in whichever way the rule was compiled for.
#pragma once

#include "kernels/vector/any_rule_circuit.hpp"
#include "kernels/vector/interpreter.hpp"
#include "kernels/vector/life_circuit.hpp"
#include "kernels/vector/step.hpp"

namespace life_hpc::kernels {

template <class Isa>
class RuleRunner {
    using V = Vec<Isa>;
    using Way = CompiledRule::Way;

public:
    explicit RuleRunner(const CompiledRule& rule) : rule_(rule), interpreter_(rule.script) {
        if (rule.way == Way::count) table_.set_rule(rule.masks);
    }

    /// The vectors that a column needs after its folds.
    int spare_folds() const { return built_in() ? 0 : 2; }

    /// Readies the two leftmost slots, before a generation's first step.
    template <class Column>
    LIFE_HPC_INLINE void begin_steps(const Column& layout, V* left) const {
        if (!built_in()) {
            add_outer_rows(layout, left);
            add_outer_rows(layout, left + layout.stride);
        } else if constexpr (keeps_differences<Isa>) {
            for (int fold = 0; fold < layout.folds; ++fold) left[fold] ^= left[layout.stride + fold];
        }
    }

    /// Fills so many slots from `left` on, each with the next generation of the slot to its right.
    LIFE_HPC_INLINE void step_columns(const Layout<Isa>& layout, V* left, std::int64_t columns,
                                      Ring<Isa> ring, Lookahead& ahead) {
        RunFunction* const run = layout.by_lane ? rule_.run_by_lane : rule_.run_across_lanes;
        if (run && layout.folds > 1)
            return run({left, columns, layout.folds, layout.stride * std::int64_t{sizeof(V)}, ring.begin,
                        ring.end, &ahead});
        step_columns_in(layout, left, columns, ring, ahead);
    }

    /// Likewise whatever lies beyond the columns' ends.
    template <class Column>
    LIFE_HPC_INLINE void step_columns_in(const Column& layout, V* left, std::int64_t columns, Ring<Isa> ring,
                                         Lookahead& ahead) {
        if (rule_.way == Way::life)
            return run_circuit_on_columns<Isa, LifeCircuit<Isa>>(layout, no_table_, left, columns, ring,
                                                                 ahead);
        if (rule_.way == Way::count)
            return run_circuit_on_columns<Isa, AnyRuleCircuit<Isa>>(layout, table_, left, columns, ring,
                                                                    ahead);
        call_on_columns(layout, left, columns, ring, ahead);
    }

    /// Steps rows that are not transposed, a multiple of four. Each lane goes on in the next. Both arrays
    /// need two vectors to spare, and may be the same.
    template <int most_folds>
    LIFE_HPC_INLINE void step_rows(V* from, V* to, std::ptrdiff_t folds, int generations) {
        if (rule_.way == Way::life)
            return run_circuit_on_rows<Isa, LifeCircuit<Isa>>(no_table_, from, to, folds, generations);
        if (rule_.way == Way::count)
            return run_circuit_on_rows<Isa, AnyRuleCircuit<Isa>>(table_, from, to, folds, generations);
        call_on_rows<most_folds>(from, to, folds, generations);
    }

    /// Takes RowCells from(fold) for the folds from -1 to `folds`, which is even, and calls to(fold, cells)
    /// with the next generation of those between.
    template <int folds, class From, class To>
    LIFE_HPC_INLINE void step_folds(const From& from, const To& to) {
        if (rule_.way == Way::life)
            return run_circuit_on_folds<Isa, LifeCircuit<Isa>, folds>(no_table_, from, to);
        if (rule_.way == Way::count)
            return run_circuit_on_folds<Isa, AnyRuleCircuit<Isa>, folds>(table_, from, to);
        V left[folds + 2], middle[folds + 2], right[folds + 2];
#pragma GCC unroll 10
        for (int i = 0; i < folds + 2; ++i) {
            const RowCells<Isa> cells = from(i <= folds ? i : -1);
            left[i] = cells.left, middle[i] = cells.own, right[i] = cells.right;
        }
        call(left, middle, right, left, folds);
#pragma GCC unroll 8
        for (int fold = 0; fold < folds; ++fold) to(fold, left[fold]);
    }

    /// The ColumnFunction of a rule that is not built in.
    LIFE_HPC_INLINE void call(const V* left, const V* middle, const V* right, V* out, std::int64_t rows,
                              const V* past = nullptr) {
        if (rule_.way == Way::script) return interpreter_.run(left, middle, right, out, rows);
        rule_.function(left, middle, right, out, rows, past);
    }

private:
    bool built_in() const { return rule_.way == Way::life || rule_.way == Way::count; }

    template <class Column>
    LIFE_HPC_INLINE static void add_outer_rows(const Column& layout, V* column) {
        column[layout.folds] = layout.from_below(column[0]);
        column[layout.folds + 1] = layout.from_above(column[layout.folds - 1]);
    }

    template <class Column>
    [[gnu::noinline]] void call_on_columns(const Column layout, V* left, std::int64_t columns,
                                           const Ring<Isa> ring, Lookahead& ahead) {
        for (V* middle = left + layout.stride; columns > 0; --columns) {
            V* const right = ring.after(middle, layout.stride);
            add_outer_rows(layout, right);
            ahead.fetch_half_tile();
            for (int i = 0; i < layout.folds; i += 4) ahead.fetch_line();
            call(left, middle, right, left, layout.folds);
            left = std::exchange(middle, right);
        }
    }

    template <int most_folds>
    [[gnu::noinline]] void call_on_rows(V* from, V* to, std::ptrdiff_t folds, int generations) {
        V left[most_folds + 2];
        V right[most_folds + 2];
        for (; generations > 0; --generations, from = to) {
            from[folds] = next_lanes<Isa>(from[0]);
            from[folds + 1] = previous_lanes<Isa>(from[folds - 1]);
#pragma GCC unroll 2
            for (std::ptrdiff_t i = 0; i < folds + 2; ++i) {
                left[i] = from[i] + from[i];
                right[i] = from[i] >> 1;
            }
            call(left, from, right, to, folds);
        }
    }

    typename AnyRuleCircuit<Isa>::Table table_;
    NoTable no_table_;
    const CompiledRule& rule_;
    Interpreter<Isa> interpreter_;
};

}  // namespace life_hpc::kernels
