#pragma once

#include <span>
#include <vector>

#include "engine/grid.hpp"
#include "kernels/kernel.hpp"

namespace life_hpc::detail {

/// A rectangle to be advanced. It has its tiles to itself, and begins at a tile's left unless it lies within
/// one.
struct Piece {
    Grid* grid;
    Rect cells;
    int row = 0;  ///< where its upper margin begins in its strip
};

/// Pieces of one width, stacked for one sweep of a kernel.
struct Strip {
    std::size_t first_piece;
    std::size_t piece_count;
    int planes;
};

/// The work of a pass, cut to fit the caches and to keep the threads busy.
struct Schedule {
    std::vector<Piece> pieces;
    std::vector<Strip> strips;
    int depth = 0;         ///< generations
    double cost = 0;       ///< as cost_of() has it
    int threads = 1;       ///< as many as are worth waking
    bool by_tile = false;  ///< each piece is one tile, and has one of the kernel's counting bands to itself

    std::span<const Piece> pieces_of(const Strip& strip) const {
        return std::span(pieces).subspan(strip.first_piece, strip.piece_count);
    }
};

/// Block sizes that suit a kernel on this processor's caches.
struct Blocking {
    explicit Blocking(const kernels::Kernel& kernel);
    /// The columns of a strip that fit the L1 cache.
    int batch(int planes) const;

    int rows_per_plane;
    int max_planes;  ///< so that a sweep stays in the L2 cache
    long l1_bytes;
};

Schedule make_schedule(std::vector<Piece> pieces, int depth, const Blocking& blocking, int threads);
Schedule make_schedule_by_tile(std::vector<Piece> tiles, int depth, const Blocking& blocking, int threads);

}  // namespace life_hpc::detail
