#include "engine/run/outputs.hpp"

#include <set>

#include "engine/base/format.hpp"
#include "engine/io/files/atomic_file.hpp"
#include "engine/io/patterns/writer.hpp"
#include "engine/io/pictures/encoding.hpp"
#include "engine/run/run_state.hpp"

namespace life_hpc {
namespace detail {
namespace {

namespace fs = std::filesystem;

enum class Output { checkpoint, picture, pattern };

Output kind_of(const std::string& path) {
    if (has_extension(path, ".h5")) return Output::checkpoint;
    if (has_extension(path, ".png")) return Output::picture;
    if (pattern_file_kind(path) != PatternFile::none) return Output::pattern;
    refuse("cannot write {}: its name must end in .rle, .rle.gz, .cells, .png or .h5", path);
}

bool is_cells(const std::string& path) { return pattern_file_kind(path) == PatternFile::cells; }

void write_output(const std::string& path, const Simulation& simulation, const View& view,
                  const std::function<bool()>& cancelled) {
    const RunState& state = state_of(simulation);
    switch (kind_of(path)) {
        case Output::checkpoint:
            return state.save(path);
        case Output::picture:
            return write_png(path, simulation.board(), view, state.threads(), state.team());
        case Output::pattern:
            return write_pattern(path, simulation.board(), simulation.rule(), simulation.generation(),
                                 state.team(), cancelled);
    }
}

void check_output_paths(const JobPlan& plan) {
    std::set<fs::path> named;
    const auto note = [&](const std::string& path) {
        std::error_code ignored;
        if (!named.insert(fs::weakly_canonical(fs::absolute(path, ignored), ignored)).second &&
            !fs::is_other(path, ignored))
            refuse("{} is named for two outputs", path);
    };
    for (const std::string& path : plan.outputs) {
        kind_of(path) == Output::checkpoint ? check_checkpoint_writable(path) : check_writable(path);
        note(path);
    }
    if (plan.animation && !has_extension(*plan.animation, ".gif"))
        refuse("cannot write {}: an animation's name must end in .gif", *plan.animation);
    for (const auto& path : {plan.animation, plan.stats, plan.checkpoint}) {
        if (!path) continue;
        check_writable(*path);
        note(*path);
    }
    const auto spare_input = [&](std::string_view option, const std::string& path) {
        if (std::error_code ignored; plan.source.input && fs::equivalent(path, *plan.source.input, ignored))
            refuse("{} would overwrite the INPUT, {}", option, path);
    };
    if (plan.stats) spare_input("--stats", *plan.stats);
    if (plan.checkpoint && !is_checkpoint(*plan.checkpoint)) spare_input("--checkpoint", *plan.checkpoint);
}

}  // namespace

std::list<CheckpointLock> claim_outputs(const JobPlan& plan, const WarningHook& warn) {
    check_output_paths(plan);
    std::list<CheckpointLock> locks;
    for (const std::string& path : plan.outputs) {
        if (kind_of(path) == Output::checkpoint) locks.emplace_back(path);
    }
    if (plan.checkpoint && !locks.emplace_back(*plan.checkpoint).enforced())
        warn("this file system has no locks, so a second run on the same checkpoint would go unnoticed");
    if (plan.checkpoint && plan.earlier_work == EarlierWork::refuse && fs::exists(*plan.checkpoint))
        refuse("{} exists: add --resume to continue its run, or --overwrite to start afresh",
               *plan.checkpoint);
    return locks;
}

void check_outputs_suit(const JobPlan& plan, const Board& board) {
    if (plan.print || std::any_of(plan.outputs.begin(), plan.outputs.end(), is_cells)) {
        const Rect known_area = topology_of(board).shown({});
        require_printable(known_area.width, known_area.height);
    }
    frame_picture(board, {}, plan.view);
}

void write_outputs(const JobPlan& plan, const Simulation& simulation,
                   const std::function<bool()>& cancelled) {
    // Rows come last: an open board may have outgrown them, which must not cost the other outputs.
    std::vector<std::string> paths = plan.outputs;
    std::stable_partition(paths.begin(), paths.end(), std::not_fn(is_cells));
    for (const std::string& path : paths) write_output(path, simulation, plan.view, cancelled);
    if (plan.print) print_rows(*plan.print, simulation.board(), state_of(simulation).team(), cancelled);
}

}  // namespace detail

void save_simulation(const std::filesystem::path& path, const Simulation& simulation, const View& view) {
    using namespace detail;
    if (view.cells && kind_of(path) != Output::picture)
        refuse("only a picture takes a view, not {}", path.string());
    std::optional<CheckpointLock> lock;
    if (kind_of(path) == Output::checkpoint) lock.emplace(path);
    write_output(path, simulation, view, {});
}

}  // namespace life_hpc
