#pragma once

#include "engine/backends/tiles/stepper.hpp"
#include "engine/run/run_state.hpp"

namespace life_hpc::test {

/// A simulation on any kernel and with any tactics, whose stepper a test can question.
class SteppedSimulation : public Simulation {
public:
    SteppedSimulation(Board board, const Rule& rule, const kernels::Kernel& kernel,
                      const Options& options = {}, const detail::Tactics& tactics = {})
        : Simulation(Board(1, 1)) {
        const auto make = [this, &kernel, tactics](detail::TileMap& map, const detail::Setup& asked) {
            auto stepper = std::make_unique<detail::TileStepper>(map, asked, kernel, tactics);
            stepper_ = stepper.get();
            return stepper;
        };
        const detail::Setup setup{detail::model_of(board, rule), options};
        Simulation::operator=(detail::make_simulation(std::move(board), detail::Origin{}, setup, make));
    }

    detail::PassReport last_pass() const { return stepper_->last_pass(); }
    /// In one call of the stepper, where run() would cut it into slices.
    std::vector<Activity> advance_with_activity(std::uint64_t generations, const Sampling& sampling) {
        detail::SampleLog log{.sampling = sampling, .counts_turnover = true};
        detail::SimulationAccess::state(*this).advance(generations, &log);
        return log.activity;
    }
    std::uint64_t running_digest() { return stepper_->running_digest(); }

private:
    detail::TileStepper* stepper_ = nullptr;
};

}  // namespace life_hpc::test
