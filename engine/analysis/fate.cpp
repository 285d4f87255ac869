// Runs a pattern in stages. After each it looks for the first board again, anywhere, and else tries to prove
// that only ash is left, or that it grows linearly. Ash is then run backwards, and a bisection finds the
// first board that equals it.
#include "engine/analysis/fate.hpp"

#include <numeric>

#include "engine/analysis/character.hpp"
#include "engine/analysis/growth/growth.hpp"
#include "engine/analysis/large_ash.hpp"
#include "engine/analysis/objects/apgcode.hpp"
#include "engine/analysis/objects/ash.hpp"
#include "engine/analysis/objects/counts.hpp"
#include "engine/analysis/objects/limits.hpp"
#include "engine/analysis/return_watch.hpp"
#include "engine/analysis/scout.hpp"
#include "engine/base/format.hpp"
#include "engine/base/tuning.hpp"
#include "engine/board/expansion.hpp"

namespace life_hpc::detail {
namespace {

using Kind = Identity::Kind;

struct Snapshot {
    Board board;
    std::int64_t generation = 0;
};

class Identifier {
public:
    Identifier(const Board& board, const Setup& setup)
        : first_(board),
          tools_(setup),
          run_(tools_.start(board)),
          log_(static_cast<std::int64_t>(first_population_), tools_),
          return_watch_(first_, log_, tools_) {}

    std::int64_t generation() const { return static_cast<std::int64_t>(run_.generation()); }

    Identity identify(std::int64_t cap) {
        for (Snapshot earlier{first_}; can_be_identified(run_);) {
            const std::int64_t now = generation();
            const Ash::Look look = now == cap ? Ash::Look::patient : look_after(earlier);
            if (std::optional<Ash> ash = find_ash(look)) return describe(*ash, std::move(earlier));
            for (const std::int64_t hint : log_.growth_hints(now == cap)) {
                if (const std::optional<Growth> growth = Growth::of(run_.board(), hint, tools_))
                    return describe(*growth, now);
            }
            for (const std::int64_t hint : log_.repetition_hints(now == cap)) {
                std::optional<LargeAsh> large = LargeAsh::of(run_.board(), hint, tools_);
                if (!large) continue;
                std::optional<Ash> ash = find_ash(Ash::Look::patient);  // which would tell the objects apart
                return ash ? describe(*ash, std::move(earlier)) : describe(*large);
            }
            if (std::optional<Identity> identity = ask_scout(cap)) return *identity;
            earlier = {run_.board(), now};
            // Stages are multiples of the common periods, but the proof may have failed in this phase alone.
            const std::int64_t stage =
                (now / tuning::stages_a_doubling / tuning::stage_unit + 1) * tuning::stage_unit +
                (look == Ash::Look::quick ? 0 : 1);
            if (now < cap || may_return_)
                log_.follow(run_, now < cap ? std::min(now + stage, cap) : cap + return_watch_.delay());
            if (const std::optional<Orbit> orbit = find_return(cap)) return describe(*orbit, generation());
            if (now == cap) break;
        }
        return {Kind::unknown, static_cast<std::uint64_t>(std::min(generation(), cap))};
    }

private:
    std::optional<Identity> ask_scout(std::int64_t cap) {
        const auto finding = log_.has_grown_costly() ? scout_.look(cap, generation() == cap) : std::nullopt;
        if (!finding) return std::nullopt;
        return std::visit([&](const auto& found) { return describe(found, scout_.generation()); }, *finding);
    }

    Ash::Look look_after(const Snapshot& earlier) const {
        if (generation() >= tuning::age_for_patient_looks &&
            std::bit_width(run_.generation()) > std::bit_width<std::uint64_t>(earlier.generation))
            return Ash::Look::patient;
        return generation() > 0 && earlier.board.population() == run_.population() ? Ash::Look::thorough
                                                                                   : Ash::Look::quick;
    }

    std::optional<Ash> find_ash(Ash::Look look) {
        return Ash::of(tiles_of(run_.board()), tools_.stepper, tools_.catalogue, look);
    }

    /// The whole pattern's orbit, if it has come round.
    std::optional<Orbit> find_return(std::int64_t cap) {
        may_return_ = may_return_ && run_.population() <= limits::swing_of_population *
                                                              (first_population_ + limits::least_cells);
        if (!may_return_) return std::nullopt;
        const std::optional<Orbit> orbit = return_watch_.find();
        return orbit && orbit->period <= cap ? orbit : std::nullopt;
    }

    std::string code_of(const Board& board, const Orbit& orbit) {
        const Rect box = live_box_of(tiles_of(board));
        const bool is_spelt =
            box.width * box.height <= limits::spelt_cells && orbit.period <= limits::spelt_period &&
            static_cast<double>(orbit.period * box.width * box.height) <= limits::spelt_cells_of_all_phases;
        return is_spelt ? apgcode_of(ClusterReader(tiles_of(board), tools_.stepper).read(box), orbit,
                                     tools_.stepper)
                        : oversized_code(orbit, board.population());
    }

