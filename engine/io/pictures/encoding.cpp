#include "engine/io/pictures/encoding.hpp"

#include <png.h>

#include <memory>

#include "engine/base/format.hpp"
#include "engine/io/files/atomic_file.hpp"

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

void write_png(const std::filesystem::path& path, const Board& band, const View& view, int threads,
               Communicator& ranks) {
    const Raster picture = render(band, frame_picture(band, box_to_frame(band, view), view), threads, ranks);
    LeaderPart(ranks).conclude([&] { encode_png(path, picture); });
}

Film::Film(const std::filesystem::path& path, const View& view, int threads, Communicator& ranks)
    : view_(view), threads_(threads), ranks_(ranks) {
    constexpr int centiseconds_a_frame = 8;
    check_view(view);
    if (ranks.leads()) encoder_.emplace(path, palette(), centiseconds_a_frame);
}

void Film::add_frame(const Board& band, LeaderPart& leader) {
    const Raster picture =
        render(band, frame_moving_picture(band, box_to_frame(band, view_), view_, window_), threads_, ranks_);
    leader.conclude([&] { encoder_->add_frame(picture); });
}

}  // namespace detail

void write_png(const std::filesystem::path& path, const Board& board, const View& view, int threads) {
    detail::write_png(path, board, view, threads, detail::Communicator::alone());
}

Animation::Animation(const std::filesystem::path& path, const View& view, int threads)
    : film_(std::make_unique<detail::Film>(path, view, threads, detail::Communicator::alone())) {}
Animation::Animation(Animation&& other) noexcept = default;
Animation& Animation::operator=(Animation&& other) noexcept = default;
Animation::~Animation() = default;
void Animation::add_frame(const Board& board) {
    detail::LeaderPart alone(detail::Communicator::alone());
    film_->add_frame(board, alone);
}
void Animation::finish() { film_->finish(); }

}  // namespace life_hpc
