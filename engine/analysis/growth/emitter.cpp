#include "engine/analysis/growth/emitter.hpp"

#include "engine/analysis/objects/ash.hpp"
#include "engine/analysis/objects/limits.hpp"
#include "engine/board/measure.hpp"

namespace life_hpc::detail {
namespace {

/// How far it gets in that time, to within a cell.
Point way_in(const Orbit& orbit, std::int64_t time) {
    return {static_cast<std::int64_t>(Wide{orbit.shift.x} * time / orbit.period),
            static_cast<std::int64_t>(Wide{orbit.shift.y} * time / orbit.period)};
}

Point times(std::int64_t count, Point shift) { return {count * shift.x, count * shift.y}; }

/// The empty rows or columns between two boxes; less than 0 if they overlap.
std::int64_t gap_between(const Rect& a, const Rect& b) {
    return std::max({a.x - b.x - b.width, b.x - a.x - a.width, a.y - b.y - b.height, b.y - a.y - a.height});
}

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

bool lies_on(ClusterReader& board, Bitmap cells, Point shift) {
    cells.move_by(shift);
    return (cells -= board.read(cells.box())).empty();
}

bool take_off(TileMap& map, const TileMap& cells, Point shift) {
    TileMap there(map.topology());
    there.paste(shift, cells);
    Word missing = 0;
    there.for_each_tile([&](TilePos pos, const Tile& tile) {
        Tile rest = map.at(pos);
        for (int y = 0; y < tile_side; ++y) {
            missing |= tile.rows[y] & ~rest.rows[y];
            rest.rows[y] &= ~tile.rows[y];
        }
        map.put(pos, rest);
    });
    return missing == 0;
}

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
    hull_ = find_hull(tools);
    std::int64_t clear = 1;
    while (!is_clear_from(clear)) {
        clear += clear / 4 + 1;
        if (clear > limits::periods_to_get_clear) return std::nullopt;
    }
    std::vector<PeriodicObject> young;
    for (std::int64_t age = 0; age < clear; ++age)
        std::ranges::move(emissions_of_age(age, tools), std::back_inserter(young));
    return is_undisturbed_by(std::move(young), tools) ? std::optional(clear) : std::nullopt;
}

/// Between two looks, no cell gets further than light would.
Rect Emitter::find_hull(PlaneTools& tools) const {
    const std::int64_t stride = orbit_.period / 64 + 1;
    Universe alone = tools.start(cells_);
    Rect hull;
    for (std::int64_t time = 0; time < orbit_.period + stride; time += stride) {
        run_to(alone, time);
        const Rect box = grown(live_box_of(tiles_of(alone.board())), stride + 1);
        hull = enclose(hull, moved(box, times(-1, way_in(orbit_, time))));
    }
    return hull;
}

/// Each later emission repeats what that of age 0 does, so only this is tried against the row of old ones.
bool Emitter::is_clear_from(std::int64_t age) const {
    return std::ranges::none_of(emissions_, [&](const PeriodicObject& old) {
        const Rect box =
            moved(moved(old.hull(), way_in(old.orbit(), age * orbit_.period)), times(-age, orbit_.shift));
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

/// For one period. It skips the generations in which nothing can have come close.
bool Emitter::is_undisturbed_by(std::vector<PeriodicObject> objects, PlaneTools& tools) const {
    constexpr std::int64_t sight = 16;
    std::erase_if(objects, [&](const PeriodicObject& object) {
        return !may_meet(Track::of(object), {hull_, orbit_});
    });
    Universe alone = tools.start(cells_);
    const auto all_in = [&](const Rect& window) {
        Bitmap all = ClusterReader(tiles_of(alone.board()), tools.stepper).read(window);
        for (PeriodicObject& object : objects)
            all |= object.cells_at(static_cast<std::int64_t>(alone.generation()), tools.stepper);
        return all;
    };
    for (std::int64_t time = 0; time < orbit_.period;) {
        ClusterReader reader(tiles_of(alone.board()), tools.stepper);
        const Rect own = live_box_of(reader.map());
        std::int64_t safe = orbit_.period - time;
        std::vector<Bitmap> outcomes;
        for (PeriodicObject& object : objects) {
            const Rect box = object.cells_at(time, tools.stepper).box();
            std::int64_t gap = gap_between(box, own);
            for (std::int64_t margin = sight; margin > std::max<std::int64_t>(gap, 1); margin /= 2)
                gap = reader.read(grown(box, margin)).empty() ? margin : gap;
            safe = std::min(safe, std::max<std::int64_t>(gap / 2, 1));
            if (gap >= 2) continue;
            Bitmap near = all_in(grown(box, 2));
            tools.stepper.step(near, 0);
            outcomes.push_back(near.within(grown(box, 1)));
        }
        run_to(alone, time += safe);
        if (std::ranges::any_of(outcomes, [&](const Bitmap& next) { return all_in(next.box()) != next; }))
            return false;
    }
    return true;
}

std::vector<Track> Emitter::tracks() const {
    std::vector<Track> tracks{{hull_, orbit_}};
    for (const PeriodicObject& emission : emissions_)
        tracks.push_back({emission.hull(), orbit_, emission.orbit()});
    return tracks;
}

void Emitter::skip_periods(std::int64_t periods) {
    const Point shift = times(periods, orbit_.shift);
    cells_ = moved_board(cells_, shift);
    hull_ = moved(hull_, shift);
    for (PeriodicObject& emission : emissions_) emission.move_by(shift);
}

}  // namespace life_hpc::detail
