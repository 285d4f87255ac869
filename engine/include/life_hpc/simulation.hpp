#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "life_hpc/board.hpp"
#include "life_hpc/patterns.hpp"
#include "life_hpc/randomness.hpp"
#include "life_hpc/rule.hpp"
#include "life_hpc/stepping.hpp"

namespace life_hpc {

namespace detail {
class RunState;
struct SimulationAccess;
}  // namespace detail

class Simulation;

/// Where a run is to end.
struct RunGoal {
    std::uint64_t generation = UINT64_MAX;  ///< not a count, so a resumed run takes the same goal
    /// Or earlier, at the first board that equals one since the search began. Under synchrony it must have
    /// frozen, and any other randomness is refused.
    bool until_stable = false;
};

/// How a program follows a run, which goes in slices of about a tenth of a second. Any hook may be empty.
/// They are called on the calling thread, and may read or save the simulation: changing it throws InputError.
/// One that throws leaves a whole board.
struct RunHooks {
    /// Before each slice.
    std::function<void(const Simulation&)> progress{};
    /// After `progress`, and often while a repeat is being confirmed. True ends the run.
    std::function<bool()> cancelled{};
    /// Given the present generation, a later one at which the next slice must end, if it gets that far.
    std::function<std::uint64_t(std::uint64_t)> next_stop{};
    /// Gets each slice's samples. A repeat is noticed late, so some may lie beyond the end of the run.
    std::function<void(std::span<const Sample>)> samples{};
    Sampling sampling{};
    /// Huge boards are fastest in long slices. Beyond this many seconds, speed gives way to prompt hooks.
    double patience = 10;
    /// As `samples`, with more counts. They take tiles, and about twice the time.
    std::function<void(std::span<const Activity>)> activity{};
};

struct RunResult {
    bool cancelled = false;
    std::optional<Cycle> cycle{};  ///< if the run ended at a repeat
    double seconds = 0;            ///< spent stepping and searching, without the hooks between slices
};

/// The coordinate that a mirror reverses: x swaps left and right.
enum class Flip { none, x, y };

/// A board that advances under a rule. For one thread at a time; different simulations may run at once.
class LIFE_HPC_API Simulation {
public:
    /// Throws InputError for unusable options, and for a B0 rule or randomness on the open plane.
    explicit Simulation(Board board, const Rule& rule = {}, const Options& options = {},
                        std::uint64_t generation = 0, const Randomness& randomness = {});
    Simulation(Simulation&& other) noexcept;
    Simulation& operator=(Simulation&& other) noexcept;
    ~Simulation();

    /// The same run, which goes on by itself. Throws InputError if it would not fit in memory.
    Simulation copy() const;

    /// Fastest in multiples of 120 generations: a count that is no multiple of 60 wakes the sleeping regions
    /// once. Rows of single steps let blinkers sleep too, if there is memory for a second copy of the board.
    /// Throws ResourceError if the pattern outgrows the memory; the board is then lost.
    void advance(std::uint64_t generations);
    /// Advances likewise, and returns the samples that fall after the present generation.
    std::vector<Sample> advance_sampling(std::uint64_t generations, const Sampling& sampling = {});
    /// Advances towards the goal; another call goes on from where this one ended. So does the search for a
    /// repeat, unless the board was edited or advanced without it. A repeat is noticed late, and the
    /// simulation then goes back to it. Throws as advance() does, and InputError for a goal in the past.
    RunResult run(const RunGoal& goal, const RunHooks& hooks = {});

    /// As on a Board. An edit that outgrows the memory loses the board, as advance() does.
    void set(std::int64_t x, std::int64_t y, bool alive = true);
    void write_cells(const Rect& cells, std::span<const std::uint8_t> from,
                     CellPacking packing = CellPacking::bytes);
    void read_cells(const Rect& cells, std::span<std::uint8_t> into,
                    CellPacking packing = CellPacking::bytes) const;
    /// A byte for each point, as those have it. The last of two writes to a cell counts, and a point that is
    /// off the board throws InputError before any change.
    void read_points(std::span<const Point> points, std::span<std::uint8_t> into) const;
    void write_points(std::span<const Point> points, std::span<const std::uint8_t> from);
    /// Adds the live cells of `other`, which may be this one, in their states. They are flipped, and then
    /// rotated clockwise by 0, 90, 180 or 270 degrees. The top left of their box goes `at`. Throws InputError
    /// before any change, as for a cell off the board or a state that the rule lacks.
    void place(const Simulation& other, Point at = {}, int rotate = 0, Flip flip = Flip::none);
    std::uint64_t population() const;
    std::uint64_t digest() const;
    /// Under HashLife those two can throw TooLargeError. This is in decimal digits, however many.
    std::string exact_population() const;
    /// False if the board has too many tiles to list.
    bool has_digest() const;

    /// Of the present generation. It has the counts that runs with an `activity` hook have led up to.
    Activity activity() const;

    /// The reference shows the present generation for as long as the simulation lives.
    const Board& board() const;
    const Rule& rule() const;
    const Randomness& randomness() const;
    /// Those of the pattern that it began with.
    const Notes& notes() const;
    std::uint64_t generation() const;
    std::string kernel() const;
    /// Those that have run: "tiles", "hashlife", "tiles+hashlife" or "gpu".
    std::string algorithm() const;
    /// The OpenCL device's name, or else empty.
    std::string device() const;
    int threads() const;
    /// The most that have stepped at once. Like awake_share(), a diagnostic.
    int threads_used() const;
    /// The share of the board, 0 to 1, that was awake in the last step. A diagnostic: releases may differ in
    /// it.
    double awake_share() const;
    /// Whether a live cell has touched the edge of the tiles' open plane, while they had the board.
    bool reached_edge() const;
    /// Whether the board holds the dead cells, as an endless one does while B0 keeps its background alive.
    bool is_inverted() const;

private:
    friend struct detail::SimulationAccess;
    explicit Simulation(std::unique_ptr<detail::RunState> state);

    std::unique_ptr<detail::RunState> state_;
};

}  // namespace life_hpc
