#include "engine/analysis/growth/emitter.hpp"

#include <numeric>

#include "engine/analysis/growth/machine.hpp"
#include "engine/analysis/objects/ash.hpp"
#include "engine/analysis/objects/limits.hpp"
#include "engine/board/measure.hpp"

namespace life_hpc::detail {
namespace {

Point times(std::int64_t count, Point shift) { return {count * shift.x, count * shift.y}; }

/// If the map is ash, or repeats as a whole, as a close row of sprawling ships does.
std::optional<std::vector<PeriodicObject>> objects_of(const TileMap& map, PlaneTools& tools) {
    if (const std::optional<Ash> ash = Ash::of(map, tools.stepper, tools.catalogue, Ash::Look::thorough))
        return ash->objects();
    const Rect box = live_box_of(map);
    if (std::max(box.width, box.height) > 4 * limits::object_side) return std::nullopt;
    PeriodicObject whole{ClusterReader(map, tools.stepper).read(box), nullptr};
    whole.verdict = tools.catalogue.judge(whole.cells, limits::object_period / 4, everywhere);
    return whole.verdict->repeats() ? std::optional(std::vector{whole}) : std::nullopt;
}

Board moved_board(const Board& board, Point shift) {
    Board result = Board::open_plane();
    tiles_of(result).paste(shift, tiles_of(board));
    return result;
}

}  // namespace

std::optional<Emitter> Emitter::of(const Board& cells, const Orbit& longest, PlaneTools& tools) {
    Universe alone = tools.start(cells);
    for (const auto& [period, shift, reach] : longest.fractions()) {
        run_to(alone, period);
        TileMap rest(tiles_of(alone.board()));
        if (!take_off(rest, tiles_of(cells), shift)) continue;
        std::optional<std::vector<PeriodicObject>> emissions = objects_of(rest, tools);
        if (!emissions) break;  // a multiple of the period would only make more of the same
        for (PeriodicObject& emission : *emissions) emission.move_by(times(-1, shift));
        return Emitter(cells, {period, shift}, std::move(*emissions));
    }
    return std::nullopt;
}

std::optional<std::int64_t> Emitter::age_of_clearance(PlaneTools& tools) {
    hull_ = hull_of(cells_, orbit_, tools);
    std::int64_t clear = 1;
    while (!is_clear_from(clear)) {
        clear += clear / 4 + 1;
        if (clear > limits::periods_to_get_clear) return std::nullopt;
    }
    std::vector<PeriodicObject> young;
    for (std::int64_t age = 0; age < clear; ++age)
        std::ranges::move(emissions_of_age(age, tools), std::back_inserter(young));
    std::erase_if(young, [&](const PeriodicObject& object) {
        return !may_meet(Track::of(object), {hull_, orbit_});
    });
    return leave_each_other_alone(cells_, young, orbit_.period, tools) ? std::optional(clear) : std::nullopt;
}

/// Each later emission repeats what that of age 0 does, so only this is tried against the row of old ones.
bool Emitter::is_clear_from(std::int64_t age) const {
    return std::ranges::none_of(emissions_, [&](const PeriodicObject& old) {
        const Rect box =
            moved(moved(old.hull(), old.orbit().way_in(age * orbit_.period)), times(-age, orbit_.shift));
        const Track track{grown(box, 1), old.orbit()};
        const Point row = drift(old.orbit(), orbit_);
        return may_meet(track, {hull_, orbit_}, row) ||
               std::ranges::any_of(emissions_, [&](const PeriodicObject& young) {
                   return may_meet(track, Track::of(young), row);
               });
    });
}

std::vector<PeriodicObject> Emitter::emissions_of_age(std::int64_t age, PlaneTools& tools) {
    std::vector<PeriodicObject> aged;
    for (PeriodicObject& emission : emissions_) {
        Bitmap cells = emission.cells_at(age * orbit_.period, tools.stepper);
        cells.move_by(times(-age, orbit_.shift));
        aged.push_back({cells, tools.catalogue.judge(cells, emission.orbit().period, everywhere)});
    }
    return aged;
}

std::vector<Track> Emitter::tracks() const {
    std::vector<Track> tracks{{hull_, orbit_}};
    for (const PeriodicObject& emission : emissions_)
        tracks.push_back({emission.hull(), orbit_, emission.orbit()});
    return tracks;
}

bool Emitter::is_undisturbed_by(std::span<PeriodicObject> neighbours, PlaneTools& tools) const {
    std::int64_t period = orbit_.period;
    for (const PeriodicObject& neighbour : neighbours) {
        period = std::lcm(period, neighbour.orbit().period);
        if (drift(neighbour.orbit(), orbit_) != Point{} || period > limits::generations_close) return false;
    }
    return neighbours.empty() || leave_each_other_alone(cells_, neighbours, period, tools);
}

void Emitter::skip_periods(std::int64_t periods) {
    const Point shift = times(periods, orbit_.shift);
    cells_ = moved_board(cells_, shift);
    hull_ = moved(hull_, shift);
    for (PeriodicObject& emission : emissions_) emission.move_by(shift);
}

}  // namespace life_hpc::detail
