#include "engine/analysis/soups/soup_end.hpp"

#include <utility>

#include "engine/analysis/growth/growth.hpp"
#include "engine/analysis/growth/populations.hpp"
#include "engine/analysis/objects/ash.hpp"
#include "engine/analysis/objects/limits.hpp"
#include "engine/base/tuning.hpp"
#include "life_hpc/census.hpp"

namespace life_hpc::detail {
namespace {

bool count_if_growing(const Board& board, std::int64_t generation, std::int64_t period, PlaneTools& tools,
                      const SoupFinds& found) {
    const std::optional<Growth> growth = Growth::of(board, period, tools);
    if (!growth) return false;
    for (const PeriodicObject& periodic : growth->objects) count_objects(*periodic.verdict, found);
    for (const Emitter& part : growth->parts) found(growth_code_of({&part, 1}, tools), 1);
    for (const Emitter& emitter : growth->emitters) {
        std::uint64_t cells_a_period = 0;
        for (const PeriodicObject& emission : emitter.emissions())
            cells_a_period += emission.cells.population();
        // The youngest debris is among the emitter's own cells, of which the engine is about one period's.
        const std::int64_t periods =
            (limits::debris_generation - generation - growth->time) / emitter.orbit().period +
            static_cast<std::int64_t>(emitter.cells().population() / cells_a_period) - 1;
        for (const PeriodicObject& emission : emitter.emissions()) {
            if (periods > 0) count_objects(*emission.verdict, found, periods);
        }
    }
    return true;
}

bool is_well_above(std::int64_t population, std::int64_t earlier) { return 4 * population > 5 * earlier; }

/// As a replicator does, which tiles would take a hundred times as long to show. If in doubt, false.
bool grows_without_period(const Universe& soup, std::int64_t peak, PlaneTools& tools) {
    Setup leaping = tools.setup;
    leaping.searches_soups = false;
    leaping.options = {.threads = 1,
                       .kernel = leaping.options.kernel,
                       .algorithm = "hashlife",
                       .memory = tuning::memory_for_a_soup};
    auto generation = static_cast<std::int64_t>(soup.generation());
    Universe ahead(soup.board(), generation, leaping, make_algorithm);
    std::vector<std::int64_t> populations;
    do {
        run_to(ahead, generation += limits::soup_leap);
        populations.push_back(static_cast<std::int64_t>(ahead.population()));
    } while (generation < limits::soup_generations && populations.back() <= limits::soup_population);
    if (populations.size() < limits::leaps_without_period || period_of_growth(populations, 16) != 0)
        return false;
    return populations.back() > limits::soup_population ||
           (is_well_above(std::ranges::max(std::span(populations).last(populations.size() / 2)), peak) &&
            !Ash::of(tiles_of(ahead.board()), tools.stepper, tools.catalogue, Ash::Look::thorough));
}

}  // namespace

void count_objects(const Verdict& verdict, const SoupFinds& found, std::uint64_t times) {
    for (const Object& object : verdict.objects) found(object.apgcode, times);
}

bool count_if_ash(const TileMap& map, PlaneTools& tools, const SoupFinds& found) {
    const std::optional<Ash> ash = Ash::of(map, tools.stepper, tools.catalogue, Ash::Look::thorough);
    if (!ash) return false;
    for (const PeriodicObject& periodic : ash->objects()) count_objects(*periodic.verdict, found);
    return true;
}

/// A proof costs most where it fails, so it waits for a sign in the population, and then for a greater age.
void finish_on_tiles(Board board, std::int64_t generation, PlaneTools& tools, const SoupFinds& found) {
    Universe universe(std::move(board), generation, tools.setup, make_algorithm);
    std::vector<std::int64_t> populations;  // after each stage
    std::int64_t halfway_population = 0;
    bool has_looked_ahead = false;
    std::uint64_t steady_stages = 0;
    std::int64_t next_try = limits::generations_in_soup_stepper;
    std::int64_t next_try_at_growth = 0;
    while (generation < limits::soup_generations) {
        run_to(universe, generation += limits::soup_stage);
        const auto population = static_cast<std::int64_t>(universe.population());
        if (population > limits::soup_population) return found(growing_code, 1);
        if (2 * generation <= limits::soup_generations) halfway_population = population;
        const std::int64_t before = populations.empty() ? -1 : populations.back();
        steady_stages = population == before ? steady_stages + 1 : 0;
        populations.push_back(population);
        const bool is_due =
            generation >= next_try || (steady_stages > 1 && std::has_single_bit(steady_stages));
        if (generation >= next_try) next_try = std::min(2 * next_try, limits::soup_generations);
        if (is_due && count_if_ash(tiles_of(universe.board()), tools, found)) return;
        if (const std::int64_t stages =
                generation < next_try_at_growth ? 0 : period_of_growth(populations, 16)) {
            if (count_if_growing(universe.board(), generation, stages * limits::soup_stage, tools, found))
                return;
            next_try_at_growth = generation + generation / 2;
        }
        // Replicators wipe each other out in numbers. Chaos, which is slow on HashLife, seldom does.
        if (generation >= limits::age_to_look_ahead && 7 * population < 6 * before &&
            !std::exchange(has_looked_ahead, true) &&
            grows_without_period(universe, std::ranges::max(populations), tools))
            return found(growing_code, 1);
    }
    found(is_well_above(populations.back(), halfway_population) ? growing_code : unsettled_code, 1);
}

}  // namespace life_hpc::detail
