// Writing a board that may be spread over a team. No process ever holds more than its own share.
#pragma once

#include <list>

#include "apps/cli/requests.hpp"
#include "apps/cli/team.hpp"
#include "engine/io/checkpoint/file.hpp"
#include "engine/io/checkpoint/lock.hpp"
#include "engine/io/pictures/shading.hpp"

namespace life_hpc::cli {

/// Checks before a run that all its files can be written, and keeps other runs off its checkpoints.
class OutputClaim {
public:
    /// Throws InputError.
    explicit OutputClaim(const RunRequest& request);

    /// Whether there is a checkpoint to continue from.
    bool resumes() const { return resumes_; }

private:
    std::list<detail::CheckpointLock> locks_;
    bool resumes_ = false;
};

/// Throws InputError if the board is too big for the rows asked for, or lies outside the view.
void check_outputs_suit(const RunRequest& request, const Board& board);

/// Meaningful on the leader only.
detail::Picture draw(Team& team, const detail::Stepper& stepper, const detail::Framing& framing);

void save_checkpoint(Team& team, const std::string& path, const detail::Stepper& stepper,
                     const Origin& origin, const detail::NamedArrays& arrays = {},
                     const Board* first_board = nullptr);
/// Does -o and --print.
void write_outputs(Team& team, const RunRequest& request, const detail::Stepper& stepper,
                   const Origin& origin);

}  // namespace life_hpc::cli
