#include "engine/board/expansion.hpp"
#include "engine/board/states.hpp"
#include "engine/io/pictures/shading.hpp"

namespace life_hpc {

using namespace detail;

namespace {

/// The room's shape, with a power of two of cells to a pixel's side: the least that holds so many cells.
Size filling(Size room, Wide width, Wide height) {
    while ((room.width < width || room.height < height) &&
           std::max(room.width, room.height) <= farthest_cell / 2)
        room = {2 * room.width, 2 * room.height};
    return room;
}

}  // namespace

Raster Viewfinder::look(const Board& board, Size room) {
    for (const std::int64_t side : {room.width, room.height})
        check_view({.image_size = static_cast<int>(std::clamp<std::int64_t>(side, -1, INT32_MAX))});
    const Topology& topology = topology_of(board);
    const bool resized = std::exchange(room_, room) != room;
    if (topology.endless() && !view_.cells) {
        // It holds still for as long as the pattern stays in sight, so that motion shows.
        const Rect live = board.live_box();
        if (!window_ || resized || (live.width != 0 && !contains(*window_, live))) {
            const bool grows = window_ && !resized;
            window_ =
                around(live, filling(room, std::max(live.width, grows ? window_->width : 0), live.height));
        }
    } else if (steered_ && !topology.endless()) {
        Rect& cells = *view_.cells;
        cells.width = std::min(cells.width, board.width());
        cells.height = std::min(cells.height, board.height());
        cells = {std::clamp<std::int64_t>(cells.x, 0, board.width() - cells.width),
                 std::clamp<std::int64_t>(cells.y, 0, board.height() - cells.height), cells.width,
                 cells.height};
    }
    const Rect cells = frame_picture(board, {}, {view_.cells ? view_.cells : window_}).cells;
    shown_ = topology.to_user(cells);
    Raster picture = shade(count_cells(board, cells, fit_into(cells, room), threads_));
    for (std::uint8_t& pixel : picture.pixels)
        pixel =
            pixel < faintest_shade ? 0 : 1 + (pixel - faintest_shade) * 254 / (live_shade - faintest_shade);
    states_.clear();
    if (board.states() > 2 && picture.size.width >= cells.width && picture.size.height >= cells.height)
        states_ = states_under(board, cells, picture.size, threads_);
    return picture;
}

std::array<std::uint8_t, 3> colour_of_state(int state, int states) {
    if (state < 0 || state >= states || states < 2 || states > Rule::most_states) refuse_state(state, states);
    return palette(states)[shade_of_state(state, states)];
}

void Viewfinder::pan(int right, int down) {
    if (shown_.width == 0) return;
    const auto shifted = [](Wide first, std::int64_t side, int quarters) {
        const Wide step = std::max<std::int64_t>(side / 4, 1);
        return static_cast<std::int64_t>(
            std::clamp<Wide>(first + step * quarters, -farthest_cell, farthest_cell - side));
    };
    steered_ = true;
    view_.cells = shown_ = {shifted(shown_.x, shown_.width, right), shifted(shown_.y, shown_.height, down),
                            shown_.width, shown_.height};
}

void Viewfinder::zoom(bool in) {
    constexpr int most_pixels_a_cell = 8;
    if (shown_.width == 0) return;
    const bool enlarged = shown_.width <= room_.width && shown_.height <= room_.height;
    Size size = filling(room_, shown_.width, shown_.height);
    if (enlarged) {
        // Rounded down, so that the cells are whole pixels.
        const std::int64_t pixels = std::min(room_.width / shown_.width, room_.height / shown_.height);
        const std::int64_t next = in ? std::min<std::int64_t>(2 * pixels, most_pixels_a_cell) : pixels / 2;
        size = next == 0 ? Size{2 * room_.width, 2 * room_.height}
                         : Size{std::max<std::int64_t>(room_.width / next, 1),
                                std::max<std::int64_t>(room_.height / next, 1)};
    } else {
        size = in ? Size{size.width / 2, size.height / 2} : filling(size, Wide{size.width} + 1, 0);
    }
    steered_ = true;
    view_.cells = shown_ = around(shown_, size);
}

void Viewfinder::fit() {
    steered_ = false;
    view_.cells.reset();
    window_.reset();
}

}  // namespace life_hpc
