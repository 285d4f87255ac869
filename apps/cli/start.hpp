#pragma once

#include <optional>

#include "apps/cli/requests.hpp"
#include "apps/cli/team.hpp"
#include "engine/io/checkpoint/file.hpp"

namespace life_hpc::cli {

/// The names of a checkpoint's arrays.
inline constexpr auto search_array = "until_stable";
inline constexpr auto stats_array = "stats";
inline constexpr auto edge_array = "reached_edge";

/// What a run begins or continues with. The board holds only this process's share.
struct Start {
    Board board;
    Rule rule{};
    std::uint64_t generation = 0;
    Origin origin{};
    bool resumed = false;
    detail::NamedArrays arrays{};
    std::optional<std::uint64_t> saved_generation{};  ///< of the checkpoint that the run continues or replays
    std::optional<Board> first_board{};  ///< under --until-stable, unless the run began with a soup
};

/// From the soup or the INPUT. Throws InputError.
Start start_afresh(const RunRequest& request, Team& team);

/// From the --checkpoint file. Throws InputError if it is damaged or the request contradicts it.
Start resume(const RunRequest& request, Team& team);

}  // namespace life_hpc::cli
