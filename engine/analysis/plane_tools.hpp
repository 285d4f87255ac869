#pragma once

#include "engine/analysis/objects/catalogue.hpp"
#include "engine/backends/pacer.hpp"
#include "engine/backends/table.hpp"
#include "engine/base/stopping.hpp"

namespace life_hpc::detail {

/// What one thread needs to run and to judge pieces of the open plane.
struct PlaneTools {
    explicit PlaneTools(const Setup& plane)
        : setup(plane), stepper(plane.model.rule, find_kernel(plane.options.kernel)), catalogue(stepper) {}
    PlaneTools(const PlaneTools&) = delete;

    /// At generation 0.
    Universe start(Board board) const { return {std::move(board), 0, setup, make_algorithm}; }
    /// For a run that is looked at in every generation, where HashLife can gain nothing.
    Setup setup_on_tiles() const {
        Setup on_tiles = setup;
        on_tiles.options.algorithm = "tiles";
        on_tiles.options.memory = 0;
        return on_tiles;
    }
    Universe start_on_tiles(Board board) const {
        return {std::move(board), 0, setup_on_tiles(), make_algorithm};
    }

    const Setup setup;
    BitmapStepper stepper;
    Catalogue catalogue;
};

/// Heeds the StopScope.
inline void run_to(Universe& universe, std::int64_t generation, SampleLog* log = nullptr) {
    advance_promptly(universe, generation, StopScope::check, log);
}

/// Likewise, and adds the population in every generation on the way whose number is a multiple of `every`.
inline void run_counting(Universe& universe, std::int64_t generation, std::vector<std::int64_t>& populations,
                         std::uint64_t every = 1) {
    SampleLog log{{every}};
    run_to(universe, generation, &log);
    for (const Sample& sample : log.samples)
        populations.push_back(static_cast<std::int64_t>(sample.population));
}

}  // namespace life_hpc::detail
