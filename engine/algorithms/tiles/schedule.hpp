#pragma once

#include <optional>
#include <span>
#include <vector>

#include "engine/algorithms/tiles/blocking.hpp"
#include "engine/board/grid.hpp"

namespace life_hpc::detail {

/// A rectangle to be advanced. It has its tiles to itself, and begins at a tile's left unless it lies within
/// one.
struct Piece {
    Grid* grid;
    Rect cells;
    int row = 0;  ///< where its upper margin begins in its strip
};

/// Pieces of one width, stacked for one call of a kernel.
struct Strip {
    std::size_t first_piece;
    std::size_t piece_count;
    int sheets;
};

/// What a pass asks of its schedule.
struct PassTerms {
    int depth = 0;
    int threads = 1;           ///< at most
    bool all_threads = false;  ///< even if they are not worth waking
    bool by_tile = false;
    std::optional<bool> whole{};  ///< where the board fits the cache; by default, if that is quicker

    bool operator==(const PassTerms&) const = default;
};

/// The work of a pass, cut to fit the caches and to keep the threads busy.
struct Schedule {
    std::vector<Piece> pieces;
    std::vector<Strip> strips;
    int depth = 0;         ///< generations
    double cost = 0;       ///< as cost_of() has it
    int threads = 1;       ///< as many as are worth waking
    bool by_tile = false;  ///< each piece is one tile, and has one of the kernel's counting bins to itself
    bool whole = false;    ///< the one piece is a whole board, without margins

    std::span<const Piece> pieces_of(const Strip& strip) const {
        return std::span(pieces).subspan(strip.first_piece, strip.piece_count);
    }
};

Schedule make_schedule(std::vector<Piece> pieces, const PassTerms& terms, const Blocking& blocking);
/// Nothing if the board does not fit the cache.
std::optional<Schedule> make_schedule_whole(Grid& grid, int depth, const Blocking& blocking);

/// An estimate from start to end, in the units of cost_of().
double duration_of(const Schedule& schedule, const Blocking& blocking);
/// Whether a generation of these pieces costs less at deepest_depth than at deep_depth.
bool gains_from_deepest(const Schedule& schedule);

}  // namespace life_hpc::detail
