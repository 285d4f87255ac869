#include <sstream>

#include "engine/base/format.hpp"
#include "engine/io/checkpoint/lock.hpp"
#include "engine/io/patterns/writer.hpp"
#include "engine/io/pictures/shading.hpp"
#include "engine/run/file_names.hpp"
#include "engine/run/run_state.hpp"

namespace life_hpc {
namespace {

/// Whether the run has come from that checkpoint's board.
bool holds_earlier_state(const std::filesystem::path& path, const detail::RunState& run) {
    try {
        const detail::CheckpointHeader saved = detail::CheckpointReader(path).header();
        const detail::Origin& origin = run.origin;
        const Randomness& randomness = run.universe.setup().model.randomness;
        const bool draws_alike = saved.model.randomness == randomness ||
                                 (saved.model.randomness.is_none() && randomness.is_none());
        std::error_code ignored;
        if (std::filesystem::equivalent(origin.input, path, ignored))
            return origin.generation == saved.generation;
        return saved.origin == origin && origin.digest != 0 && draws_alike &&
               saved.model.rule == run.universe.setup().model.rule &&
               saved.generation <= run.universe.generation();
    } catch (const InputError&) {
        return false;
    }
}

}  // namespace

void detail::write_board(const std::string& path, const Simulation& simulation, const View& view) {
    const BoardFile kind = require_kind(path);
    if (kind == BoardFile::checkpoint) return state_of(simulation).save(path);
    if (kind != BoardFile::picture)
        return write_pattern(path, simulation.board(), simulation.rule(), simulation.generation(),
                             simulation.notes());
    if (const Quadtree* tree = tree_of(simulation.board());
        tree && !view.cells && !has_rect(tree->live_box()))
        refuse("cannot write {}: the pattern lies too far out to be framed, so choose a `view`", path);
    write_picture(path, simulation.board(), simulation.rule(), simulation.generation(), view,
                  simulation.threads());
}

std::string to_rle(const Simulation& simulation) {
    std::ostringstream text;
    print_rle(text, simulation.board(), simulation.rule(), simulation.generation(), simulation.notes());
    return std::move(text).str();
}

void save_simulation(const std::filesystem::path& path, const Simulation& simulation, const View& view,
                     bool overwrite) {
    using namespace detail;
    if ((view.cells || view.image_size != View().image_size) && require_kind(path) != BoardFile::picture)
        refuse("only a .png takes a view or an image size, not {}", path.string());
    if (view != View() && require_kind(path) != BoardFile::picture)
        refuse("only a .png takes `grid`, `colors` or `follow`, not {}", path.string());
    if (const Board& board = simulation.board(); view.grid)
        check_room_for_grid(frame_picture(board, box_to_frame(board, view), view), view);
    std::optional<CheckpointLock> lock;
    if (board_file_kind(path) == BoardFile::checkpoint) lock.emplace(path);
    if (!overwrite && !holds_earlier_state(path, state_of(simulation))) check_replaceable(path);
    write_board(path, simulation, view);
}

}  // namespace life_hpc
