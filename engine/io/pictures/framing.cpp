#include "engine/io/pictures/framing.hpp"

#include <algorithm>

#include "engine/base/format.hpp"
#include "engine/board/expansion.hpp"

namespace life_hpc::detail {
namespace {

constexpr std::int64_t least_zoom_for_grid = 4;

Framing fit(const Rect& cells, const View& view) {
    const std::int64_t image_size = view.image_size;
    const std::int64_t longer = std::max(cells.width, cells.height);
    if (longer <= image_size) {
        const std::int64_t zoom = image_size / longer;
        return {cells,
                {cells.width, cells.height},
                zoom,
                {cells.width * zoom, cells.height * zoom},
                view.grid && zoom >= least_zoom_for_grid};
    }
    const auto scaled = [&](std::int64_t side) {
        return std::max<std::int64_t>(1, (Wide{side} * image_size + longer / 2) / longer);
    };
    const Size grid{scaled(cells.width), scaled(cells.height)};
    return {cells, grid, 1, grid};
}

/// The next side from `side` up at which cells fill the pixels evenly.
std::int64_t even_side(std::int64_t side, std::int64_t image_size) {
    return side <= image_size ? image_size / (image_size / side) : divide_up(side, image_size) * image_size;
}

Rect or_middle_cell(const Rect& live_box) {
    return live_box.width != 0 ? live_box : Rect{Board::max_side / 2, Board::max_side / 2, 1, 1};
}

std::int64_t with_room_to_grow(std::int64_t side) {
    return std::min<Wide>(Wide{side} * 3 / 2, farthest_cell);
}

Framing fit_square(const Rect& window, const View& view) {
    Framing framing = fit(window, view);
    framing.pixels = {view.image_size, view.image_size};
    return framing;
}

Wide divide_down(Wide value, Wide divisor) { return value / divisor - (value % divisor < 0 ? 1 : 0); }

}  // namespace

Rect around(const Rect& cells, Size size) {
    const auto start = [](Wide first, Wide length, Wide side) {
        return static_cast<std::int64_t>(
            std::clamp<Wide>(first - (side - length) / 2, max_side - farthest_cell, farthest_cell - side));
    };
    return {start(cells.x, cells.width, size.width), start(cells.y, cells.height, size.height), size.width,
            size.height};
}

Rect trailing(const Rect& window, const Rect& box) {
    const Rect centred = around(box, {window.width, window.height});
    const auto start = [](std::int64_t present, std::int64_t best, std::int64_t side, std::int64_t length) {
        const std::int64_t slack =
            std::clamp<std::int64_t>((side - length) / 2, 0, std::max<std::int64_t>(side / 16, 2));
        return std::clamp(present, best - slack, best + slack);
    };
    return {start(window.x, centred.x, window.width, box.width),
            start(window.y, centred.y, window.height, box.height), window.width, window.height};
}

Size fit_into(const Rect& cells, Size room) {
    const std::int64_t zoom = std::min(room.width / cells.width, room.height / cells.height);
    if (zoom > 0) return {cells.width * zoom, cells.height * zoom};
    if (Wide{cells.width} * room.height > Wide{cells.height} * room.width)
        return {room.width, std::max<std::int64_t>(1, Wide{cells.height} * room.width / cells.width)};
    return {std::max<std::int64_t>(1, Wide{cells.width} * room.height / cells.height), room.height};
}

void check_view(const View& view) {
    if (view.image_size < 1 || view.image_size > View::max_image_size)
        refuse("the image size must be from 1 to {} pixels, not {}", View::max_image_size, view.image_size);
    if (!view.cells) return;
    if (view.follow) refuse("`follow` cannot be used with `view`, which holds the picture still");
    const Rect& cells = *view.cells;
    if (std::min(cells.width, cells.height) < 1)
        refuse("a view cannot be {}x{}: each side must be at least 1", cells.width, cells.height);
    if (!WideBox::of(cells).within(named_plane)) throw InputError("the view lies outside the board");
}

void check_room_for_grid(const Framing& framing, const View& view) {
    if (view.grid && !framing.has_lines)
        refuse(
            "`grid` needs {} pixels a cell, and {}x{} cells get fewer: choose a larger `image_size` or a "
            "smaller `view`",
            least_zoom_for_grid, framing.cells.width, framing.cells.height);
}

Rect box_to_frame(const Board& board, const View& view) {
    const Topology& topology = topology_of(board);
    return (topology.endless() || view.follow) && !view.cells ? topology.to_map(board.live_box()) : Rect{};
}

Framing frame_picture(const Board& board, const Rect& live_box, const View& view) {
    check_view(view);
    const Topology& topology = topology_of(board);
    if (view.follow && live_box.width != 0) return fit(live_box, view);
    const Rect cells = !view.cells          ? topology.shown(or_middle_cell(live_box))
                       : topology.endless() ? topology.to_map(*view.cells)
                                            : intersect(topology.area(), *view.cells);
    if (cells.width == 0) refuse("the view lies outside the {}x{} board", board.width(), board.height());
    return fit(cells, view);
}

Framing frame_moving_picture(const Board& board, const Rect& live_box, const View& view,
                             std::optional<Rect>& window) {
    check_view(view);
    if (view.cells || !(topology_of(board).endless() || view.follow))
        return frame_picture(board, live_box, view);
    if (window && view.follow && live_box.width != 0) window = trailing(*window, live_box);
    if (!window || (live_box.width != 0 && !contains(*window, live_box))) {
        constexpr std::int64_t smallest_side = 32;
        const Rect box = or_middle_cell(live_box);
        const std::int64_t wanted = with_room_to_grow(std::max(box.width, box.height));
        const std::int64_t side =
            even_side(std::max(wanted, window ? window->width : smallest_side), view.image_size);
        window = around(box, {side, side});
    }
    return fit_square(*window, view);
}

Framing frame_motion(const Motion& motion, std::uint64_t generations, const View& view) {
    constexpr std::int64_t smallest_side = 16;
    const std::int64_t wanted = with_room_to_grow(std::max(motion.envelope.width, motion.envelope.height));
    const std::int64_t side = even_side(std::max(wanted, smallest_side), view.image_size);
    Framing framing = fit_square(around(motion.envelope, {side, side}), view);
    const auto travel = [&](std::int64_t& start, std::int64_t& cut, std::int64_t shift) {
        const Wide pixels = divide_down(Wide{generations} * shift * framing.zoom, motion.period);
        const Wide cells = divide_down(pixels, framing.zoom);
        start = std::clamp<Wide>(start + cells, -farthest_cell, farthest_cell - 2 * side);
        cut = static_cast<std::int64_t>(pixels - cells * framing.zoom);
    };
    travel(framing.cells.x, framing.cut.x, motion.shift.x);
    travel(framing.cells.y, framing.cut.y, motion.shift.y);
    if (framing.zoom > 1) {
        // One more comes in where the cut has made room.
        framing.grid = {++framing.cells.width, ++framing.cells.height};
    }
    return framing;
}

}  // namespace life_hpc::detail
