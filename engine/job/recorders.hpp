// What a job writes while it runs. Each says when it is next due, so that a slice can end there.
#pragma once

#include <utility>

#include "engine/base/clock.hpp"
#include "engine/io/pictures/encoding.hpp"
#include "engine/run/run_state.hpp"
#include "life_hpc/job.hpp"

namespace life_hpc::detail {

class AnimationRecorder {
public:
    AnimationRecorder(const JobPlan& plan, const RunState& run)
        : run_(run),
          film_(*plan.animation, plan.view, run.threads(), run.ranks()),
          due_{.every = plan.animate_every.value_or(1), .first = run.origin.generation},
          speeds_up_(!plan.animate_every && (plan.until_stable || plan.watched)) {
        constexpr std::uint64_t most_frames = 500;
        if (!plan.animate_every && !speeds_up_ && plan.generations > 0U)
            due_.every += (*plan.generations - 1) / most_frames;
    }

    std::uint64_t next_due() const { return due_.next_after(last_generation_); }
    void record_if_due() {
        if (frames_ == 0 || run_.universe.generation() >= next_due()) record();
    }
    /// The last board always gets a frame.
    void finish() {
        if (frames_ == 0 || run_.universe.generation() != last_generation_) record();
        leader_.conclude([&] { film_.finish(); });
    }

private:
    void record() {
        constexpr int frames_at_one_speed = 100;
        last_generation_ = run_.universe.generation();
        if (++frames_ % frames_at_one_speed == 0 && speeds_up_)
            due_.every += std::min(due_.every, UINT64_MAX - due_.every);
        leader_.together([&] { film_.add_frame(run_.universe.board(), leader_); });
    }

    const RunState& run_;
    Film film_;
    LeaderPart leader_{run_.ranks()};
    Sampling due_;
    bool speeds_up_;  // since the run's length is not known
    std::uint64_t frames_ = 0;
    std::uint64_t last_generation_ = 0;
};

class CheckpointRecorder {
public:
    /// `saved` is the generation that the file holds already. `arrays` gives the state of the job's other
    /// files.
    CheckpointRecorder(const JobPlan& plan, const RunState& run, std::function<NamedArrays()> arrays,
                       std::optional<std::uint64_t> saved)
        : plan_(plan),
          run_(run),
          arrays_(std::move(arrays)),
          saved_(saved),
          last_look_(run.universe.generation()) {}

    void request() { requested_ = true; }
    std::uint64_t next_due() const {
        const Sampling due{.every = plan_.checkpoint_every, .first = run_.origin.generation};
        return due.every == 0 ? UINT64_MAX : due.next_after(last_look_);
    }
    void record_if_due() {
        const std::uint64_t generation = run_.universe.generation();
        if (generation == last_look_) return;
        const bool due = std::exchange(requested_, false) || generation >= next_due() ||
                         (plan_.checkpoint_seconds > 0 && now() - last_time_ >= plan_.checkpoint_seconds);
        last_look_ = generation;
        if (run_.ranks().maximum(due) != 0) record();
    }
    void record() {
        const std::uint64_t generation = run_.universe.generation();
        // Never trade the checkpoint for one that is no further on, as a replay's would be.
        // Only the leader knows whether the last save failed.
        if (run_.ranks().maximum(!saved_ || generation > *saved_ || run_.cycle()) == 0) return;
        last_time_ = now();  // so that a save that fails is not tried again at once
        run_.save(*plan_.checkpoint, arrays_());
        saved_ = generation;
        last_time_ = now();
    }

private:
    const JobPlan& plan_;
    const RunState& run_;
    std::function<NamedArrays()> arrays_;
    std::optional<std::uint64_t> saved_;
    std::uint64_t last_look_;
    double last_time_ = now();
    bool requested_ = false;
};

}  // namespace life_hpc::detail
