// The kernel contract, fulfilled for any vector type.
#pragma once

#include "kernels/chance/window_run.hpp"
#include "kernels/planes/plane_wavefront.hpp"
#include "kernels/planes/square_planes.hpp"
#include "kernels/vector/side_by_side.hpp"
#include "kernels/vector/sparse_step.hpp"
#include "kernels/vector/square.hpp"
#include "kernels/vector/wavefront.hpp"
#include "kernels/vector/whole_board.hpp"

namespace life_hpc::kernels {

template <class Run, class Job, class... Means>
auto run_job(const Job& job, Means&... means) {
    return Run(job, means...).run();
}

template <class Isa>
void run_strip(const StripTask& task, StripIo& io, Scratch& scratch) {
    (task.automaton ? run_job<PlaneWavefront<Isa>, StripTask, StripIo, Scratch>
                    : run_job<Wavefront<Isa>, StripTask, StripIo, Scratch>)(task, io, scratch);
}

template <class Isa>
constexpr Kernel vector_kernel(std::string_view name, Circuits circuits, bool (*supported)()) {
    return {name,
            lanes<Isa>,
            Layout<Isa>::joins_ends,
            circuits,
            supported,
            run_strip<Isa>,
            run_job<WholeBoardRun<Isa>, WholeBoard, StripIo, Scratch>,
            run_job<SideBySideRun<Isa>, SideBySide, Scratch>,
            run_job<WindowRun<Isa>, ChanceWindow, WindowIo, Scratch>,
            run_job<SparseRun<Isa>, SparseStep, Scratch>,
            step_square<Isa>,
            step_planes<Isa>,
            row_functions<Isa>};
}

}  // namespace life_hpc::kernels
