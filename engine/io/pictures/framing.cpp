#include "engine/io/pictures/framing.hpp"

#include <algorithm>

#include "engine/base/format.hpp"
#include "engine/board/expansion.hpp"

namespace life_hpc::detail {
namespace {

Framing fit(const Rect& cells, std::int64_t image_size) {
    const std::int64_t longer = std::max(cells.width, cells.height);
    if (longer <= image_size) {
        const std::int64_t zoom = image_size / longer;
        return {cells, {cells.width, cells.height}, zoom, {cells.width * zoom, cells.height * zoom}};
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

}  // namespace

Rect around(const Rect& cells, Size size) {
    const auto start = [](Wide first, Wide length, Wide side) {
        return static_cast<std::int64_t>(
            std::clamp<Wide>(first - (side - length) / 2, max_side - farthest_cell, farthest_cell - side));
    };
    return {start(cells.x, cells.width, size.width), start(cells.y, cells.height, size.height), size.width,
            size.height};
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
    const Rect& cells = *view.cells;
    if (std::min(cells.width, cells.height) < 1)
        refuse("a view cannot be {}x{}: each side must be at least 1", cells.width, cells.height);
    if (!WideBox::of(cells).within(named_plane)) throw InputError("the view lies outside the board");
}

Rect box_to_frame(const Board& board, const View& view) {
    return topology_of(board).endless() && !view.cells ? topology_of(board).to_map(board.live_box()) : Rect{};
}

Framing frame_picture(const Board& board, const Rect& live_box, const View& view) {
    check_view(view);
    const Topology& topology = topology_of(board);
    const Rect cells = !view.cells          ? topology.shown(or_middle_cell(live_box))
                       : topology.endless() ? topology.to_map(*view.cells)
                                            : intersect(topology.area(), *view.cells);
    if (cells.width == 0) refuse("the view lies outside the {}x{} board", board.width(), board.height());
    return fit(cells, view.image_size);
}

Framing frame_moving_picture(const Board& board, const Rect& live_box, const View& view,
                             std::optional<Rect>& window) {
    check_view(view);
    if (view.cells || !topology_of(board).endless()) return frame_picture(board, live_box, view);
    if (!window || (live_box.width != 0 && !contains(*window, live_box))) {
        constexpr std::int64_t smallest_side = 32;
        const Rect box = or_middle_cell(live_box);
        const std::int64_t wanted = with_room_to_grow(std::max(box.width, box.height));
        const std::int64_t side =
            even_side(std::max(wanted, window ? window->width : smallest_side), view.image_size);
        window = around(box, {side, side});
    }
    Framing framing = fit(*window, view.image_size);
    framing.pixels = {view.image_size, view.image_size};
    return framing;
}

}  // namespace life_hpc::detail
