#pragma once

#include <cstdint>
#include <memory>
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

/// The kernels that this processor can run, best first, "reference" last.
std::vector<std::string> available_kernels();

/// A board that advances under a rule.
class Simulation {
public:
    /// Throws InputError for unusable options, and for a B0 rule on the open plane.
    explicit Simulation(Board board, const Rule& rule = {}, const Options& options = {},
                        std::uint64_t generation = 0);
    Simulation(Simulation&& other) noexcept;
    Simulation& operator=(Simulation&& other) noexcept;
    ~Simulation();

    /// Fastest in multiples of 60 generations, since any other count wakes the sleeping regions once.
    /// Throws ResourceError if the pattern outgrows the memory; the board is then lost.
    void advance(std::uint64_t generations);
    /// Advances likewise, and returns the population after each generation.
    std::vector<std::uint64_t> advance_counting(std::uint64_t generations);
    void set(std::int64_t x, std::int64_t y, bool alive = true);

    const Board& board() const;
    const Rule& rule() const;
    std::uint64_t generation() const;
    std::string kernel() const;
    int threads() const;
    /// The share of the board, 0 to 1, that was changing or next to a change at the last step.
    double awake_share() const;
    /// Whether a live cell has touched the edge of the open plane.
    bool reached_edge() const;

private:
    friend struct detail::SimulationAccess;
    std::unique_ptr<detail::Stepper> stepper_;
};

}  // namespace life_hpc
