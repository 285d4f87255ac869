// A simulation with its files: all that one life-hpc command does, except print.
#pragma once

#include <iosfwd>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "life_hpc/simulation_io.hpp"

namespace life_hpc {

namespace detail {
struct JobState;
class Communicator;
}  // namespace detail

/// The fields mean what the command's options do.
struct LIFE_HPC_API JobPlan {
    Source source{};
    /// Counted from the run's start. If left out, a job that is neither `until_stable` nor `watched` stays
    /// where it starts or resumes.
    std::optional<std::uint64_t> generations{};
    bool until_stable = false;
    bool watched = false;  ///< the caller shows the run, and will cancel it
    Options options{};

    std::vector<std::string> outputs{};  ///< as save_simulation() takes them
    std::ostream* print = nullptr;       ///< gets the final board as print_rows() writes it
    std::ostream* rle = nullptr;         ///< and this, as print_rle() does
    View view{};

    std::optional<std::string> stats{};
    Sampling stats_every{};  ///< its `first` is always the run's first generation

    std::optional<std::string> animation{};
    std::optional<std::uint64_t> animate_every{};
    std::optional<double> fps{};  ///< of the animation, and for a caller that shows the run

    std::optional<std::string> checkpoint{};
    std::uint64_t checkpoint_every = 0;  ///< generations; 0 for never
    double checkpoint_seconds = 600;     ///< likewise
    EarlierWork earlier_work = EarlierWork::refuse;

    std::optional<std::string> frames{};
    std::optional<std::uint64_t> frames_every{};

    std::optional<std::string> census{};
    std::vector<std::string> stats_columns{};  ///< as Activity::column() takes them, or states_column

    /// The settings that a user has typed. One that can have no effect is refused, even at its default.
    std::vector<std::string> typed{};

    bool makes_pictures() const;
    /// All that it names. Throws InputError for settings that do not go together.
    std::vector<std::string> files() const;
};

/// The fields mean what a JobPlan's do.
struct Animation {
    /// If left out, it shows one period of what repeats, and the simulation stays where it is.
    std::optional<std::uint64_t> generations{};
    std::optional<std::uint64_t> every{};
    std::optional<double> fps{};
    View view{};
};

/// Advances the simulation, and saves that as a job's GIF, which ends up complete or untouched. `cancelled`
/// is asked between slices, as a run's is. Throws InputError, ResourceError or CancelledError.
LIFE_HPC_API void animate(const std::filesystem::path& path, Simulation& simulation,
                          const Animation& animation = {}, const std::function<bool()>& cancelled = {});

/// However often it is killed and resumed, a job ends with the board, statistics, frames and animation of an
/// unbroken one.
class LIFE_HPC_API Job {
public:
    /// Checks and locks the files, and starts or resumes the run. Throws InputError.
    /// `warn` is kept for the run. `ranks` is for life-hpc-mpi alone.
    explicit Job(const JobPlan& plan, const WarningHook& warn = {}, detail::Communicator* ranks = nullptr);
    Job(Job&& other) noexcept;
    Job& operator=(Job&& other) noexcept;
    ~Job();

    /// As Simulation::run(), and then saves the checkpoint, cancelled or not. The plan's `stats_every`
    /// replaces the hooks' sampling, and a checkpoint may lower their patience. A file that fails gets a
    /// warning, and finish() throws for it, unless the run cannot usefully go on.
    RunResult run(const RunHooks& hooks = {});
    /// For a `progress` hook: the checkpoint is saved as soon as there is something new to save.
    void request_checkpoint();
    /// Ends the job at the present generation: writes all its files that can be written, and unlocks them.
    /// Throws ResourceError for the others, or CancelledError, and may then be called again.
    void finish(const std::function<bool()>& cancelled = {});

    /// For a job without a checkpoint, in place of finish() or after either of those has thrown: ends it, and
    /// keeps what its unwritten files have so far under other names, which it returns.
    std::vector<std::filesystem::path> keep_partial(const std::function<bool()>& cancelled = {});

    const Simulation& simulation() const;
    RunGoal goal() const;
    /// Where the rows of `stats` collect until finish(); empty without it.
    std::filesystem::path partial_stats() const;

private:
    std::unique_ptr<detail::JobState> state_;
};

}  // namespace life_hpc
