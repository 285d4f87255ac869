// What the compiler makes of a rule, for one kernel to run.
#pragma once

#include <memory>
#include <vector>

#include "kernels/lookahead.hpp"
#include "kernels/rule_table.hpp"

namespace life_hpc::kernels {

/// What a kernel wants of the compiler.
enum class Circuits { none, interpreted, avx2, avx512 };

/// Gives the next generation of `middle`, a vector a row. After each column's rows comes the row below them,
/// and then the row above them. `out` may be one of the columns.
///
/// One with pasts gives no birth where a cell was alive so few generations before. It finds the earliest of
/// those in `out`, and any other in `past`.
using ColumnFunction = void(const void* left, const void* middle, const void* right, void* out,
                            std::int64_t rows, const void* past);
inline constexpr int most_pasts = 2;

/// The arguments of RuleRunner::step_columns, for machine code.
struct ColumnRun {
    void* left;
    std::int64_t columns;
    std::int64_t folds;  ///< at least 2
    std::int64_t stride_bytes;
    const void* ring_begin;
    const void* ring_end;
    Lookahead* ahead;
};
using RunFunction = void(const ColumnRun& run);

/// A circuit of two-input gates, each to be run over many rows at once. A slot holds a value for each of them
/// and for two rows before. Slots 0 to 2 are the three columns, and the last gate gives the next generation.
struct Script {
    struct Start {
        int slot = 0;
        int row = 0;
    };
    struct Line {
        unsigned table = 0;
        int extra_rows = 0;
        Start to, first, second;
    };
    std::vector<Line> gates;
    int slots = 0;
};

struct CompiledRule {
    enum class Way {
        table,         ///< the reference looks each cell up
        life,          ///< a circuit that is built in
        count,         ///< the built-in circuit for any Life-like rule, with `masks`
        machine_code,  ///< `function`
        script,
    };
    Way way;
    RuleTable table;
    RuleMasks masks{};
    ColumnFunction* function = nullptr;
    /// Life's circuit may have these too, for columns whose positions run across the lanes and by lane.
    RunFunction* run_across_lanes = nullptr;
    RunFunction* run_by_lane = nullptr;
    std::shared_ptr<void> memory{};  ///< of the functions
    Script script{};
};

}  // namespace life_hpc::kernels
