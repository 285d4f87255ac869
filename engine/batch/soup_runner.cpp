#include "engine/batch/soup_runner.hpp"

#include <utility>

#include "engine/analysis/growth/growth.hpp"
#include "engine/analysis/growth/populations.hpp"
#include "engine/analysis/objects/ash.hpp"
#include "engine/analysis/objects/limits.hpp"
#include "engine/base/tuning.hpp"
#include "life_hpc/census.hpp"

namespace life_hpc::detail {
namespace {

void count(const PeriodicObject& periodic, const SoupRunner::Found& found, std::uint64_t times = 1) {
    for (const Object& object : periodic.verdict->objects) found(object.apgcode, times);
}

}  // namespace

void SoupRunner::run(const Bitmap& soup, const Found& found) {
    StopScope::check();
    soup_stepper_.start(soup);
    for (;;) {
        const SoupStepper::Pause pause = soup_stepper_.run(tuning::generations_in_soup_stepper);
        Board board = Board::open_plane();
        TileMap& map = tiles_of(board);
        if (pause == SoupStepper::Pause::asleep) {
            soup_stepper_.copy_to(map, false);
            if (count_if_ash(map, found)) {
                for (const SoupStepper::Leaver& leaver : soup_stepper_.leavers())
                    count(leaver.periodic, found);
                return;
            }
        }
        soup_stepper_.copy_to(map, true);
        if (pause != SoupStepper::Pause::may_be_ash)
            return finish_on_tiles(std::move(board), soup_stepper_.generation(), found);
        if (count_if_ash(map, found)) return;
    }
}

bool SoupRunner::count_if_ash(const TileMap& map, const Found& found) {
    const std::optional<Ash> ash = Ash::of(map, tools_.stepper, tools_.catalogue, Ash::Look::thorough);
    if (!ash) return false;
    for (const PeriodicObject& periodic : ash->objects()) count(periodic, found);
    return true;
}

bool SoupRunner::count_if_growing(const Board& board, std::int64_t generation, std::int64_t period,
                                  const Found& found) {
    const std::optional<Growth> growth = Growth::of(board, period, tools_);
    if (!growth) return false;
    for (const PeriodicObject& periodic : growth->objects) count(periodic, found);
    for (const Emitter& emitter : growth->emitters) {
        found(growth_code_of({&emitter, 1}, tools_), 1);
        const std::int64_t periods =
            (limits::debris_generation - generation - growth->time) / emitter.orbit().period;
        for (const PeriodicObject& emission : emitter.emissions()) {
            if (periods > 0) count(emission, found, periods);
        }
    }
    return true;
}

/// A proof costs most where it fails, so it waits for a sign in the population, and then for a greater age.
void SoupRunner::finish_on_tiles(Board board, std::int64_t generation, const Found& found) {
    constexpr std::int64_t stage = limits::soup_stage;
    Universe universe(std::move(board), generation, tools_.setup, make_algorithm);
    std::vector<std::int64_t> populations;
    std::int64_t halfway_population = 0;
    std::uint64_t steady_stages = 0;
    std::int64_t next_try = tuning::generations_in_soup_stepper;
    std::int64_t next_try_at_growth = 0;
    while (generation < limits::soup_generations) {
        run_counting(universe, generation += stage, populations);
        const std::int64_t population = populations.back();
        if (population > limits::soup_population) return found(growing_code, 1);
        if (2 * generation <= limits::soup_generations) halfway_population = population;
        const bool is_steady = std::ssize(populations) > stage && population == populations.end()[-1 - stage];
        steady_stages = is_steady ? steady_stages + 1 : 0;
        const bool is_due =
            generation >= next_try || (steady_stages > 1 && std::has_single_bit(steady_stages));
        if (generation >= next_try) next_try = std::min(2 * next_try, limits::soup_generations);
        if (is_due && count_if_ash(tiles_of(universe.board()), found)) return;
        if (const std::int64_t period = generation < next_try_at_growth ? 0 : period_of_growth(populations)) {
            if (count_if_growing(universe.board(), generation, period, found)) return;
            next_try_at_growth = generation + generation / 2;
        }
    }
    found(4 * populations.back() > 5 * halfway_population ? growing_code : unsettled_code, 1);
}

}  // namespace life_hpc::detail
