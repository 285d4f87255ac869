#pragma once

#include "kernels/kernel.hpp"

namespace life_hpc::kernels {

WindowResult run_window_by_cells(const ChanceWindow& window, WindowIo& io, Scratch& scratch);

}  // namespace life_hpc::kernels
