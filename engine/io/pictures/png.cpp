
#include <png.h>

#include <memory>

#include "engine/base/format.hpp"
#include "engine/base/leader_part.hpp"
#include "engine/board/tile_map.hpp"
#include "engine/io/files/atomic_file.hpp"
#include "engine/io/pictures/shading.hpp"

namespace life_hpc {
namespace detail {
namespace {

void encode_png(const std::filesystem::path& path, const Raster& picture) {
    AtomicFile file(path);
    png_image image{};
    image.version = PNG_IMAGE_VERSION;
    image.width = picture.size.width;
    image.height = picture.size.height;
    image.format = PNG_FORMAT_RGB_COLORMAP;
    image.flags = PNG_IMAGE_FLAG_FAST;
    image.colormap_entries = shade_count;
    png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
    const auto bytes = std::make_unique_for_overwrite<char[]>(size);
    if (png_image_write_to_memory(&image, bytes.get(), &size, 0, picture.pixels.data(), 0,
                                  palette().data()) == 0) {
        throw ResourceError(
            fmt::format("cannot write {}: {}", path.string(), static_cast<const char*>(image.message)));
    }
    file.write({bytes.get(), size});
    file.commit();
}

}  // namespace
}  // namespace detail

void write_png(const std::filesystem::path& path, const Board& board, const View& view, int threads) {
    using namespace detail;
    const Raster picture = render(board, frame_picture(board, box_to_frame(board, view), view), threads);
    LeaderPart(ranks_of(board)).conclude([&] { encode_png(path, picture); });
}

}  // namespace life_hpc
