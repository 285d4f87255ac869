// Advances a finite board under a model with chance, in passes over windows of tiles.
//
// Nothing repeats here, so nothing is skipped but what cannot change: each pass computes only the tiles
// within its depth of one that was restless at the end of the last. Noise leaves every tile restless.
#pragma once

#include "engine/backends/algorithm.hpp"
#include "engine/backends/tiles/chance/windows.hpp"
#include "engine/backends/tiles/halo.hpp"
#include "engine/backends/tiles/workers.hpp"

namespace life_hpc::detail {

/// For tests.
struct WindowTactics {
    int most_side = 0;         ///< in tiles; 0 for what suits the caches
    bool all_threads = false;  ///< however little work each gets
};

class ChanceStepper final : public Algorithm {
public:
    ChanceStepper(TileMap& map, const Setup& setup, const kernels::Kernel& kernel,
                  const WindowTactics& tactics = {});

    void advance(std::uint64_t& generation, std::uint64_t goal, SampleLog* log) override;
    bool advance_until_frozen(std::uint64_t& generation, std::uint64_t goal, SampleLog* log) override;
    Totals totals() override { return measure(map_, workers_.threads()); }
    void read(const Rect& cells, std::span<std::uint8_t> into, CellPacking packing) override;
    void write(const Rect& cells, std::span<const std::uint8_t> from, CellPacking packing) override;
    void update_map() override {}  // it works on the tile map itself
    Status status() const override;
    Workload workload() const override;

private:
    void wake_all();
    void pass(std::uint64_t& generation, std::uint64_t goal, SampleLog* log, bool ends_when_frozen);
    int conclude(std::span<const WindowTask> tasks);
    void log_pass(SampleLog& log, std::uint64_t generation, int steps, bool logs_all,
                  std::span<const std::uint64_t> counts) const;
    void stay_frozen(std::uint64_t& generation, std::uint64_t goal, SampleLog* log);
    [[noreturn]] void give_up(std::uint64_t generation);

    TileMap& map_;
    std::optional<Halo> halo_;  // under MPI
    PassContext context_;
    Workers workers_;
    kernels::Coins coins_;
    bool fills_board_;  // cells can be born far from any life
    bool sleeps_;
    int most_side_;

    /// No cell can change that is not within one of these, or beside it. None until the first pass.
    std::optional<std::vector<Rect>> restless_;
    std::optional<std::uint64_t> population_;
    double awake_share_;
    bool is_frozen_ = false;  // in the last step, no cell of any band might have changed
    bool short_of_memory_ = false;
};

}  // namespace life_hpc::detail
