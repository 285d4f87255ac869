#pragma once

#include "engine/algorithms/tiles/hopper.hpp"
#include "engine/algorithms/tiles/islands.hpp"
#include "engine/algorithms/tiles/strip_runner.hpp"

namespace life_hpc::detail {

/// What one thread works with, and keeps from pass to pass.
struct alignas(64) Worker {
    explicit Worker(const PassContext& context)
        : reader(context.ghosts, context.kernel.rows),
          writer(context, reader, findings),
          strips(context, reader, writer, findings),
          hopper(context, reader, writer, findings),
          islands(context, reader, writer, findings) {}

    /// No other thread may be working on these.
    void run(Grid& grid, std::span<const Patch> patches);

    kernels::Scratch scratch;
    Findings findings;
    TileReader reader;
    TileWriter writer;
    StripRunner strips;
    Hopper hopper;
    Islands islands;
};

}  // namespace life_hpc::detail
