// Runs a pattern in stages. After each it looks for the first board again, anywhere, and else tries to prove
// that only ash is left. The ash is then run backwards, and a bisection finds the first board that equals it.
#include <numeric>

#include "engine/analysis/objects/apgcode.hpp"
#include "engine/analysis/objects/ash.hpp"
#include "engine/analysis/objects/counts.hpp"
#include "engine/analysis/objects/limits.hpp"
#include "engine/base/format.hpp"
#include "engine/base/stopping.hpp"
#include "engine/base/tuning.hpp"
#include "engine/io/patterns/layout.hpp"
#include "engine/run/run_state.hpp"

namespace life_hpc {
namespace detail {
namespace {

using Kind = Identity::Kind;

/// HashLife may have carried it beyond the tiles.
Board near_middle(Board board) {
    if (const Quadtree* tree = tree_of(board)) hold_at(board, *tree, Point{});
    return board;
}

Board cut_open(const Board& board) {
    Board plane = Board::open_plane();
    const Rect place = topology_of(plane).centre(topology_of(board).size());
    tiles_of(board).for_each_tile([&](TilePos pos, const Tile& tile) {
        tiles_of(plane).paste({place.x + pos.left(), place.y + pos.top()}, tile);
    });
    return plane;
}

/// Whether it goes through a period on its own finite board as it does on the plane.
bool repeats_alike(const Board& board, const Rule& rule, const Options& options, const Identity& identity) {
    if (!identity.repeats() || !topology_of(board).is_torus_or_dead()) return false;
    Simulation run(board, rule, {options.threads, options.kernel});
    run.advance(identity.period);
    return run.population() == board.population() && std::ranges::all_of(board.live_cells(), [&](Point cell) {
               return run.board().get(wrap(cell.x + identity.shift.x, board.width()),
                                      wrap(cell.y + identity.shift.y, board.height()));
           });
}

class Identifier {
public:
    Identifier(const Board& board, const Rule& rule, const Options& options,
               const std::function<bool(std::uint64_t)>& cancelled)
        : first_(near_middle(board), rule, options),
          run_(first_.copy()),
          stepper_(rule, find_kernel(options.kernel)),
          catalogue_(stepper_),
          cancelled_([&] { return cancelled && cancelled(run_.generation()); }) {}

    Identity identify(std::uint64_t cap) {
        const StopScope scope(cancelled_);
        std::optional<Simulation> earlier;
        for (;;) {
            const std::uint64_t now = run_.generation();
            if (!fits_limits()) return {Kind::unknown, now};
            const bool is_promising =
                earlier && (earlier->population() == run_.population() ||
                            (now >= tuning::age_for_thorough_looks &&
                             std::bit_width(now) > std::bit_width(earlier->generation())));
            const Ash::Look look = is_promising || now == cap ? Ash::Look::thorough : Ash::Look::quick;
            if (std::optional<Ash> ash = Ash::of(tiles_of(run_.board()), stepper_, catalogue_, look))
                return describe(*ash, earlier);
            if (now == cap) return {Kind::unknown, cap};
            // Stages are multiples of the common periods, and the proof may have failed in this phase alone.
            std::optional<Orbit> orbit = is_promising ? run_to(now + 1) : std::nullopt;
            earlier = run_.copy();
            const std::uint64_t stage =
                (now / tuning::stages_a_doubling / tuning::stage_unit + 1) * tuning::stage_unit;
            if (!orbit) orbit = run_to(std::min(run_.generation() + stage, cap));
            if (orbit) return describe(*orbit);
        }
    }

private:
    bool fits_limits() const {
        const Quadtree* tree = tree_of(run_.board());
        if (tree && !tree->live_box().within(WideBox::of(grown(tiles_plane, -limits::object_side))))
            return false;
        return run_.population() <= limits::identified_population;
    }

    void advance(Simulation& simulation, std::uint64_t goal, RunHooks hooks = {}) const {
        hooks.cancelled = cancelled_;
        hooks.patience = tuning::prompt_patience;
        if (simulation.run({goal}, hooks).cancelled)
            throw CancelledError(fmt::format("stopped at generation {}", run_.generation()));
    }

    /// Gives the whole pattern's orbit if it has come round on the way.
    std::optional<Orbit> run_to(std::uint64_t goal) {
        const std::uint64_t population = first_.population();
        may_return_ = may_return_ && run_.population() <= limits::swing_of_population * (population + 128) &&
                      run_.generation() < limits::whole_period;
        std::vector<std::uint64_t> candidates;
        const auto note = [&](std::span<const Sample> samples) {
            for (const Sample& sample : samples) {
                if (sample.population == population) candidates.push_back(sample.generation);
            }
        };
        advance(run_, goal, may_return_ ? RunHooks{.samples = note} : RunHooks{});
        for (const std::uint64_t generation : candidates) {
            if (!follower_) follower_ = first_.copy();
            advance(*follower_, generation);
            if (const std::optional<Point> shift = shift_to(follower_->board()))
                return Orbit{static_cast<std::int64_t>(generation), *shift};
        }
        return std::nullopt;
    }

