#include "engine/board/expansion.hpp"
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

Rect moved_onto(const Board& finite, Rect cells) {
    cells.width = std::min(cells.width, finite.width());
    cells.height = std::min(cells.height, finite.height());
    return {std::clamp<std::int64_t>(cells.x, 0, finite.width() - cells.width),
            std::clamp<std::int64_t>(cells.y, 0, finite.height() - cells.height), cells.width, cells.height};
}

}  // namespace

Rect Viewfinder::cells_to_show(const Board& board, bool resized) {
    const bool is_endless = topology_of(board).endless();
    if (view_.cells) {
        if (steered_ && !is_endless) view_.cells = moved_onto(board, *view_.cells);
        return *view_.cells;
    }
    if (!is_endless && !view_.follow) return board.area();
    const Rect live = board.live_box();
    if (resized && !steered_) window_.reset();
    if (!window_) window_ = around(live, filling(room_, live.width, live.height));
    if (view_.follow && live.width != 0) {
        // It zooms back in, as after a ship has crossed a torus's edge, but not for every small change.
        const Size ample = filling(room_, Wide{live.width} * 2, Wide{live.height} * 2);
        if (!steered_ && ample.width < window_->width) window_ = around(live, ample);
        window_ = trailing(*window_, live);
    }
    // Unless it follows, it holds still for as long as the pattern stays in sight, so that motion shows.
    if (!steered_ && live.width != 0 && !contains(*window_, live))
        window_ = around(live, filling(room_, std::max(live.width, window_->width), live.height));
    return is_endless ? *window_ : moved_onto(board, *window_);
}

Raster Viewfinder::look(const Board& board, Size room) {
    for (const std::int64_t side : {room.width, room.height})
        check_view({.image_size = static_cast<int>(std::clamp<std::int64_t>(side, -1, INT32_MAX))});
    const Topology& topology = topology_of(board);
    const bool resized = std::exchange(room_, room) != room;
    const Rect cells = frame_picture(board, {}, {cells_to_show(board, resized)}).cells;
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
    (view_.follow && !view_.cells ? window_ : view_.cells) = shown_ = around(shown_, size);
}

void Viewfinder::fit() {
    steered_ = false;
    view_.cells.reset();
    window_.reset();
}

}  // namespace life_hpc
