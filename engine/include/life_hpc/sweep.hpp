// Ensembles, on all cores: a soup for every combination of some settings and a seed; or your own boards.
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

/// Life-like rules, as Rule::from_number() has them. By default all.
struct RuleNumbers {
    std::uint32_t first = 0;
    std::uint32_t last = Rule::life_like_count - 1;
};

struct LIFE_HPC_API Sweep {
    static constexpr std::uint64_t max_runs = 1'000'000'000'000'000;
    /// Of all but the seeds. The `rule_numbers` count only where there are sums.
    static constexpr std::uint64_t max_combinations = 1'000'000;
    static constexpr std::uint64_t max_samples = 10'000'000;  ///< over all of those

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

    std::optional<RuleNumbers> rule_numbers{};  ///< in place of the `rules`
    /// Parts of each run's Randomness, whose seed is its soup's. Those that are not empty get a column.
    std::vector<double> synchronies{};
    Chance chance{};
    std::vector<double> noises{};
    std::vector<std::string> columns{};  ///< of the rows' "activity" and "damage", those that are wanted

    /// Sets the rules from "all", "FIRST:LAST", or "@FILE" with a rule or a number on each line. Throws
    /// InputError.
    void choose_rules(std::string_view text);
    std::uint64_t rule_count() const;
    std::uint64_t seed_count() const;
    /// Throws InputError for an empty list, and past the limits.
    std::uint64_t runs() const;
    /// So many consecutive runs have one size and one rule.
    std::uint64_t runs_a_rule() const { return runs() / sizes.size() / rule_count(); }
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
    double synchrony = 1;
    double noise = 0;
    std::optional<std::uint64_t> activity{};  ///< the cells that differ from two generations before
    /// Those that differ from a twin's, whose middle cell was flipped at the start, under the same draws.
    std::optional<std::uint64_t> damage{};

    bool operator==(const SweepRow&) const = default;
};

/// Any may be empty.
struct SweepHooks {
    /// Gets the rows by size, then rule, density, synchrony, noise and seed: one call at a time, but on any
    /// thread.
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

/// All the runs that differ only in their seed.
struct Ensemble {
    Size size{};
    Rule rule{};
    double density = 0;
    std::uint64_t runs = 0;
    std::vector<MeanDensity> curve{};  ///< if the sweep has a `sampling`
    Census census{};                   ///< if it asks for one
    double synchrony = 1;
    double noise = 0;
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
struct LIFE_HPC_API Stack {
    std::span<std::uint8_t> cells{};
    Size size{};
    Boundary boundary = Boundary::torus;
    Rule rule{};
    Randomness randomness{};  ///< the first board's; each further one has the next seed
    /// If not 0, each board is the first of its frames: those of every so many generations, and of the last.
    std::uint64_t every = 0;
    std::uint64_t generation = 0;  ///< that the boards are at, which matters only to the draws
    /// If not empty, the boards are taken from here, one after another. It must not overlap the `cells`.
    std::span<const std::uint8_t> source{};

    std::uint64_t frames(std::uint64_t generations) const;
};

/// Fills a stack's cells with a soup, and with those of the following seeds. Zero threads means all. Throws
/// InputError or CancelledError.
LIFE_HPC_API void fill_with_soups(std::span<std::uint8_t> cells, Size size, const Soup& first,
                                  int threads = 0, const std::function<bool()>& cancelled = {});

/// Advances every board in place. `cancelled` is a SweepHooks', and `advanced` gets each further share of the
/// work that is done, likewise from many threads. Throws InputError before any change, ResourceError or
/// CancelledError.
LIFE_HPC_API void advance_stack(const Stack& stack, std::uint64_t generations, const Options& options = {},
                                const std::function<bool()>& cancelled = {},
                                const std::function<void(double share)>& advanced = {});

}  // namespace life_hpc