    /// If the board is the first one, moved.
    std::optional<Point> shift_to(const Board& board) const {
        const Rect from = first_.board().live_box();
        const Rect to = board.live_box();
        const Point shift{to.x - from.x, to.y - from.y};
        const auto is_moved = [&](Point a, Point b) { return Point{a.x + shift.x, a.y + shift.y} == b; };
        if (moved(from, shift) != to ||
            !std::ranges::equal(first_.board().live_cells(), board.live_cells(), is_moved))
            return std::nullopt;
        return shift;
    }

    Identity describe(const Orbit& orbit) {
        const Rect box = live_box_of(tiles_of(first_.board()));
        const double work = static_cast<double>(orbit.period) * static_cast<double>(box.width * box.height);
        const bool is_spelt = box.width * box.height <= limits::spelt_cells &&
                              orbit.period <= limits::whole_period &&
                              work <= limits::spelt_cells_of_all_phases;
        const std::string apgcode =
            is_spelt
                ? apgcode_of(ClusterReader(tiles_of(first_.board()), stepper_).read(box), orbit, stepper_)
                : oversized_code(orbit, first_.population());
        const Kind kind = orbit.moves()       ? Kind::spaceship
                          : orbit.period == 1 ? Kind::still_life
                                              : Kind::oscillator;
        return {kind,
                run_.generation(),
                apgcode,
                std::string(name_of(apgcode)),
                static_cast<std::uint64_t>(orbit.period),
                orbit.shift};
    }

    Identity describe(Ash& ash, std::optional<Simulation>& earlier) {
        const auto [lifespan, population] = find_beginning(ash, earlier);
        if (const std::optional<Orbit> orbit = ash.common_orbit(); orbit && lifespan == 0)
            return describe(*orbit);
        ObjectCounts counts;
        for (const PeriodicObject& periodic : ash.objects()) counts.add(*periodic.verdict);
        return {.kind = population == 0 ? Kind::dies : Kind::settles,
                .generations = run_.generation(),
                .lifespan = lifespan,
                .final_population = population,
                .census = counts.rows()};
    }

    /// The first generation from which the run is the ash. `low` is any earlier state of the run.
    Sample find_beginning(Ash& ash, std::optional<Simulation>& low) {
        const auto now = static_cast<std::int64_t>(run_.generation());
        // From here on the ash obeys the rule, so a board that equals it goes on to do so.
        const auto earliest = static_cast<std::uint64_t>(now + ash.undisturbed_since(-now));
        const auto is_ash = [&](const Simulation& simulation) {
            return simulation.generation() >= earliest &&
                   ash.matches(tiles_of(simulation.board()),
                               static_cast<std::int64_t>(simulation.generation()) - now);
        };
        if (is_ash(first_)) return {0, first_.population()};
        if (!low || is_ash(*low)) low = first_.copy();
        Sample high{run_.generation(), run_.population()};
        while (high.generation - low->generation() > 1) {
            Simulation middle = low->copy();
            advance(middle, std::midpoint(low->generation(), high.generation));
            is_ash(middle) ? void(high = {middle.generation(), middle.population()})
                           : void(low = std::move(middle));
        }
        return high;
    }

    const Simulation first_;
    Simulation run_;
    std::optional<Simulation> follower_;  // goes to the generations with the first population
    bool may_return_ = true;
    BitmapStepper stepper_;
    Catalogue catalogue_;
    const std::function<bool()> cancelled_;
};

}  // namespace
}  // namespace detail

std::string Identity::kind_name() const {
    return std::array{
        "still life", "oscillator", "spaceship", "dies", "settles", "unknown"}[static_cast<int>(kind)];
}

std::string Identity::speed() const {
    const auto [less, more] = std::minmax<std::uint64_t>(
        {static_cast<std::uint64_t>(std::abs(shift.x)), static_cast<std::uint64_t>(std::abs(shift.y))});
    if (more == 0) return "";
    if (less != 0 && less != more) return fmt::format("({},{})c/{} oblique", more, less, period);
    const std::uint64_t common = std::gcd(more, period);
    return fmt::format("{}c{} {}", more == common ? "" : std::to_string(more / common),
                       period == common ? "" : fmt::format("/{}", period / common),
                       less == 0 ? "orthogonal" : "diagonal");
}

Identity identify(const Board& board, const Rule& rule, std::uint64_t cap, const Options& options,
                  const std::function<bool(std::uint64_t)>& cancelled) {
    using namespace detail;
    cap = std::min<std::uint64_t>(cap, INT64_MAX);
    check_census({rule});
    check_has_states(board, rule);
    if (board.boundary() == Boundary::open) return Identifier(board, rule, options, cancelled).identify(cap);
    Identity identity = Identifier(cut_open(board), rule, options, cancelled).identify(cap);
    if (!repeats_alike(board, rule, options, identity))
        refuse(
            "this is a {}x{} board, whose edges may change its fate: add `boundary=open` to cut it open and "
            "identify it on the plane",
            board.width(), board.height());
    return identity;
}

}  // namespace life_hpc
