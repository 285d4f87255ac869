#pragma once

#include "life_hpc/simulation_io.hpp"

namespace life_hpc::detail {

enum class BoardFile { checkpoint, picture, pattern };
/// By its extension. Throws InputError for any other.
BoardFile board_file_kind(const std::string& path);

/// save_simulation(), for a caller that holds any lock. Only a picture heeds the view.
void write_board(const std::string& path, const Simulation& simulation, const View& view);

}  // namespace life_hpc::detail
