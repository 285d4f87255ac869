#include "engine/job/outputs.hpp"

#include <map>

#include "engine/base/format.hpp"
#include "engine/io/files/atomic_file.hpp"
#include "engine/io/files/file_lock.hpp"
#include "engine/io/patterns/writer.hpp"
#include "engine/io/pictures/encoding.hpp"
#include "engine/job/frame_recorder.hpp"
#include "life_hpc/census.hpp"

namespace life_hpc {
namespace detail {
namespace {

namespace fs = std::filesystem;

enum class Output { checkpoint, picture, pattern };

Output kind_of(const std::string& path) {
    if (has_extension(path, ".h5")) return Output::checkpoint;
    if (has_extension(path, ".png")) return Output::picture;
    if (pattern_file_kind(path) != PatternFile::none) return Output::pattern;
    refuse(
        "cannot write {}: its name must end in .rle, .rle.gz, .mc, .mc.gz, .cells, .npy, .pbm, .pgm, .png or "
        ".h5",
        path);
}

void write_output(const std::string& path, const Simulation& simulation, const View& view) {
    const RunState& state = state_of(simulation);
    switch (kind_of(path)) {
        case Output::checkpoint:
            return state.save(path);
        case Output::picture:
            if (const Quadtree* tree = tree_of(simulation.board());
                tree && !view.cells && !has_rect(tree->live_box()))
                refuse("cannot write {}: the pattern lies too far out to be framed, so choose a --view",
                       path);
            return write_png(path, simulation.board(), view, state.threads(), state.ranks());
        case Output::pattern:
            return write_pattern(path, simulation.board(), simulation.rule(), simulation.generation(),
                                 state.ranks());
    }
}

bool is_same_file(const fs::path& first, const fs::path& second) {
    std::error_code ignored;
    return fs::equivalent(first, second, ignored);
}

/// Refuses a file that it has seen before, also by way of a link to one that is not there yet.
auto name_checker() {
    return [owners = std::map<fs::path, std::string>()](const fs::path& path,
                                                        const std::string& owner) mutable {
        std::error_code ignored;
        const auto [first, is_new] =
            owners.emplace(fs::weakly_canonical(fs::absolute(follow_links(path), ignored), ignored), owner);
        if (!is_new && !fs::is_other(path, ignored))
            refuse("{} is named for two outputs: {} and {}", path.string(), first->second, owner);
    };
}

/// Those that a run keeps beside its own too.
void check_names_differ(const JobPlan& plan) {
    auto note = name_checker();
    for (const std::string& path : plan.outputs) {
        note(path, "-o " + path);
        if (kind_of(path) == Output::checkpoint) note(CheckpointLock::path_of(path), "the lock of " + path);
    }
    for (const auto& [option, path] : {std::pair{"--animate", plan.animation},
                                       {"--checkpoint", plan.checkpoint},
                                       {"--stats", plan.stats},
                                       {"--frames", plan.frames},
                                       {"--census", plan.census}}) {
        if (path) note(*path, fmt::format("{} {}", option, *path));
    }
    if (plan.checkpoint) note(CheckpointLock::path_of(*plan.checkpoint), "the lock of " + *plan.checkpoint);
    for (const auto& [option, path] : {std::pair{"--stats", plan.stats}, {"--frames", plan.frames}}) {
        if (!path) continue;
        const fs::path partial = GrowingFile::partial_of(*path);
        note(partial, fmt::format("the unfinished {} {}", option, *path));
        if (plan.source.input &&
            (is_same_file(*path, *plan.source.input) || is_same_file(partial, *plan.source.input)))
            refuse("{} would overwrite the INPUT, {}", option, *plan.source.input);
    }
    if (plan.census && plan.source.input && is_same_file(*plan.census, *plan.source.input))
        refuse("--census would overwrite the INPUT, {}", *plan.source.input);
    if (plan.checkpoint && plan.source.input && !is_checkpoint(*plan.checkpoint) &&
        is_same_file(*plan.checkpoint, *plan.source.input))
        refuse("--checkpoint would overwrite the INPUT, {}", *plan.checkpoint);
}

void check_output_paths(const JobPlan& plan) {
    for (const std::string& path : plan.outputs)
        kind_of(path) == Output::checkpoint ? check_checkpoint_writable(path) : check_writable(path);
    if (plan.animation && !has_extension(*plan.animation, ".gif"))
        refuse("cannot write {}: an animation's name must end in .gif", *plan.animation);
    if (plan.frames && (!has_extension(*plan.frames, ".h5") || is_stream(*plan.frames)))
        refuse("cannot write {}: --frames needs a regular file whose name ends in .h5", *plan.frames);
    for (const auto& path : {plan.animation, plan.stats, plan.checkpoint, plan.frames, plan.census}) {
        if (path) check_writable(*path);
    }
    check_names_differ(plan);
    if (plan.stats) check_csv_name(*plan.stats);
    if (plan.census) check_csv_name(*plan.census);
    if (plan.frames &&
        (claims_to_be_checkpoint(*plan.frames) || is_checkpoint(GrowingFile::partial_of(*plan.frames))))
        refuse("--frames {} would overwrite a checkpoint: choose another name", *plan.frames);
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

void check_csv_name(const fs::path& path) {
    if (path == "-") throw InputError("cannot write to '-': for standard output, name /dev/stdout");
    if (is_stream(path)) return;
    for (const fs::path& name : {path, follow_links(path)}) {
        bool is_board = pattern_file_kind(name) != PatternFile::none;
        for (const std::string_view extension : {".h5", ".gz", ".png", ".gif", ".lif", ".life"})
            is_board |= has_extension(name, extension);
        if (is_board) refuse("will not write CSV to {}: use a name that ends in .csv", name.string());
    }
    for (const fs::path& name : {path, GrowingFile::partial_of(path)}) {
        if (is_checkpoint(name))
            refuse("will not write CSV over {}, which is an HDF5 file: choose another name", name.string());
    }
}

void check_sweep_files(const SweepFiles& files) {
    if (!files.runs && !files.stats && !files.census)
        throw InputError("a sweep needs -o, --stats or --census");
    auto note = name_checker();
    for (const auto& [option, path] :
         {std::pair{"-o", files.runs}, {"--stats", files.stats}, {"--census", files.census}}) {
        if (!path) continue;
        check_csv_name(*path);
        check_writable(*path);
        note(*path, fmt::format("{} {}", option, path->string()));
        note(GrowingFile::partial_of(*path), fmt::format("the unfinished {} {}", option, path->string()));
    }
}

void check_outputs_suit(const JobPlan& plan, const Board& board, const Communicator& ranks) {
    const Rect known_area = topology_of(board).shown({});
    const Size size{known_area.width, known_area.height};
    if (plan.print) check_size_for(PatternFile::cells, size);
    bool has_png = false;
    for (const std::string& path : plan.outputs) {
        check_size_for(pattern_file_kind(path), size);
        has_png |= kind_of(path) == Output::picture;
    }
    if (plan.frames) framed_cells(plan, board, ranks);
    const Rect live_box = has_png || plan.animation ? box_to_frame(board, plan.view) : Rect{};
    const Framing still = frame_picture(board, live_box, plan.view);
    std::optional<Rect> window;
    if (has_png) check_memory_for(still, ranks);
    if (plan.animation) check_memory_for(frame_moving_picture(board, live_box, plan.view, window), ranks);
}

void write_outputs(const JobPlan& plan, const Simulation& simulation, bool streams, Failures& failures,
                   const std::function<bool()>& cancelled) {
    Communicator& ranks = state_of(simulation).ranks();
    // Those that expand a quadtree may take long, so they wait for the others.
    std::vector<std::string> paths = plan.outputs;
    if (tree_of(simulation.board())) {
        std::stable_partition(paths.begin(), paths.end(), [](const std::string& path) {
            return kind_of(path) != Output::pattern || is_macrocell(pattern_file_kind(path));
        });
    }
    for (const std::string& path : paths) {
        if (team_finds_stream(ranks, path) == streams)
            failures.attempt([&] { write_output(path, simulation, plan.view); });
    }
    if (plan.census && is_stream(*plan.census) == streams) {
        failures.attempt([&] {
            write_census(*plan.census,
                         take_census(simulation.board(), simulation.rule(), plan.options, cancelled));
        });
    }
    if (plan.print && streams) failures.attempt([&] { print_rows(*plan.print, simulation.board(), ranks); });
}

bool team_finds(Communicator& ranks, const std::string& path) {
    return ranks.maximum(ranks.leads() && fs::exists(path)) != 0;
}

bool team_finds_stream(Communicator& ranks, const std::string& path) {
    return ranks.maximum(ranks.leads() && is_stream(path)) != 0;
}

}  // namespace detail

void save_simulation(const std::filesystem::path& path, const Simulation& simulation, const View& view) {
    using namespace detail;
    if ((view.cells || view.image_size != View().image_size) && kind_of(path) != Output::picture)
        refuse("only a .png takes a view or an image size, not {}", path.string());
    std::optional<CheckpointLock> lock;
    if (kind_of(path) == Output::checkpoint) lock.emplace(path);
    write_output(path, simulation, view);
}

}  // namespace life_hpc
