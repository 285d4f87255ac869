// Advances a board in passes of several generations, computing only what can change.
//
// If nothing within k ranges of a cell differs from k generations ago, then k generations from now the cell
// will be as it is. So each pass notes where the board changed, and the next computes only the tiles within
// its reach of those places. That reasoning carries over to a depth that is a multiple of the last one. A
// pass of any other depth wakes every sector with life near it. Either way the board is whole after every
// pass.
#pragma once

#include <optional>
#include <vector>

#include "engine/backends/algorithm.hpp"
#include "engine/backends/tiles/halo.hpp"
#include "engine/backends/tiles/recurrence.hpp"
#include "engine/backends/tiles/single_stepper.hpp"
#include "engine/backends/tiles/workers.hpp"

namespace life_hpc::detail {

/// For tests and benchmarks.
struct Tactics {
    Preferences plan{};
    bool all_threads = false;    ///< however little work each gets, and however busy the cores are
    bool always_paired = false;  ///< single steps, however busy the board is
    ThreadGovernor::Rehearsal rehearsal{};
    std::function<void()> on_absent_flank{};
};

/// For tests: how a pass was done.
struct PassReport {
    int depth = 0;  ///< 0 before the first
    bool whole = false;
    bool paired = false;  ///< by a SingleStepper
    int strips = 0;
    int split_strips = 0;
    int sparse_patches = 0;
    int island_patches = 0;
    int rings = 0;
    int flanks = 0;  ///< that were taken
};

class TileStepper final : public Algorithm {
public:
    TileStepper(TileMap& map, const Setup& setup, const kernels::Kernel& kernel, const Tactics& tactics = {});

    void advance(std::uint64_t& generation, std::uint64_t goal, SampleLog* log) override;
    Totals totals() override { return paired_ ? paired_->totals() : measure(map_, workers_.threads()); }
    /// After the first call, passes keep the digest up to date, at a cost that follows the changes.
    std::uint64_t running_digest() override;
    void read(const Rect& cells, std::span<std::uint8_t> into, CellPacking packing) override;
    void write(const Rect& cells, std::span<const std::uint8_t> from, CellPacking packing) override;
    void update_map() override {}  // it works on the tile map itself
    Status status() const override;
    Workload workload() const override;

    const PassReport& last_pass() const { return last_; }

private:
    bool tracking() const { return context_.note_changes; }
    /// Whether the change map holds the last pass's changes, and the edits since.
    bool changes_known() const { return tracking() && last_.depth != 0 && !last_.paired; }
    /// Whether the generations after so many go by the same tables as those did.
    bool repeats_rule(int generations) const {
        return context_.compiled.automaton_from(generations) == context_.compiled.automaton_from(0);
    }

    void prepare();
    std::uint64_t skip(std::uint64_t generation, std::uint64_t goal, SampleLog* log) const;
    int next_depth(std::uint64_t generations);
    bool near_open_edge();

    bool step_paired(std::uint64_t generation, int depth, SampleLog* log);
    void pass(std::uint64_t generation, int depth, SampleLog* log);
    bool wake();
    void count(const Findings& findings);
    void conclude(const Findings& findings, std::uint64_t generation);
    void give_back_memory();
    bool runs_short();
    [[noreturn]] void give_up(std::uint64_t generation);

    TileMap& map_;
    std::optional<Halo> halo_;  // under MPI
    PassContext context_;
    Workers workers_;
    ChangeMap change_map_;
    Plan plan_;
    SectorCounts sector_counts_;
    Recurrence recurrence_;
    std::uint64_t digest_ = 0;  // while the context notes it
    bool reached_edge_;

    // Of the last pass.
    PassReport last_;
    double awake_share_;
    bool asleep_ = false;  // it changed nothing, in any band
    bool short_of_memory_ = false;
    std::vector<std::uint64_t> counts_;  // if it counted

    std::optional<SingleStepper> paired_;
    bool always_paired_;
    bool goes_deepest_;     // as all ranks agree
    int single_steps_ = 0;  // in a row, by passes
    int single_steps_before_pairing_ = tuning::single_steps_before_pairing;
};

}  // namespace life_hpc::detail
