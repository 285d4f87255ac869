#pragma once

#include "engine/io/checkpoint/frames_file.hpp"
#include "engine/run/run_state.hpp"
#include "engine/run/starting.hpp"

namespace life_hpc::detail {

/// The cells of a job's frames, in the tile map's coordinates. Throws InputError if they cannot be recorded.
Rect framed_cells(const JobPlan& plan, const Board& board, const Communicator& ranks);

/// Does a job's --frames. Like the other recorders, it says when it is next due, so that a slice can end
/// there.
class FrameRecorder {
public:
    FrameRecorder(const JobPlan& plan, const RunState& run, JobStart& start);

    std::uint64_t next_due() const { return due_.next_after(last_.value_or(due_.first)); }
    void record_if_due();
    /// For a checkpoint; empty but on the leader.
    std::vector<std::uint64_t> state();
    /// The last board always gets a frame.
    void finish();

private:
    void record();
    Board gather_view() const;

    const RunState& run_;
    Rect cells_;
    Sampling due_;
    std::optional<std::uint64_t> last_;
    std::optional<FramesFile> file_;
    LeaderPart leader_;
};

}  // namespace life_hpc::detail
