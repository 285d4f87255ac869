// Takes a patch through a pass in sparse steps of 4 generations, computing only the active rows.
//
// The reasoning is the stepper's, on a smaller scale: a cell with nothing near it that differs from 4
// generations ago will be as it is after 4 more. The patch's surroundings are stepped along with it, as far
// as they can still matter, so that it needs nothing from other threads, and plans its own steps.
#pragma once

#include "engine/backends/tiles/plan/patch.hpp"
#include "engine/backends/tiles/sparse/patch_buffer.hpp"

namespace life_hpc::detail {

/// How many of a pass's steps must compute all life, since what is active or how many live is not known.
inline int steps_over_all_life(const PassContext& context) {
    if (context.depth % sparse_depth != 0) return context.depth < sparse_depth ? 1 : 2;
    return context.counts() || !context.activity_known ? 1 : 0;
}

class SparseStepper {
public:
    SparseStepper(const PassContext& context, TileReader& reader, TileWriter& writer, Findings& findings)
        : context_(context),
          reader_(reader),
          writer_(writer),
          findings_(findings),
          buffer_(context, reader) {}

    /// Advances the patch by at most deep_depth generations, and fills in the notes' next_active.
    void run(TileMap& map, const Patch& patch);

private:
    template <class MarkSector>
    void mark_surroundings(int reach, MarkSector&& mark_sector);
    void mark_life(int reach);
    void mark_active();

    /// For the look ahead, which takes a sparse step of its own.
    int extra_margin() const { return context_.looks_ahead() ? sparse_depth : 0; }
    void list_groups(int margin);
    /// `ahead` are the pass's generations after this sparse step; negative for the look ahead.
    void sparse_step(int generations, int ahead);
    void step_listed(int generations, int ahead);
    void note_activity(std::span<const kernels::GroupChange> changes);

    const PassContext& context_;
    TileReader& reader_;
    TileWriter& writer_;
    Findings& findings_;
    PatchBuffer buffer_;
    kernels::Scratch scratch_;

    // Of the present patch.
    TileMap* map_ = nullptr;
    const Patch* patch_ = nullptr;
    PatchBuffer::Bits marks_{};               // the row groups in whose words something is active
    PatchBuffer::Bits wanted_;                // those that can still matter
    kernels::SparseResult::Counts counts_{};  // in the last sparse step's generations

    // Of the present sparse step.
    std::vector<std::uint16_t> groups_;
    std::size_t group_count_ = 0;
    std::vector<kernels::GroupChange> changes_;
};

}  // namespace life_hpc::detail
