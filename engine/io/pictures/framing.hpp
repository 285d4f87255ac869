#pragma once

#include <cstdint>
#include <optional>

#include "life_hpc/board.hpp"
#include "life_hpc/pictures.hpp"

namespace life_hpc::detail {

/// Which cells a picture shows, and how large: count_cells(board, cells, grid), with each count `zoom` pixels
/// wide.
struct Framing {
    Rect cells;
    Size grid;
    std::int64_t zoom = 1;
    Size pixels;  ///< any beyond the counts are dead
    bool has_lines = false;
    Point cut{};  ///< the pixels, fewer than `zoom`, by which the first counts lie outside the picture

    bool operator==(const Framing&) const = default;
};

/// A rectangle of this size with the same middle, as far as the plane allows.
Rect around(const Rect& cells, Size size);

/// The window, moved as little as keeps the box near its middle: so not back and forth with a ship's phases.
Rect trailing(const Rect& window, const Rect& box);

/// The most pixels in `room` that show the cells undistorted, and enlarged cells all alike.
Size fit_into(const Rect& cells, Size room);

/// Throws InputError if the view cannot be used on any board.
void check_view(const View& view);
/// Throws InputError if the view asks for a grid, and the cells are too small for one.
void check_room_for_grid(const Framing& framing, const View& view);

/// The live box that framing needs. Only what is followed, or on the open plane with no cells chosen, is
/// framed by it, and finding it takes a pass over the board.
Rect box_to_frame(const Board& board, const View& view);

/// The framing of a still picture. `board` gives only the size and boundary. A view that reaches beyond a
/// finite board is cut at its edges; one that misses it is an InputError.
Framing frame_picture(const Board& board, const Rect& live_box, const View& view);

/// Frames the pictures of an animation, all in the same pixels. On the open plane it holds still for as long
/// as the pattern stays in view, so that motion shows; then it moves, and zooms out if it must. It never
/// zooms back in. With `follow` it trails the pattern instead, on any board. `window` is empty at first, and
/// carries that from frame to frame.
Framing frame_moving_picture(const Board& board, const Rect& live_box, const View& view,
                             std::optional<Rect>& window);

/// How an oscillator or a ship comes back to its first shape.
struct Motion {
    std::uint64_t period = 0;  ///< 0 if it is not known to
    Point shift{};
    Rect envelope{};  ///< of all its phases, each moved back by its share of the shift
};

/// A square around the envelope, so many generations on. It keeps pace with a ship to the pixel.
Framing frame_motion(const Motion& motion, std::uint64_t generations, const View& view);

}  // namespace life_hpc::detail
