#include "engine/io/pictures/encoding.hpp"

#include <png.h>

#include <memory>
#include <utility>

#include "engine/base/format.hpp"
#include "life_hpc/error.hpp"
#include "life_hpc/pictures.hpp"

namespace life_hpc {
namespace detail {

void encode_png(const std::filesystem::path& path, const Picture& picture) {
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
    if (png_image_write_to_memory(&image, bytes.get(), &size, 0, picture.shades.data(), 0,
                                  palette().data()) == 0) {
        throw ResourceError(
            fmt::format("cannot write {}: {}", path.string(), static_cast<const char*>(image.message)));
    }
    file.write({bytes.get(), size});
    file.commit();
}

GifEncoder animation_encoder(const std::filesystem::path& path) {
    constexpr int centiseconds_a_frame = 8;
    return {path, palette(), centiseconds_a_frame};
}

}  // namespace detail

void write_png(const std::filesystem::path& path, const Board& board, const View& view, int threads) {
    detail::encode_png(
        path,
        detail::render(board, detail::frame_picture(board, detail::box_to_frame(board), view), threads));
}

struct Animation::State {
    detail::Camera camera;
    detail::GifEncoder encoder;
    int threads;
};

Animation::Animation(const std::filesystem::path& path, const View& view, int threads)
    : state_(new State{detail::Camera(view), detail::animation_encoder(path), threads}) {}
Animation::Animation(Animation&& other) noexcept = default;
Animation& Animation::operator=(Animation&& other) noexcept = default;
Animation::~Animation() = default;

void Animation::add_frame(const Board& board) {
    const detail::Picture picture =
        detail::render(board, state_->camera.frame(board, detail::box_to_frame(board)), state_->threads);
    state_->encoder.add_frame(picture.size, picture.shades);
}

void Animation::finish() { state_->encoder.finish(); }

}  // namespace life_hpc
