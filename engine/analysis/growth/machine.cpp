#include "engine/analysis/growth/machine.hpp"

#include "engine/analysis/bitmaps/cluster_reader.hpp"
#include "engine/board/measure.hpp"

namespace life_hpc::detail {
namespace {

/// The empty rows or columns between two boxes; less than 0 if they overlap.
std::int64_t gap_between(const Rect& a, const Rect& b) {
    return std::max({a.x - b.x - b.width, b.x - a.x - a.width, a.y - b.y - b.height, b.y - a.y - a.height});
}

}  // namespace

/// Between two looks, no cell gets further than light would. HashLife takes a power of two in one step.
Rect hull_of(const Board& machine, const Orbit& orbit, PlaneTools& tools) {
    const auto stride = static_cast<std::int64_t>(std::bit_floor<std::uint64_t>(orbit.period / 64 + 1));
    Universe alone = tools.start(machine);
    Rect hull;
    for (std::int64_t time = 0; time < orbit.period + stride; time += stride) {
        run_to(alone, time);
        const Rect box = grown(live_box_of(tiles_of(alone.board())), stride + 1);
        hull = enclose(hull, moved(box, orbit.way_in(-time)));
    }
    return hull;
}

/// It skips the generations in which nothing can have come close.
bool leave_each_other_alone(const Board& machine, std::span<PeriodicObject> objects, std::int64_t generations,
                            PlaneTools& tools) {
    constexpr std::int64_t sight = 16;
    Universe alone = tools.start(machine);
    const auto all_in = [&](const Rect& window) {
        Bitmap all = ClusterReader(tiles_of(alone.board()), tools.stepper).read(window);
        for (PeriodicObject& object : objects)
            all |= object.cells_at(static_cast<std::int64_t>(alone.generation()), tools.stepper);
        return all;
    };
    for (std::int64_t time = 0; time < generations;) {
        ClusterReader reader(tiles_of(alone.board()), tools.stepper);
        const Rect own = live_box_of(reader.map());
        std::int64_t safe = generations - time;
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

}  // namespace life_hpc::detail
