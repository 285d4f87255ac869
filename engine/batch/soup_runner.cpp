#include "engine/batch/soup_runner.hpp"

#include <utility>

#include "engine/analysis/objects/ash.hpp"
#include "engine/analysis/objects/limits.hpp"
#include "engine/backends/table.hpp"
#include "engine/base/stopping.hpp"
#include "engine/base/tuning.hpp"
#include "life_hpc/census.hpp"

namespace life_hpc::detail {
namespace {

void count(const PeriodicObject& periodic, const SoupRunner::Found& found) {
    for (const Object& object : periodic.verdict->objects) found(object.apgcode);
}

}  // namespace

SoupRunner::SoupRunner(const Setup& setup)
    : setup_(setup),
      stepper_(setup.model.rule, find_kernel(setup.options.kernel)),
      catalogue_(stepper_),
      soup_stepper_(stepper_, catalogue_) {
    setup_.options.threads = 1;
}

void SoupRunner::run(const Bitmap& soup, const Found& found) {
    StopScope::check();
    soup_stepper_.start(soup);
    for (;;) {
        const SoupStepper::Pause pause = soup_stepper_.run(tuning::generations_in_soup_stepper);
        TileMap map(setup_.model.topology);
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
            return finish_on_tiles(map, soup_stepper_.generation(), found);
        if (count_if_ash(map, found)) return;
    }
}

bool SoupRunner::count_if_ash(const TileMap& map, const Found& found) {
    const std::optional<Ash> ash = Ash::of(map, stepper_, catalogue_, Ash::Look::thorough);
    if (!ash) return false;
    for (const PeriodicObject& periodic : ash->objects()) count(periodic, found);
    return true;
}

/// A proof costs most where it fails, so it waits for a steady population, or else until the age has doubled.
void SoupRunner::finish_on_tiles(TileMap& map, std::uint64_t generation, const Found& found) {
    const std::unique_ptr<Algorithm> tiles = make_algorithm(map, setup_);
    const std::uint64_t stride = tiles->workload().usual_stride;
    std::uint64_t population = 0;
    std::uint64_t halfway_population = 0;
    std::uint64_t steady_passes = 0;
    for (std::uint64_t next_try = tuning::generations_in_soup_stepper;
         generation < limits::soup_generations;) {
        StopScope::check();
        tiles->advance(generation, generation + stride, nullptr);
        const std::uint64_t before = std::exchange(population, tiles->totals().population);
        if (population > limits::soup_population) return found(growing_code);
        if (2 * generation <= limits::soup_generations) halfway_population = population;
        steady_passes = population == before ? steady_passes + 1 : 0;
        const bool is_due =
            generation >= next_try || (steady_passes > 1 && std::has_single_bit(steady_passes));
        if (generation >= next_try) next_try = std::min(2 * next_try, limits::soup_generations);
        if (is_due && count_if_ash(map, found)) return;
    }
    found(4 * population > 5 * halfway_population ? growing_code : unsettled_code);
}

}  // namespace life_hpc::detail
