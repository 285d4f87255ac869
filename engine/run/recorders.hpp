// What a job writes while it runs. Each says when it is next due, so that a slice can end there.
#pragma once

#include "engine/io/pictures/encoding.hpp"
#include "engine/io/text/stats_file.hpp"
#include "life_hpc/job.hpp"

namespace life_hpc::detail {

inline constexpr auto stats_array = "stats";

class FrameRecorder {
public:
    FrameRecorder(const JobPlan& plan, const Simulation& simulation);

    /// The first call always records.
    void record_if_due(const Simulation& simulation);
    std::uint64_t next_due(std::uint64_t generation) const { return due_.next_after(generation); }
    /// The last board always gets a frame.
    void finish(const Simulation& simulation);

private:
    void record(const Simulation& simulation);

    Film film_;
    Sampling due_;
    bool speeds_up_;
    std::uint64_t frames_ = 0;
    std::uint64_t last_generation_ = 0;
};

class CheckpointRecorder {
public:
    /// `saved` is the generation that the file holds already.
    CheckpointRecorder(const JobPlan& plan, const Simulation& simulation, std::optional<std::uint64_t> saved);

    void request() { requested_ = true; }
    /// `stats` may be null.
    void record_if_due(const Simulation& simulation, StatsFile* stats);
    void record(const Simulation& simulation, StatsFile* stats);
    std::uint64_t next_due(std::uint64_t generation) const { return due_.next_after(generation); }

private:
    std::string path_;
    Sampling due_;
    double every_seconds_;
    std::optional<std::uint64_t> saved_generation_;
    std::uint64_t last_look_;
    double last_time_;
    bool requested_ = false;
};

}  // namespace life_hpc::detail
