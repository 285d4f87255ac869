// Ensembles, on all cores: a soup for every combination of size, rule, density and seed; or your own boards.
#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "life_hpc/census.hpp"
#include "life_hpc/simulation_io.hpp"

namespace life_hpc {

struct SeedRange {
    std::uint64_t first = 1;
    std::uint64_t count = 1;
    std::uint64_t step = 1;
};

struct LIFE_HPC_API Sweep {
    static constexpr std::uint64_t max_runs = 1'000'000'000'000'000;
    static constexpr std::uint64_t max_combinations = 1'000'000;  ///< of size, rule and density
    static constexpr std::uint64_t max_samples = 10'000'000;      ///< over all of those

    std::vector<Size> sizes{};
    std::vector<Rule> rules{Rule()};
    std::vector<double> densities{Soup().density};
    std::vector<SeedRange> seeds{SeedRange()};
    Boundary boundary = Boundary::torus;
    std::optional<std::uint64_t> generations{};  ///< default: 0, or no cap if `until_stable`
    bool until_stable = false;
    Options options{};
    std::optional<Sampling> sampling{};  ///< for the rows' `populations`; not with `until_stable`
    bool census = false;                 ///< for the rows' `census`

    /// Throws InputError for an empty list, and past the limits.
    std::uint64_t runs() const;
};

/// One run, and its final board.
struct SweepRow {
    Size size{};
    Rule rule{};
    Soup soup{};
    std::uint64_t generation = 0;
    std::uint64_t population = 0;
    std::uint64_t digest = 0;
    std::optional<Cycle> cycle{};
    std::vector<std::uint64_t> populations{};  ///< in generation 0, the sampled ones and the last
    Census census{};

    bool operator==(const SweepRow&) const = default;
};

/// Any may be empty.
struct SweepHooks {
    /// Gets the rows by size, then rule, density and seed: one call at a time, but on any thread.
    std::function<void(std::span<const SweepRow>)> rows{};
    /// Called from many threads at once. True ends the sweep.
    std::function<bool()> cancelled{};
    /// Before those, gets the rows that write_sweep() keeps from an earlier process.
    std::function<void(std::span<const SweepRow>)> kept_rows{};
};

/// Does the runs from number `first` on, and returns the number of the first that was not done: runs(),
/// unless it was cancelled. Throws InputError before any run, or ResourceError.
LIFE_HPC_API std::uint64_t run_sweep(const Sweep& sweep, const SweepHooks& hooks, std::uint64_t first = 0);

/// Runs a sweep into a CSV file, whose rows so far outlive a kill. Throws likewise, or CancelledError.
LIFE_HPC_API void write_sweep(const std::filesystem::path& path, const Sweep& sweep,
                              EarlierWork earlier_work = EarlierWork::refuse, const SweepHooks& hooks = {});

struct MeanDensity {
    std::uint64_t generation = 0;
    double mean = 0;
    double standard_error = 0;  ///< NaN for a single run
};

/// All the runs of one size, rule and density.
struct Ensemble {
    Size size{};
    Rule rule{};
    double density = 0;
    std::uint64_t runs = 0;
    std::vector<MeanDensity> curve{};  ///< if the sweep has a `sampling`
    Census census{};                   ///< if it asks for one
};

/// Runs a sweep, and adds it up over the seeds. Throws as write_sweep() does.
LIFE_HPC_API std::vector<Ensemble> sum_sweep(const Sweep& sweep, const SweepHooks& hooks = {});

/// A row for each run, the mean densities, and the objects.
struct SweepFiles {
    std::optional<std::filesystem::path> runs{};
    std::optional<std::filesystem::path> stats{};  ///< by the sweep's `sampling`, or of every generation
    std::optional<std::filesystem::path> census{};
};

/// write_sweep(), into one or more of these.
LIFE_HPC_API void write_sweep_files(const SweepFiles& files, const Sweep& sweep,
                                    EarlierWork earlier_work = EarlierWork::refuse,
                                    const SweepHooks& hooks = {});

/// Boards of one size, one after another, each in CellPacking::bytes.
struct Stack {
    std::span<std::uint8_t> cells{};
    Size size{};
    Boundary boundary = Boundary::torus;
    Rule rule{};
};

/// Advances every board in place. `cancelled` is a SweepHooks', and `advanced` gets each further share of the
/// work that is done, likewise from many threads. Throws InputError before any change, ResourceError or
/// CancelledError.
LIFE_HPC_API void advance_stack(const Stack& stack, std::uint64_t generations, const Options& options = {},
                                const std::function<bool()>& cancelled = {},
                                const std::function<void(double share)>& advanced = {});

}  // namespace life_hpc
