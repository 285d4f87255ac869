#include "engine/analysis/return_watch.hpp"

#include "engine/analysis/character.hpp"
#include "engine/board/squares.hpp"

namespace life_hpc::detail {
namespace {

/// The same wherever it lies.
std::uint64_t hash_of_shape(const Board& board) {
    const std::vector<Point> cells = board.live_cells();
    std::uint64_t hash = 0;
    for (const Point cell : cells) hash += mixed(cell.x - cells[0].x, cell.y - cells[0].y);
    return hash;
}

}  // namespace

std::optional<Orbit> ReturnWatch::find() {
    const std::int64_t leap = log_.leap();
    if (!early_run_) {
        early_run_.emplace(first_, 0, tools_.setup_on_tiles(), make_algorithm);
        early_populations_.push_back(log_.population_in(0));
    }
    run_counting(*early_run_, 3 * leap, early_populations_);
    for (std::int64_t end = (ruled_out_ / leap + 1) * leap; end + 2 * leap <= log_.age(); end += leap) {
        bool is_possible = false;
        for (std::int64_t early = 0; early < leap && !is_possible; ++early) {
            const auto matches = [&](std::int64_t later) {
                return log_.population_in(end + later) == early_populations_[early + later];
            };
            is_possible = matches(0) && matches(leap) && matches(2 * leap);
        }
        if (const std::optional<Orbit> orbit = is_possible ? find_before(end) : std::nullopt) return orbit;
        ruled_out_ = end;
    }
    return std::nullopt;
}

/// Within the leap that ends there.
std::optional<Orbit> ReturnWatch::find_before(std::int64_t end) {
    if (std::ssize(early_shapes_) < log_.leap()) {
        Universe early = tools_.start_on_tiles(first_);
        for (std::int64_t generation = std::ssize(early_shapes_); generation < log_.leap(); ++generation) {
            run_to(early, generation);
            early_shapes_.emplace(hash_of_shape(early.board()), generation);
        }
    }
    if (!follower_) follower_.emplace(first_, 0, tools_.setup, make_algorithm);
    run_to(*follower_, end);
    for (auto [match, last] = early_shapes_.equal_range(hash_of_shape(follower_->board())); match != last;
         ++match) {
        const std::int64_t period = end - match->second;
        if (period <= ruled_out_) continue;
        if (const std::optional<Point> shift = shift_after(first_, period, tools_))
            return least_orbit(first_, {period, *shift}, tools_);
    }
    return std::nullopt;
}

}  // namespace life_hpc::detail
