// Advances a board in passes of several generations, computing only what can change.
//
// If nothing within k cells of a cell differs from k generations ago, then k generations from now the cell
// will be as it is. So each pass notes where the board changed, and the next computes only the tiles within
// its depth of those places. That reasoning carries over to a depth that is a multiple of the last one. A
// pass of any other depth wakes every tile with life near it. Either way the board is whole after every pass.
#pragma once

#include <optional>
#include <vector>

#include "engine/algorithms/algorithm.hpp"
#include "engine/algorithms/tiles/crew.hpp"
#include "engine/algorithms/tiles/halo.hpp"
#include "engine/algorithms/tiles/zone.hpp"

namespace life_hpc::detail {

/// Throws InputError for a name that this processor has no kernel for. An empty name means the best.
const kernels::Kernel& find_kernel(std::string_view name);

/// Advances small boards of one size on the calling thread, stacked in the kernel's strips. One such board
/// alone would leave most of each vector empty. Nothing sleeps, and no board may be open.
void advance_together(std::span<Board> boards, const Rule& rule, const kernels::Kernel& kernel,
                      std::uint64_t generations);

/// For tests, whose boards are too small to bring every way of stepping about.
struct Tactics {
    std::optional<bool> whole{};  ///< wherever that is possible
    bool deepest = false;
    bool all_threads = false;  ///< however little work each gets, and however busy the cores are
};

/// For tests: how a pass was done.
struct PassReport {
    int depth = 0;
    bool whole = false;
    bool by_tile = false;
    int strips = 0;
    int threads = 0;  ///< that computed a strip
};

class TileStepper final : public Algorithm {
public:
    TileStepper(Grid& grid, const Setup& setup, const kernels::Kernel& kernel, const Tactics& tactics = {});

    void advance(std::uint64_t& generation, std::uint64_t goal, SampleLog* log) override;
    Totals totals() override { return measure(grid_, crew_.threads()); }
    /// After the first call, passes keep the digest up to date, at a cost that follows the changes.
    std::uint64_t running_digest() override;
    void read(const Rect& cells, std::span<std::uint8_t> into, CellPacking packing) override;
    void write(const Rect& cells, std::span<const std::uint8_t> from, CellPacking packing) override;
    void update_grid() override {}  // it works on the grid itself
    Status status() const override;
    Workload workload() const override;

    PassReport last_pass() const;

private:
    struct LastPass {
        int depth = 0;      // 0 before the first
        Findings findings;  // with the edits since among its changes
        double awake_share = 1;
        bool asleep = false;  // it changed nothing, in any band
    };

    bool tracking() const { return context_.note_changes; }
    void prepare(bool counting);
    std::uint64_t sleep_through(std::uint64_t generation, std::uint64_t goal, SampleLog* log) const;
    int next_depth(std::uint64_t generations);
    bool near_open_edge();
    void pass(std::uint64_t generation, int depth, SampleLog* log);
    std::vector<Rect> places_that_can_change() const;
    double compute(Zone& zone, int depth, bool by_tile);
    void drop_empty_sectors();
    void judge_activity(double awake, bool counting);

    Grid& grid_;
    PassContext context_;
    Crew crew_;
    std::optional<Halo> halo_;  // in a team
    std::vector<Zone> zones_;   // first the rows that need no ghosts
    DepthPolicy policy_;
    Tactics tactics_;
    LastPass last_;
    Tally tally_;
    std::uint64_t digest_ = 0;  // while the context notes it
    bool reached_edge_;
};

}  // namespace life_hpc::detail
