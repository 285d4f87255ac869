// How many boards of one size are divided among the threads. Small boards go together, middling ones have a
// thread each, and large ones take turns on all threads.
#pragma once

#include "engine/backends/side_by_side.hpp"
#include "engine/backends/table.hpp"
#include "life_hpc/simulation.hpp"

namespace life_hpc::detail {

/// Whether boards of this model can share strips, or the bits of a vector.
inline bool can_go_together(const Model& model) {
    return model.randomness.is_none() && !model.topology.endless() && model.has_one_table() &&
           model.has_symmetry_of_edges();
}

struct BatchWork {
    Setup setup;  ///< of the first board, with all the threads
    Size size;    ///< of a board, or of its soup on the open plane
    RunGoal goal;
    std::uint64_t boards = 1;
    std::uint64_t boards_a_rule = boards;  ///< that follow each other
    bool all_life_like = false;
    bool goes_alone = false;  ///< the model of some board cannot go together
    int copies = 2;           ///< of each board, at the most
};

struct Division {
    explicit Division(const BatchWork& work);

    Setup setup;      ///< of each board, but for its rule and randomness
    int at_once = 1;  ///< batches
    std::uint64_t batch_length = 1;
    std::uint64_t head_start = 0;  ///< the generations that a batch's boards go together
    bool side_by_side = false;     ///< in those; else the back end has its own way
    bool mixes_rules = false;      ///< in a batch
    const Backend* backend;
};

/// Gets how many more generations all boards have done. False ends the work.
using Progress = std::function<bool(std::uint64_t generations)>;

/// Calls advance(generations) in steps of a moment, for so many cells. False if it was ended.
bool in_moments(std::uint64_t generations, double cells, const std::function<void(std::uint64_t)>& advance,
                const Progress& progress);

/// A batch's boards, within its head start.
class Together {
public:
    /// With a rule for each board, unless the division mixes none. All must outlive it.
    Together(const Division& division, std::span<Board> boards, std::span<const Rule> rules);

    /// False if it was ended, and the boards are then of no use.
    bool advance(std::uint64_t generations, const Progress& progress);

private:
    const Division& division_;
    std::span<Board> boards_;
    const Rule& rule_;
    const kernels::Kernel& kernel_;
    std::optional<SideBySide> bits_;
};

}  // namespace life_hpc::detail