    Identity describe(const Orbit& orbit, std::uint64_t generations_run) {
        const std::string apgcode = code_of(first_, orbit);
        const Kind kind = orbit.moves()       ? Kind::spaceship
                          : orbit.period == 1 ? Kind::still_life
                                              : Kind::oscillator;
        Identity identity{kind,
                          generations_run,
                          apgcode,
                          std::string(name_of(apgcode)),
                          static_cast<std::uint64_t>(orbit.period),
                          orbit.shift};
        const bool is_followed = static_cast<double>(orbit.period) *
                                     static_cast<double>(first_population_ + limits::least_cells) <=
                                 limits::followed_cell_generations;
        if (is_followed || identity.period <= generations_run)
            identity.mod = mod_of(first_, orbit.period, tools_);
        if (is_followed) identity.phases = phases_of(first_, orbit, tools_);
        return identity;
    }

    Identity describe(const Growth& growth, std::uint64_t generations_run) {
        const std::int64_t period = common_period(growth.emitters);
        const bool only_ships = std::ranges::all_of(growth.emitters, [](const Emitter& emitter) {
            return std::ranges::all_of(emitter.emissions(),
                                       [](const PeriodicObject& one) { return one.orbit().moves(); });
        });
        const Orbit& orbit = std::ranges::max_element(growth.emitters, {}, [](const Emitter& emitter) {
                                 return std::pair(emitter.orbit().moves(), emitter.cells().population());
                             })->orbit();
        const std::string apgcode = growth_code_of(growth.emitters, tools_);
        return {.kind = !orbit.moves() ? Kind::gun
                        : only_ships   ? Kind::rake
                                       : Kind::puffer,
                .generations = generations_run,
                .apgcode = apgcode,
                .name = std::string(name_of(apgcode)),
                .period = static_cast<std::uint64_t>(period),
                .shift = {period / orbit.period * orbit.shift.x, period / orbit.period * orbit.shift.y},
                .emits = emissions_in(period, growth.emitters),
                .emitters = growth.parts.size()};
    }

    Identity describe(LargeAsh& ash) {
        const Sample beginning =
            find_first({first_}, [&, now = generation()](const Board& board, std::int64_t time) {
                return ash.has_begun_by(board, time - now, tools_);
            });
        if (beginning.generation == 0 && ash.ships().empty()) return describe(ash.orbit(), generation());
        const Verdict large{{}, {{code_of(ash.object(), ash.orbit()), ash.object().population()}}};
        return describe_end(beginning, ash.ships(), large);
    }

    Identity describe(Ash& ash, Snapshot earlier) {
        const std::int64_t now = generation();
        // From here on the ash obeys the rule, so a board that equals it goes on to do so.
        const std::int64_t earliest = now + ash.undisturbed_since(-now);
        const Sample beginning = find_first(std::move(earlier), [&](const Board& board, std::int64_t time) {
            return time >= earliest && ash.matches(tiles_of(board), time - now);
        });
        if (const std::optional<Orbit> orbit = ash.common_orbit(); orbit && beginning.generation == 0)
            return describe(*orbit, now);
        return describe_end(beginning, ash.objects());
    }

    Identity describe_end(const Sample& beginning, std::span<const PeriodicObject> objects,
                          const Verdict& more = {}) const {
        ObjectCounts counts;
        counts.add(more);
        for (const PeriodicObject& periodic : objects) counts.add(*periodic.verdict);
        return {.kind = beginning.population == 0 ? Kind::dies : Kind::settles,
                .generations = run_.generation(),
                .lifespan = beginning.generation,
                .final_population = beginning.population,
                .census = counts.rows()};
    }

    /// The first generation from which the run has ended so. `low` is any earlier state of the run.
    Sample find_first(Snapshot low,
                      const std::function<bool(const Board&, std::int64_t generation)>& has_ended) {
        if (has_ended(first_, 0)) return {0, first_population_};
        if (low.generation > 0 && has_ended(low.board, low.generation)) low = {first_};
        std::int64_t high = generation();
        std::uint64_t population = saturated(run_.population());
        while (high - low.generation > 1) {
            const std::int64_t middle = std::midpoint(low.generation, high);
            Universe universe = tools_.start(low.board);
            run_to(universe, middle - low.generation);
            if (has_ended(universe.board(), middle)) {
                high = middle;
                population = saturated(universe.population());
            } else {
                low = {universe.take_board(), middle};
            }
        }
        return {static_cast<std::uint64_t>(high), population};
    }

    const Board& first_;
    PlaneTools tools_;
    Universe run_;
    const std::uint64_t first_population_ = saturated(run_.population());
    PopulationLog log_;
    ReturnWatch return_watch_;
    Scout scout_{first_, tools_};
    bool may_return_ = true;
};

}  // namespace

Identity find_fate(const Board& board, const Setup& setup, std::int64_t cap,
                   const std::function<bool(std::uint64_t)>& cancelled) {
    Identifier identifier(board, setup);
    const std::function<bool()> stop = [&] { return cancelled && cancelled(identifier.generation()); };
    const StopScope scope(stop);
    try {
        return identifier.identify(cap);
    } catch (const CancelledError&) {
        throw CancelledError(fmt::format("stopped at generation {}", identifier.generation()));
    }
}

}  // namespace life_hpc::detail
