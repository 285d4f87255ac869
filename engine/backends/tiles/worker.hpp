#pragma once

#include "engine/backends/tiles/dense/strip_runner.hpp"
#include "engine/backends/tiles/sparse/islands.hpp"
#include "engine/backends/tiles/sparse/sparse_stepper.hpp"

namespace life_hpc::detail {

/// What one thread works with, and keeps from pass to pass.
struct alignas(64) Worker {
    explicit Worker(const PassContext& context)
        : reader(context.ghosts, context.kernel.rows),
          writer(context, reader, findings),
          strips(context, reader, writer, findings),
          sparse(context, reader, writer, findings),
          islands(context, reader, writer, findings) {}

    /// No other thread may be working on these.
    void run(TileMap& map, std::span<const Patch> patches);

    kernels::Scratch scratch;
    Findings findings;
    TileReader reader;
    TileWriter writer;
    StripRunner strips;
    SparseStepper sparse;
    Islands islands;
};

}  // namespace life_hpc::detail
