#include "engine/base/format.hpp"
#include "engine/io/pictures/shading.hpp"

namespace life_hpc {
namespace {

/// The most pixels in `room` that show the cells undistorted, and enlarged cells all alike.
Size fit(const Rect& cells, Size room) {
    const std::int64_t zoom = std::min(room.width / cells.width, room.height / cells.height);
    if (zoom > 0) return {cells.width * zoom, cells.height * zoom};
    if (cells.width * room.height > cells.height * room.width)
        return {room.width, std::max<std::int64_t>(1, cells.height * room.width / cells.width)};
    return {std::max<std::int64_t>(1, cells.width * room.height / cells.height), room.height};
}

}  // namespace

Viewfinder::Viewfinder(const View& view, int threads)
    : camera_(std::make_unique<detail::Camera>(view)), threads_(threads) {}
Viewfinder::Viewfinder(Viewfinder&& other) noexcept = default;
Viewfinder& Viewfinder::operator=(Viewfinder&& other) noexcept = default;
Viewfinder::~Viewfinder() = default;

Raster Viewfinder::look(const Board& board, Size room) {
    using namespace detail;
    if (std::min(room.width, room.height) < 1 || std::max(room.width, room.height) > View::max_image_size)
        throw InputError(fmt::format("a picture cannot be {}x{}: each side must be from 1 to {}", room.width,
                                     room.height, View::max_image_size));
    const Rect cells = camera_->frame(board, box_to_frame(board)).cells;
    Raster picture = shade(count_cells(board, cells, fit(cells, room), threads_));
    for (std::uint8_t& pixel : picture.pixels)
        pixel =
            pixel < faintest_shade ? 0 : 1 + (pixel - faintest_shade) * 254 / (live_shade - faintest_shade);
    return picture;
}

}  // namespace life_hpc
