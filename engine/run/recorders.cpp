#include "engine/run/recorders.hpp"

#include <utility>

#include "engine/base/clock.hpp"
#include "engine/run/run_state.hpp"

namespace life_hpc::detail {

FrameRecorder::FrameRecorder(const JobPlan& plan, const Simulation& simulation)
    : film_(*plan.animation, plan.view, simulation.threads(), state_of(simulation).team()),
      due_{.every = plan.animate_every, .first = state_of(simulation).origin.generation},
      speeds_up_(plan.animation_speeds_up) {}

void FrameRecorder::record_if_due(const Simulation& simulation) {
    if (frames_ == 0 || simulation.generation() >= next_due(last_generation_)) record(simulation);
}

void FrameRecorder::record(const Simulation& simulation) {
    constexpr int frames_at_one_speed = 100;
    film_.add_frame(simulation.board());
    last_generation_ = simulation.generation();
    if (++frames_ % frames_at_one_speed == 0 && speeds_up_)
        due_.every += std::min(due_.every, UINT64_MAX - due_.every);
}

void FrameRecorder::finish(const Simulation& simulation) {
    if (frames_ == 0 || simulation.generation() != last_generation_) record(simulation);
    film_.finish();
}

CheckpointRecorder::CheckpointRecorder(const JobPlan& plan, const Simulation& simulation,
                                       std::optional<std::uint64_t> saved)
    : path_(*plan.checkpoint),
      due_{.every = plan.checkpoint_every == 0 ? UINT64_MAX : plan.checkpoint_every,
           .first = state_of(simulation).origin.generation},
      every_seconds_(plan.checkpoint_seconds),
      saved_generation_(saved),
      last_look_(simulation.generation()),
      last_time_(now()) {}

void CheckpointRecorder::record_if_due(const Simulation& simulation, StatsFile* stats) {
    const std::uint64_t before = std::exchange(last_look_, simulation.generation());
    if (before == last_look_) return;
    const bool due = std::exchange(requested_, false) || last_look_ >= next_due(before) ||
                     (every_seconds_ > 0 && now() - last_time_ >= every_seconds_);
    if (state_of(simulation).team().maximum(due) != 0) record(simulation, stats);
}

void CheckpointRecorder::record(const Simulation& simulation, StatsFile* stats) {
    const std::uint64_t generation = simulation.generation();
    // Never trade the checkpoint for one that is no further on, as a replay's would be.
    if (saved_generation_ && generation <= *saved_generation_ && !state_of(simulation).cycle()) return;
    NamedArrays arrays;
    if (stats) arrays[stats_array] = stats->state(generation);
    state_of(simulation).save(path_, std::move(arrays));
    saved_generation_ = generation;
    last_time_ = now();
}

}  // namespace life_hpc::detail
