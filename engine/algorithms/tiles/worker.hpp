#pragma once

#include <memory>
#include <vector>

#include "engine/algorithms/tiles/schedule.hpp"
#include "engine/algorithms/tiles/tally.hpp"
#include "engine/algorithms/tiles/tile_reader.hpp"
#include "life_hpc/rule.hpp"

namespace life_hpc::detail {

/// What the workers of a pass have in common.
struct PassContext {
    const kernels::Kernel& kernel;
    Blocking blocking;
    Rule rule;
    Ghosts ghosts{};
    bool note_changes = false;
    bool note_digest = false;
    bool count = false;
    Tally* tally = nullptr;  ///< for schedules by tile
};

/// What a worker, or all of them, have seen in a pass.
struct Findings {
    std::vector<Rect> changes;          ///< together they hold every cell that differs from before the pass
    std::uint64_t clustered_tiles = 0;  ///< changed, among mostly changed neighbours
    std::uint64_t scattered_tiles = 0;  ///< changed, elsewhere
    std::uint64_t digest_change = 0;
    int strips = 0;
    /// For each generation, the population computed; in a schedule by tile, less what those tiles had before.
    std::array<std::uint64_t, deepest_depth> populations{};

    void clear();
    void add(const Findings& other, int counted_generations);
};

/// One thread's part in a pass: it feeds strips to the kernel and puts the results on the board.
///
/// A pass updates the board in place. A tile that other pieces read as their margin is held back until
/// commit(), which must wait until every worker has run all its strips.
class alignas(64) Worker {
public:
    /// The sectors of all pieces must exist.
    void run(const PassContext& context, const Schedule& schedule, const Strip& strip);
    void commit(const PassContext& context);

    Findings findings;

private:
    class Transfer;

    struct HeldTiles {
        static constexpr std::size_t capacity = 32;
        std::array<Tile, capacity> tiles;
        std::array<std::pair<Grid*, Tile**>, capacity> places;
    };

    Tile& hold(Grid& grid, Tile*& slot);
    void note_counts(const PassContext& context, const Schedule& schedule, const Strip& strip);

    kernels::Scratch scratch_;
    std::vector<std::uint64_t> counts_;
    std::vector<std::unique_ptr<HeldTiles>> held_;
    std::size_t held_count_ = 0;
};

}  // namespace life_hpc::detail
