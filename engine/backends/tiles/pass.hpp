#pragma once

#include <vector>

#include "engine/backends/compiled_model.hpp"
#include "engine/backends/tiles/dense/blocking.hpp"
#include "engine/backends/tiles/plan/change_map.hpp"
#include "engine/backends/tiles/sector_counts.hpp"
#include "engine/board/tile_reader.hpp"
#include "life_hpc/rule.hpp"

namespace life_hpc::detail {

/// The generations in a pass, which divide deep_depth. A longer range takes fewer, for no wider margins.
inline int usual_depth_of(const Model& model) {
    if (!model.has_symmetry_of_edges()) return 1;
    for (const int depth : tuning::depths_in_range) {
        if (depth * model.rule.range() <= tile_side) return depth;
    }
    return model.rule.range() <= tile_side ? 2 : 1;
}

/// What the workers of a pass have in common.
struct PassContext {
    PassContext(const Model& model, const kernels::Kernel& stepping_kernel)
        : kernel(stepping_kernel),
          blocking(kernel, model.rule),
          rule(model.rule_from(0)),
          compiled(model, kernel),
          usual_depth(usual_depth_of(model)) {}

    const kernels::Kernel& kernel;
    Blocking blocking;
    Rule rule;  ///< for the cells as they are held
    CompiledModel compiled;
    int usual_depth;
    Ghosts ghosts{};
    int depth_when_busy = deeper_depth;

    const kernels::Automaton* automaton = nullptr;  ///< from this pass's first generation on
    int depth = 0;
    bool note_changes = false;        ///< and let quiet regions sleep
    ChangeMap* change_map = nullptr;  ///< with note_changes
    bool note_digest = false;
    int measures = 0;             ///< to count in each generation: none, one or all
    bool activity_known = false;  ///< from the change map

    bool counts() const { return measures > 0; }
    bool looks_ahead() const { return measures > 1; }
    int computed_generations() const { return generations_counted(depth, measures); }
    /// How far a cell can matter.
    int reach() const { return computed_generations() * rule.range(); }
    /// How far a strip reads to either side.
    int strip_margin() const { return kernels::StripTask::margin_for(reach(), automaton != nullptr); }
    /// Sparse steps, whole boards and paired steps all take one table.
    bool has_only_strips() const { return !compiled.automata.empty(); }
    bool can_be_sparse() const { return depth <= deep_depth && !has_only_strips(); }
};

/// What a worker, or all of them, have seen in a pass.
struct Findings {
    std::vector<SectorChange> changes;  ///< together they hold every cell that differs from before the pass
    std::uint64_t signature = 0;        ///< a quick hash of the changes, whatever their order
    std::uint64_t digest_change = 0;
    double cells = 0;  ///< computed; of a patch, in its last sparse step
    int strips = 0;
    int split_strips = 0;
    int flanks = 0;
    int sparse_patches = 0;
    int island_patches = 0;
    /// In a pass that counts: each generation's measures in the strips, and in each sparse sector.
    std::vector<std::uint64_t> strip_counts;
    std::vector<std::pair<SectorKey, SectorCounts::Counts>> sector_counts;

    void clear(const PassContext& context) {
        changes.clear();
        sector_counts.clear();
        cells = 0;
        signature = digest_change = strips = split_strips = flanks = sparse_patches = island_patches = 0;
        strip_counts.assign(context.computed_generations() * context.measures, 0);
    }

    void add(const Findings& other) {
        changes.insert(changes.end(), other.changes.begin(), other.changes.end());
        signature += other.signature;
        digest_change += other.digest_change;
        cells += other.cells;
        strips += other.strips;
        split_strips += other.split_strips;
        flanks += other.flanks;
        sparse_patches += other.sparse_patches;
        island_patches += other.island_patches;
        for (std::size_t i = 0; i < strip_counts.size(); ++i) strip_counts[i] += other.strip_counts[i];
        sector_counts.insert(sector_counts.end(), other.sector_counts.begin(), other.sector_counts.end());
    }
};

}  // namespace life_hpc::detail
