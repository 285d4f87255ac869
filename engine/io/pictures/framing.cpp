#include "engine/io/pictures/framing.hpp"

#include <algorithm>

#include "engine/base/format.hpp"
#include "engine/board/measure.hpp"

namespace life_hpc::detail {
namespace {

Framing fit(const Rect& cells, std::int64_t image_size) {
    const std::int64_t longer = std::max(cells.width, cells.height);
    if (longer <= image_size) {
        const std::int64_t zoom = image_size / longer;
        return {cells, {cells.width, cells.height}, zoom, {cells.width * zoom, cells.height * zoom}};
    }
    const auto scaled = [&](std::int64_t side) {
        return std::max<std::int64_t>(1, (side * image_size + longer / 2) / longer);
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

}  // namespace

Size fit_into(const Rect& cells, Size room) {
    const std::int64_t zoom = std::min(room.width / cells.width, room.height / cells.height);
    if (zoom > 0) return {cells.width * zoom, cells.height * zoom};
    if (cells.width * room.height > cells.height * room.width)
        return {room.width, std::max<std::int64_t>(1, cells.height * room.width / cells.width)};
    return {std::max<std::int64_t>(1, cells.width * room.height / cells.height), room.height};
}

void check_view(const View& view) {
    if (view.image_size < 1 || view.image_size > View::max_image_size)
        refuse("the image size must be from 1 to {} pixels, not {}", View::max_image_size, view.image_size);
    if (!view.cells) return;
    const Rect& cells = *view.cells;
    if (std::min(cells.width, cells.height) < 1 || std::max(cells.width, cells.height) > Board::max_side)
        refuse("a view cannot be {}x{}: each side must be from 1 to {}", cells.width, cells.height,
               Board::max_side);
    if (std::min(cells.x, cells.y) < -Board::max_side || std::max(cells.x, cells.y) > Board::max_side) {
        throw InputError("the view lies outside the board");
    }
}

Rect box_to_frame(const Board& board) {
    return topology_of(board).endless() ? live_box_of(grid_of(board)) : Rect{};
}

Framing frame_picture(const Board& board, const Rect& live_box, const View& view) {
    check_view(view);
    const Topology& topology = topology_of(board);
    const Rect cells = view.cells ? intersect(topology.area(), topology.to_grid(*view.cells))
                                  : topology.shown(or_middle_cell(live_box));
    if (cells.width == 0) refuse("the view lies outside the {}x{} board", board.width(), board.height());
    return fit(cells, view.image_size);
}

Framing frame_moving_picture(const Board& board, const Rect& live_box, const View& view,
                             std::optional<Rect>& window) {
    check_view(view);
    if (view.cells || !topology_of(board).endless()) return frame_picture(board, live_box, view);
    if (!window || (live_box.width != 0 && intersect(live_box, *window) != live_box)) {
        constexpr std::int64_t smallest_side = 32;
        const Rect box = or_middle_cell(live_box);
        const std::int64_t wanted = std::max(box.width, box.height) * 3 / 2;
        const std::int64_t side =
            even_side(std::max(wanted, window ? window->width : smallest_side), view.image_size);
        window = Rect{box.x - (side - box.width) / 2, box.y - (side - box.height) / 2, side, side};
    }
    Framing framing = fit(*window, view.image_size);
    framing.pixels = {view.image_size, view.image_size};
    return framing;
}

}  // namespace life_hpc::detail
