#pragma once

#include <filesystem>

#include "life_hpc/export.hpp"

namespace life_hpc {

/// Whether this is a regular file that begins as HDF5 files do. A pipe is not, and is left unopened.
/// simulation_io.hpp saves and resumes checkpoints.
LIFE_HPC_API bool is_checkpoint(const std::filesystem::path& path);

}  // namespace life_hpc
