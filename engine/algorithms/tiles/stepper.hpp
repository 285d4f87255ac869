// Advances a board in passes of several generations, computing only what can change.
//
// If nothing within k cells of a cell differs from k generations ago, then k generations from now the cell
// will be as it is. So each pass notes where the board changed, and the next computes only the tiles within
// its depth of those places. That reasoning carries over to a depth that is a multiple of the last one. A
// pass of any other depth wakes every tile with life near it. Either way the board is whole after every pass.
#pragma once

#include <optional>
#include <vector>

#include "engine/algorithms/tiles/partners.hpp"
#include "engine/algorithms/tiles/thread_governor.hpp"
#include "engine/algorithms/tiles/worker.hpp"
#include "engine/algorithms/tiles/zone.hpp"
#include "life_hpc/simulation.hpp"

namespace life_hpc::detail {

/// Throws InputError for a name that this processor has no kernel for. An empty name means the best.
const kernels::Kernel& find_kernel(std::string_view name);

/// Throws InputError if the rule cannot run on a board with this boundary.
void check_rule(const Rule& rule, Boundary boundary);

struct SampleLog {
    Sampling sampling;
    std::vector<Sample> samples{};
};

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

class Stepper {
public:
    Stepper(Board board, const Rule& rule, const kernels::Kernel& kernel, const Options& options,
            std::uint64_t generation);

    Stepper(const Stepper&) = delete;
    Stepper& operator=(const Stepper&) = delete;

    /// A stepper with the same rule and options for another board.
    Stepper twin(Board board) const;
    /// Continues with another board of the same size, and returns the present one.
    Board replace_board(Board board, std::uint64_t generation);

    /// From now on steps only this process's rows. Populations and the digest are then those rows' too.
    void share_with(Partners& partners);

    void advance(std::uint64_t generations, SampleLog* log = nullptr);
    void set(std::int64_t x, std::int64_t y, bool alive);
    /// After the first call, passes keep the digest up to date, at a cost that follows the changes.
    std::uint64_t digest();

    const Board& board() const;
    const Rule& rule() const { return context_.rule; }
    std::uint64_t generation() const { return generation_; }
    const kernels::Kernel& kernel() const { return context_.kernel; }
    int threads() const { return threads_; }
    ThreadGovernor& governor() { return governor_; }
    void insist_on(const Tactics& tactics) {
        tactics_ = tactics;
        if (tactics.all_threads) governor_.insist();
    }
    PassReport last_pass() const;
    bool tracking() const { return context_.note_changes; }
    std::uint64_t awake_tiles() const;
    /// The cells that each thread has to compute if none sleeps.
    std::uint64_t cells_a_thread() const {
        return grid_of(board_).tile_count() * tile_side * tile_side / threads_;
    }
    /// What share of the whole board so many tiles are.
    double share_of(std::uint64_t tiles) const;
    bool reached_edge() const { return reached_edge_; }
    void set_reached_edge() { reached_edge_ = true; }
    /// The cost of all passes so far, in the units of cost_of().
    double work() const { return work_; }

private:
    Grid& grid() { return grid_of(board_); }
    int next_depth(std::uint64_t generations);
    std::uint64_t sleep_through(std::uint64_t generations, SampleLog* log);
    void pass(int depth, SampleLog* log);
    std::vector<Rect> places_that_can_change();
    void wake_around(std::span<const Rect> places, int depth);
    void compute(Zone& zone, int depth, bool by_tile);
    void finish_pass(int depth, bool by_tile, SampleLog* log);
    void drop_empty_sectors();
    bool near_open_edge();

    Board board_;
    PassContext context_;
    int threads_;
    ThreadGovernor governor_;
    std::uint64_t generation_;
    Partners* partners_ = nullptr;
    std::vector<Zone> zones_;  // first the rows that need no ghosts
    std::vector<Worker> workers_;
    std::vector<WakeMap> wake_maps_{1};
    DepthPolicy policy_;
    Tactics tactics_;

    int last_depth_ = 0;         // 0 before the first pass
    std::vector<Rect> changes_;  // since last_depth_ generations ago
    bool asleep_ = false;        // the last pass changed nothing, here or at any partner
    std::optional<std::uint64_t> digest_;
    TileCounts tile_counts_;
    std::optional<std::array<std::uint64_t, shallow_depth>> phase_totals_;  // while tile_counts_ is current
    double work_ = 0;
    bool reached_edge_ = false;
    bool broken_ = false;
};

struct SimulationAccess {
    static Stepper& stepper(Simulation& simulation) { return *simulation.stepper_; }
};
inline Stepper& stepper_of(Simulation& simulation) { return SimulationAccess::stepper(simulation); }

}  // namespace life_hpc::detail
