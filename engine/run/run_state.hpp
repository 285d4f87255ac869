#pragma once

#include "engine/analysis/cycle_search.hpp"
#include "engine/backends/table.hpp"
#include "engine/io/checkpoint/file.hpp"
#include "life_hpc/simulation_io.hpp"

namespace life_hpc::detail {

/// The names of a checkpoint's arrays. A job adds those of its outputs.
inline constexpr auto search_array = "until_stable";
inline constexpr auto goal_array = "goal";
inline constexpr auto edge_array = "reached_edge";
inline constexpr auto recent_array = "recent_turnover";
inline constexpr auto notes_array = "notes";

/// Throws InputError.
Notes notes_in(const NamedArrays& arrays);

/// What stands behind a Simulation: all that a checkpoint holds of it.
///
/// The origin always leads to the present board, and a search always starts at the origin, so that it can
/// replay the run. An edit, or a search that starts later, therefore begins a new run.
class RunState {
public:
    /// At the first generation of `start`.
    RunState(Board board, const Origin& start, const Setup& setup, AlgorithmMaker make = make_algorithm);
    /// With the checkpoint's board, and as much as is left in its `arrays`.
    RunState(Board board, const CheckpointReader& checkpoint, const NamedArrays& arrays,
             const Options& options);
    RunState(const RunState& other);

    /// For whoever would change it. Throws InputError from inside a run's hook.
    RunState& idle();
    /// Without the search, which cannot go on afterwards.
    void advance(std::uint64_t generations, SampleLog* log);
    void advance_slice(std::uint64_t suggested, std::uint64_t most, SampleLog* log);
    /// Advances by the whole cycles before `goal` and the next sample, if the board is known to repeat. They
    /// cost nothing, however much longer than a slice they are. Returns whether there were any.
    bool skip_cycles(std::uint64_t goal, const SampleLog* log);
    void begin_new_run();
    /// Unless there is one already.
    void begin_search();
    void end_search();
    /// `arrays` are the caller's own. Without a goal among them, the run counts as finished.
    void save(const std::filesystem::path& path, NamedArrays arrays = {}) const;

    /// Throws InputError unless the back end can count births, deaths and activity.
    void check_counts_turnover() const;
    int threads() const { return universe.setup().options.threads; }
    /// Simulation::activity(), but with no population.
    Activity recent_counts() const;
    std::optional<Cycle> cycle() const { return search ? search->cycle() : std::nullopt; }

    Universe universe;
    Origin origin;
    Notes notes;
    std::optional<CycleSearch> search;
    bool running = false;

private:
    bool keeps_first_board() const { return !origin.soup && universe.setup().model.randomness.is_none(); }
    Board replay_first_board() const;

    std::optional<Board> first_board_;  // during a search that may replay the run, unless that is a soup
};

struct SimulationAccess {
    static Simulation wrap(std::unique_ptr<RunState> state) { return Simulation(std::move(state)); }
    static RunState& state(const Simulation& simulation) { return *simulation.state_; }
};
template <class... Arguments>
Simulation make_simulation(Arguments&&... arguments) {
    return SimulationAccess::wrap(std::make_unique<RunState>(std::forward<Arguments>(arguments)...));
}
/// save_simulation(), for a caller that holds any lock. Only a picture heeds the view.
void write_board(const std::string& path, const Simulation& simulation, const View& view);
inline const RunState& state_of(const Simulation& simulation) { return SimulationAccess::state(simulation); }

}  // namespace life_hpc::detail
