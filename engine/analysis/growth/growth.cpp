#include "engine/analysis/growth/growth.hpp"

#include <numeric>

#include "engine/analysis/growth/emitter_search.hpp"
#include "engine/analysis/growth/machine.hpp"
#include "engine/analysis/growth/populations.hpp"
#include "engine/analysis/objects/ash.hpp"
#include "engine/analysis/objects/counts.hpp"
#include "engine/analysis/objects/limits.hpp"

namespace life_hpc::detail {
namespace {

/// Moves an emitter's emissions from the map to the list, from the youngest for as long as they are all
/// there. Returns their number of ages.
std::int64_t take_emissions(Emitter& emitter, TileMap& map, std::vector<PeriodicObject>& taken,
                            PlaneTools& tools) {
    for (std::int64_t age = 0;; ++age) {
        StopScope::check();
        const std::vector<PeriodicObject> emissions = emitter.emissions_of_age(age, tools);
        ClusterReader reader(map, tools.stepper);
        if (!std::ranges::all_of(emissions, [&](const PeriodicObject& one) { return reader.has(one.cells); }))
            return age;
        for (const PeriodicObject& emission : emissions) paint(map, emission.cells, false);
        taken.insert(taken.end(), emissions.begin(), emissions.end());
    }
}

bool any_may_meet(std::span<const Track> tracks, const Track& other) {
    return std::ranges::any_of(tracks, [&](const Track& track) { return may_meet(track, other); });
}

std::optional<Growth> prove(const Board& board, std::vector<Emitter> emitters, PlaneTools& tools) {
    if (emitters.empty()) return std::nullopt;
    std::vector<std::int64_t> clearances;
    std::int64_t time = 0;
    for (Emitter& emitter : emitters) {
        const std::optional<std::int64_t> age = emitter.age_of_clearance(tools);
        if (!age) return std::nullopt;
        clearances.push_back(*age);
        time = std::max(time, *age * emitter.orbit().period);
    }
    // By then every emission that is not yet clear has been seen to be made.
    time = divide_up(time, common_period(emitters)) * common_period(emitters);
    Universe universe = tools.start(board);
    run_to(universe, time);
    TileMap rest(tiles_of(universe.board()));
    for (Emitter& emitter : emitters) {
        emitter.skip_periods(time / emitter.orbit().period);
        if (!take_off(rest, tiles_of(emitter.cells()))) return std::nullopt;
    }
    std::vector<PeriodicObject> emissions;
    std::vector<std::size_t> owners;
    for (std::size_t i = 0; i < emitters.size(); ++i) {
        if (take_emissions(emitters[i], rest, emissions, tools) < clearances[i]) return std::nullopt;
        owners.resize(emissions.size(), i);
    }
    const std::optional<Ash> ash =
        Ash::of(rest, tools.stepper, tools.catalogue, Ash::Look::thorough, emissions);
    if (!ash) return std::nullopt;
    const std::vector<PeriodicObject>& objects = ash->objects();
    owners.insert(owners.begin(), objects.size() - emissions.size(), SIZE_MAX);

    std::vector<Track> earlier;
    for (std::size_t i = 0; i < emitters.size(); ++i) {
        const std::vector<Track> own = emitters[i].tracks();
        std::vector<PeriodicObject> neighbours;
        for (std::size_t object = 0; object < objects.size(); ++object) {
            const Track track = Track::of(objects[object]);
            if (owners[object] == i) continue;
            if (any_may_meet(std::span(own).subspan(1), track)) return std::nullopt;
            if (may_meet(own.front(), track)) neighbours.push_back(objects[object]);
        }
        if (!emitters[i].is_undisturbed_by(neighbours, tools)) return std::nullopt;
        if (std::ranges::any_of(own, std::bind_front(any_may_meet, std::span(earlier)))) return std::nullopt;
        earlier.insert(earlier.end(), own.begin(), own.end());
    }
    return Growth{time, std::move(emitters), objects};
}

}  // namespace

std::optional<Growth> Growth::of(const Board& board, std::int64_t period, PlaneTools& tools) {
    Universe later = tools.start(board);
    for (std::int64_t generations = period; generations <= limits::most_turns * period;
         generations += period) {
        run_to(later, generations);
        const auto cut_out = [&](Cut cut) {
            return find_emitters(board, tiles_of(later.board()), generations, cut, tools);
        };
        std::vector<Emitter> close = cut_out(Cut::close_if_possible);
        std::optional<Growth> growth = prove(board, close, tools);
        if (!growth) growth = prove(board, cut_out(Cut::wide), tools);
        if (!growth) continue;
        const auto is_alike = [](const CensusRow& a, const CensusRow& b) {
            return a.apgcode == b.apgcode && a.count == b.count;
        };
        const bool explains_all = std::ranges::equal(emissions_in(generations, close),
                                                     emissions_in(generations, growth->emitters), is_alike);
        growth->parts = explains_all ? close : growth->emitters;
        return growth;
    }
    return std::nullopt;
}

std::int64_t common_period(std::span<const Emitter> emitters) {
    std::int64_t period = 1;
    for (const Emitter& emitter : emitters) period = std::lcm(period, emitter.orbit().period);
    return period;
}

Census emissions_in(std::int64_t period, std::span<const Emitter> emitters) {
    ObjectCounts counts;
    for (const Emitter& emitter : emitters) {
        for (const PeriodicObject& emission : emitter.emissions())
            counts.add(*emission.verdict, period / emitter.orbit().period);
    }
    return counts.rows();
}

std::string growth_code_of(std::span<const Emitter> emitters, PlaneTools& tools) {
    std::int64_t period = common_period(emitters);
    double cells = 0;
    for (const Emitter& emitter : emitters) {
        cells += static_cast<double>(emitter.cells().population());
        for (const PeriodicObject& emission : emitter.emissions()) {
            period = std::lcm(period, emission.orbit().period);
            if (period > limits::spelt_period ||
                3 * static_cast<double>(period) * cells > limits::followed_cell_generations)
                return "zz_LINEAR";
        }
    }
    std::vector<std::int64_t> sums(3 * period);
    for (const Emitter& emitter : emitters) {
        Universe alone = tools.start_on_tiles(emitter.cells());
        std::vector<std::int64_t> populations;
        run_counting(alone, 3 * period, populations);
        std::ranges::transform(sums, populations, sums.begin(), std::plus());
    }
    return growth_code(sums, period);
}

}  // namespace life_hpc::detail
