#include "engine/analysis/large_ash.hpp"

#include "engine/analysis/character.hpp"
#include "engine/analysis/growth/machine.hpp"
#include "engine/analysis/growth/track.hpp"
#include "engine/analysis/objects/limits.hpp"

namespace life_hpc::detail {
namespace {

/// The ships in whose place the later board has none.
std::vector<PeriodicObject> strays_of(const TileMap& map, const TileMap& later, PlaneTools& tools) {
    std::vector<PeriodicObject> strays;
    ClusterReader reader(map, tools.stepper), afterwards(later, tools.stepper);
    LargeClusters ignored(map.topology());
    const ClusterVisit add = [&](const Bitmap& cluster) {
        if (afterwards.has(cluster)) return;
        auto verdict = tools.catalogue.judge(cluster, limits::lone_period, everywhere);
        if (verdict->orbit.moves()) strays.push_back({cluster, std::move(verdict)});
    };
    map.for_each_tile([&](TilePos pos, const Tile&) { find_clusters(reader, pos, add, ignored); });
    return strays;
}

}  // namespace

std::optional<LargeAsh> LargeAsh::of(const Board& board, std::int64_t hint, PlaneTools& tools) {
    Universe later = tools.start(board);
    for (std::int64_t period = hint; period <= limits::most_turns * hint; period += hint) {
        run_to(later, period);
        std::optional<Point> shift = shift_between(board, later.board());
        std::vector<PeriodicObject> strays;
        if (!shift) strays = strays_of(tiles_of(board), tiles_of(later.board()), tools);
        Board object = board;
        for (const PeriodicObject& ship : strays) paint(tiles_of(object), ship.cells, false);
        if (!strays.empty()) shift = shift_after(object, period, tools);
        if (!shift || object.population() == 0) continue;

        const Orbit orbit = least_orbit(object, {period, *shift}, tools);
        const Track track{strays.empty() ? Rect{} : hull_of(object, orbit, tools), orbit};
        if (std::ranges::any_of(strays,
                                [&](const PeriodicObject& ship) { return may_meet(Track::of(ship), track); }))
            continue;
        std::optional<Ash> ships =
            Ash::of(TileMap(topology_of(board)), tools.stepper, tools.catalogue, Ash::Look::quick, strays);
        return ships ? std::optional(LargeAsh(std::move(object), orbit, std::move(*ships))) : std::nullopt;
    }
    return std::nullopt;
}

bool LargeAsh::has_begun_by(const Board& board, std::int64_t time, PlaneTools& tools) {
    if (ships_.undisturbed_since(time) > time) return false;
    Board rest = board;
    std::vector<PeriodicObject> ships = ships_.objects();
    for (PeriodicObject& ship : ships) {
        ship.since -= time;
        const Bitmap cells = ship.cells_at(0, tools.stepper);
        if (!ClusterReader(tiles_of(rest), tools.stepper).has(cells)) return false;
        paint(tiles_of(rest), cells, false);
    }
    return shift_after(rest, orbit_.period, tools) && leave_each_other_alone(rest, ships, -time, tools);
}

}  // namespace life_hpc::detail
