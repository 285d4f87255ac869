#include "engine/analysis/scout.hpp"

#include "engine/analysis/character.hpp"
#include "engine/analysis/growth/machine.hpp"
#include "engine/analysis/objects/limits.hpp"
#include "engine/board/expansion.hpp"

namespace life_hpc::detail {

bool can_be_identified(const Universe& run) {
    if (run.population() > limits::identified_population) return false;
    const Quadtree* tree = tree_of(run.board());
    return !tree || tree->live_box().within(WideBox::of(grown(tiles_plane, -limits::object_side)));
}

std::optional<Scout::Finding> Scout::look(std::int64_t cap, bool is_last_chance) {
    const double start = now();
    const double deadline = is_last_chance ? INFINITY : start + (start - birth_ - 2 * seconds_taken_);
    if (!run_) run_.emplace(first_, 0, tools_.setup, make_algorithm);
    std::optional<Finding> finding;
    for (; !finding && goal_ <= cap; goal_ *= 2) {
        advance_promptly(*run_, goal_, StopScope::check, nullptr, deadline);
        if (static_cast<std::int64_t>(run_->generation()) < goal_ || !can_be_identified(*run_)) break;
        finding = look_at(run_->board());
        halfway_ = run_->board();
    }
    seconds_taken_ += now() - start;
    return finding;
}

std::optional<Scout::Finding> Scout::look_at(const Board& board) {
    if (const std::optional<Point> shift = shift_between(first_, board))
        return least_orbit(first_, {goal_, *shift}, tools_);
    // A gun's board holds every cell of the one a period earlier.
    if (!halfway_ || board.population() <= halfway_->population()) return std::nullopt;
    if (TileMap rest(tiles_of(board)); !take_off(rest, tiles_of(*halfway_))) return std::nullopt;
    return Growth::of(board, goal_ / 2, tools_);
}

}  // namespace life_hpc::detail
