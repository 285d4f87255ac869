// Gosper's HashLife: what becomes of the middle of each square, worked out once and remembered in its node.
//
// Waiting for the memory is most of the time, so each level works on a batch of nodes, whose look-ups
// overlap.
//
// The recursion keeps its squares in `batches_`, and can be broken off between any two: to look up from a
// long step, or to collect garbage, which renumbers every square. Begun again, it finds its way back through
// known futures.
#pragma once

#include <span>

#include "engine/backends/compiled_model.hpp"
#include "engine/board/quadtree.hpp"

namespace life_hpc::detail {

class Futures {
public:
    /// The tree and the model must outlive this. `memory` is in bytes.
    Futures(Quadtree& tree, const kernels::Kernel& kernel, const CompiledModel& model, std::uint64_t memory)
        : tree_(tree), squares_(*tree.squares), kernel_(kernel), model_(model), memory_(memory) {}

    /// Advances the tree by 2^power generations, or leaves it as it was and returns false if the clock passes
    /// the deadline first. Throws OutOfMemoryError, or InputError if the plane is too small.
    /// A strobing rule can take only single steps from an odd generation.
    bool advance(int power, std::uint64_t generation, double deadline);
    /// Collects garbage if the memory is used up. Throws OutOfMemoryError if that frees too little.
    void make_room();
    /// Frees all but the tree.
    void forget();

    /// The futures that were worked out, and not looked up.
    std::uint64_t computed() const { return computed_; }
    std::uint64_t collections() const { return collections_; }

private:
    struct Interruption {};
    static constexpr std::size_t batch_nodes = 32;
    struct Batch {
        std::size_t size = 0;
        std::array<Square, batch_nodes> nodes{};
        /// Each node's nine overlapping parts: all their corners, and then the five between those.
        std::array<Square, 9 * batch_nodes> parts{};
        /// Each one's four squares that are made of those parts' futures.
        std::array<Square, 4 * batch_nodes> groups{};
    };

    void set_step(int power, const kernels::Automaton* automaton);
    /// Whether a node of this level goes fewer generations than it could.
    bool is_held_back(int level) const { return level - 2 > power_; }
    Square future_of(Square node, int level) const {
        return squares_.nodes[node].futures[is_held_back(level)] - 1;
    }
    void learn(std::span<const Square> nodes, int level);
    void compute(Batch& batch, int level);
    void compute_from_parts(Batch& batch, int level, Square* futures);
    void add_all(std::span<const Quarters> keys, Square* nodes);
    Square step_leaves(const Quarters& leaves, int generations);
    Square step_stacks(const Quarters& stacks, int generations);
    bool has_room() const;

    Quadtree& tree_;
    Squares& squares_;
    const kernels::Kernel& kernel_;
    const CompiledModel& model_;
    std::uint64_t memory_;

    int power_ = 0;
    const kernels::Automaton* automaton_ = nullptr;
    /// The nodes that hold a second future, which is for those two.
    std::vector<Square> held_back_;
    std::vector<Batch> batches_;  // for each level
    std::array<Quarters, 5 * batch_nodes> keys_;
    double deadline_ = 0;
    std::uint64_t computed_ = 0;
    std::uint64_t next_look_ = 0;
    std::uint64_t collections_ = 0;
    int tight_collections_ = 0;  // in a row
};

}  // namespace life_hpc::detail
