#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "life_hpc/board.hpp"
#include "life_hpc/rule.hpp"

namespace life_hpc {

namespace detail {
class Stepper;
struct SimulationAccess;
}  // namespace detail

/// Choices that change the speed, never the result.
struct Options {
    int threads = 0;       ///< 0: as OMP_NUM_THREADS and the affinity mask allow
    std::string kernel{};  ///< one of available_kernels(); empty: the best
    bool tracking = true;  ///< let quiet regions sleep
};

/// Which generations to count the population in: `first`, and then `every` so many after it.
struct Sampling {
    std::uint64_t every = 1;
    /// Instead ten in each decade: 1, 2, 3, 4, 5, 6, 8, 10, 13, 16, ... after `first`.
    bool logarithmic = false;
    std::uint64_t first = 0;

    /// The first of them past `generation`, or UINT64_MAX.
    std::uint64_t next_after(std::uint64_t generation) const;
};

struct Sample {
    std::uint64_t generation = 0;
    std::uint64_t population = 0;

    bool operator==(const Sample&) const = default;
};

/// From generation `settled_at` on, and no earlier, the board repeats every `period` generations, and no
/// sooner.
struct Cycle {
    std::uint64_t settled_at = 0;
    std::uint64_t period = 0;

    bool operator==(const Cycle&) const = default;
};

/// The kernels that this processor can run, best first, "reference" last.
std::vector<std::string> available_kernels();

/// A board that advances under a rule. For one thread at a time; different simulations may run at once.
class Simulation {
public:
    /// Throws InputError for unusable options, and for a B0 rule on the open plane.
    explicit Simulation(Board board, const Rule& rule = {}, const Options& options = {},
                        std::uint64_t generation = 0);
    Simulation(Simulation&& other) noexcept;
    Simulation& operator=(Simulation&& other) noexcept;
    ~Simulation();

    /// Fastest in multiples of 120 generations: a count that is no multiple of 60 wakes the sleeping regions
    /// once. Throws ResourceError if the pattern outgrows the memory; the board is then lost.
    void advance(std::uint64_t generations);
    /// Advances likewise, and returns the samples that fall after the present generation.
    std::vector<Sample> advance_sampling(std::uint64_t generations, const Sampling& sampling = {});
    /// Advances to the first board that equals one since this call, or by `cap` generations if none does.
    std::optional<Cycle> advance_until_stable(std::uint64_t cap = UINT64_MAX);
    void set(std::int64_t x, std::int64_t y, bool alive = true);

    const Board& board() const;
    const Rule& rule() const;
    std::uint64_t generation() const;
    std::string kernel() const;
    int threads() const;
    /// The share of the board, 0 to 1, that was awake in the last step. A diagnostic: releases may differ in
    /// it.
    double awake_share() const;
    /// Whether a live cell has touched the edge of the open plane.
    bool reached_edge() const;

private:
    friend struct detail::SimulationAccess;
    std::unique_ptr<detail::Stepper> stepper_;
};

}  // namespace life_hpc
