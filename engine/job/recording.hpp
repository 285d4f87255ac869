#pragma once

#include "engine/io/text/stats_file.hpp"
#include "engine/job/failures.hpp"
#include "engine/job/frame_recorder.hpp"
#include "engine/job/recorders.hpp"

namespace life_hpc::detail {

/// All that a job writes while it runs, and what follows if some of it fails.
///
/// The run then goes on for its other files. It ends only if none is left, or if later checkpoints could not
/// resume the statistics or frames, since the last one can.
class Recording {
public:
    /// `is_over` if the start is a checkpoint with nothing left to do. The plan must outlive this.
    Recording(const JobPlan& plan, const Simulation& simulation, JobStart& start, bool is_over,
              WarningHook warn);

    /// The caller's hooks, which must outlive the result, with the recording added.
    RunHooks hooks(const RunHooks& theirs);
    void request_checkpoint();
    /// Saves the checkpoint. If that fails after a cancelled run, it throws; else failures() has it.
    void end_run(bool cancelled);

    /// That of the run's last save, if any. The other files give theirs when they are finished.
    Failures failures() const { return last_save_; }
    /// Finishes the files that are streams, or those that are not. What fails may be tried again.
    void finish(bool streams, Failures& failures);

    std::filesystem::path partial_stats() const { return stats_ ? stats_->partial() : ""; }

private:
    void begin_stats(JobStart& start);
    template <class Step>
    void keep_going(bool is_in_checkpoint, const Step& step);
    void add_stats(std::span<const StatsFile::Row> rows);
    void record_if_due();

    const JobPlan& plan_;
    const RunState& run_;
    WarningHook warn_;
    std::function<bool()> cancelled_;  // of the present run
    std::optional<StatsFile> stats_;   // on the leader only
    LeaderPart stats_rows_;
    std::optional<AnimationRecorder> animation_;
    std::optional<FrameRecorder> frames_;
    std::optional<CheckpointRecorder> checkpoints_;
    Failures on_the_way_;
    Failures last_save_;
};

}  // namespace life_hpc::detail
