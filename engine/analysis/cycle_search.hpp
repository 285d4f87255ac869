// Finds a run's first repeat exactly, without giving up long strides or sleeping tiles.
//
// The board's digest is noted at landmarks, `stride` generations apart. Now and then a probe steps a copy of
// the board through `stride` single generations and looks each digest up. If the run has already repeated
// itself, then one of those boards lies exactly one period after a landmark, or after the probe's start.
// Two boards, one period apart, are then replayed from before the cycle, and a bisection finds the first
// generation at which their cells are equal.
//
// Under synchrony a board that comes back need not go on as before. There the only repeat is a board that
// has frozen, which the algorithm notices itself.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "engine/backends/universe.hpp"

namespace life_hpc::detail {

/// Throws InputError if no board of the model can be known to be stable.
void check_can_settle(const Model& model);

class CycleSearch {
public:
    using FirstBoard = std::function<Board()>;
    /// Asked a few times a second. After a true the search returns soon, and can be called again later.
    using Cancelled = std::function<bool()>;

    /// Begins at the universe's generation. Memory is bounded: past `most_landmarks` the stride doubles.
    CycleSearch(Universe& universe, FirstBoard first_board, std::size_t most_landmarks = default_landmarks);
    /// Continues from state(), with a universe at the generation that it was taken at.
    CycleSearch(Universe& universe, FirstBoard first_board, const std::vector<std::uint64_t>& state);
    std::vector<std::uint64_t> state() const;

    /// Advances by at most `generations`. A repeat may be noticed late; the universe then goes back to it.
    void advance(std::uint64_t generations, SampleLog* log, const Cancelled& cancelled);
    /// Settles whether the run has repeated itself by now. False if it was cancelled first.
    bool conclude(const Cancelled& cancelled);

    const std::optional<Cycle>& cycle() const { return cycle_; }

private:
    static constexpr std::size_t default_landmarks = 1 << 18;
    struct Interrupted {};

    bool waits_for_freezing() const { return !universe_.setup().model.randomness.is_none(); }
    std::uint64_t generation_of(std::size_t landmark) const { return first_ + landmark * stride_; }
    bool note_landmark();
    void index_landmarks();
    bool probe_is_due();
    std::vector<std::uint64_t> probe(const Cancelled& cancelled);
    std::uint64_t last_known_outside(std::uint64_t period) const;
    bool locate(std::uint64_t period, const Cancelled& cancelled);
    Board board_at(std::uint64_t generation, const Cancelled& cancelled) const;
    Board advanced(Board board, std::uint64_t generations, const Cancelled& cancelled) const;

    Universe& universe_;
    FirstBoard first_board_;
    std::size_t most_landmarks_ = default_landmarks;
    std::uint64_t first_;
    std::uint64_t stride_;
    std::uint64_t last_miss_;  // the run had not repeated itself by this generation
    std::vector<std::uint64_t> digests_;
    std::unordered_multimap<std::uint64_t, std::size_t> landmarks_;  // by digest
    double work_at_last_probe_ = 0;
    double work_at_last_look_ = 0;  // at whether to probe
    std::optional<Board> anchor_;   // a recent board, which saves replaying the run from its start
    std::uint64_t anchor_generation_ = 0;
    std::optional<Cycle> cycle_;
};

}  // namespace life_hpc::detail
