#include "engine/analysis/character.hpp"

#include "engine/board/measure.hpp"

namespace life_hpc::detail {
namespace {

/// Of the cells that are ever alive, the share that is not always so.
double volatility_of(const Board& board, std::int64_t period, PlaneTools& tools) {
    const TileMap& first = tiles_of(board);
    TileMap rotor(first.topology());
    Universe universe = tools.start_on_tiles(board);
    for (std::int64_t generation = 1; generation < period; ++generation) {
        run_to(universe, generation);
        const TileMap& now = tiles_of(universe.board());
        const auto add_changes = [&](TilePos pos, const Tile&) {
            const Tile& before = first.at(pos);
            const Tile& after = now.at(pos);
            if (before == after) return;
            Tile& changed = rotor.ensure(pos);
            for (int y = 0; y < tile_side; ++y) changed.rows[y] |= before.rows[y] ^ after.rows[y];
        };
        first.for_each_tile(add_changes);
        now.for_each_tile(add_changes);
    }
    const auto changing = static_cast<double>(measure(rotor, 1).population);
    rotor.paste({}, first);
    return changing / static_cast<double>(measure(rotor, 1).population);
}

}  // namespace

std::optional<Point> shift_between(const Board& board, const Board& other, const Orientation& orientation) {
    if (board.population() != other.population()) return std::nullopt;
    std::vector<Point> cells = board.live_cells();
    std::ranges::transform(cells, cells.begin(), orientation);
    std::ranges::sort(cells, {}, [](Point cell) { return std::pair(cell.y, cell.x); });
    const std::vector<Point> others = other.live_cells();
    const Point shift = cells.empty() ? Point{} : Point{others[0].x - cells[0].x, others[0].y - cells[0].y};
    const auto is_moved = [&](Point a, Point b) { return Point{a.x + shift.x, a.y + shift.y} == b; };
    return std::ranges::equal(cells, others, is_moved) ? std::optional(shift) : std::nullopt;
}

std::optional<Point> shift_after(const Board& board, std::int64_t period, PlaneTools& tools) {
    Universe later = tools.start(board);
    run_to(later, period);
    return shift_between(board, later.board());
}

Orbit least_orbit(const Board& board, const Orbit& known, PlaneTools& tools) {
    Universe universe = tools.start(board);
    for (const Orbit& orbit : known.fractions()) {
        run_to(universe, orbit.period);
        if (shift_between(board, universe.board())) return orbit;
    }
    return known;
}

std::int64_t mod_of(const Board& board, std::int64_t period, PlaneTools& tools) {
    const std::vector<Orientation> symmetries = symmetries_of(tools.stepper.rule(0));
    Universe universe = tools.start(board);
    for (const int turns : {6, 4, 3, 2}) {  // that bring an orientation back to the first
        if (period % turns != 0) continue;
        run_to(universe, period / turns);
        if (std::ranges::any_of(symmetries, [&](const Orientation& orientation) {
                return shift_between(board, universe.board(), orientation).has_value();
            }))
            return period / turns;
    }
    return period;
}

Identity::Phases phases_of(const Board& board, const Orbit& orbit, PlaneTools& tools) {
    Universe universe = tools.start_on_tiles(board);
    Identity::Phases phases{.min_population = UINT64_MAX};
    std::uint64_t flips = 0;
    constexpr std::int64_t samples_at_once = 1 << 16;
    for (std::int64_t done = 0; done < orbit.period; done += samples_at_once) {
        SampleLog log{.sampling = {}, .counts_turnover = true};
        run_to(universe, std::min(done + samples_at_once, orbit.period), &log);
        for (const Activity& phase : log.activity) {
            flips += phase.births.value() + phase.deaths.value();
            phases.min_population = std::min(phases.min_population, phase.population);
            phases.max_population = std::max(phases.max_population, phase.population);
        }
    }
    phases.heat = static_cast<double>(flips) / static_cast<double>(orbit.period);
    phases.volatility = orbit.moves() ? 1 : volatility_of(board, orbit.period, tools);
    return phases;
}

}  // namespace life_hpc::detail
