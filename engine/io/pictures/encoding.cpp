#include "engine/io/pictures/encoding.hpp"

#include <cgif.h>
#include <fmt/core.h>
#include <png.h>

#include <memory>
#include <utility>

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

GifEncoder::~GifEncoder() {
    if (gif_ != nullptr) cgif_close(gif_);
}

void GifEncoder::start(Size size) {
    auto colours = palette();
    CGIF_Config config{};
    config.pGlobalPalette = colours.data();
    config.numGlobalPaletteEntries = shade_count;
    config.attrFlags = CGIF_ATTR_IS_ANIMATED;
    config.numLoops = CGIF_INFINITE_LOOP;
    config.width = size.width;
    config.height = size.height;
    config.pContext = &encoded_;
    config.pWriteFn = [](void* encoded, const std::uint8_t* bytes, std::size_t count) {
        try {
            static_cast<std::string*>(encoded)->append(reinterpret_cast<const char*>(bytes), count);
            return 0;
        } catch (const std::bad_alloc&) {
            return -1;
        }
    };
    size_ = size;
    gif_ = cgif_newgif(&config);
    write_encoded(gif_ != nullptr ? CGIF_OK : CGIF_EALLOC);
}

void GifEncoder::add_frame(const Picture& picture) {
    constexpr int hundredths_per_frame = 8;
    if (ended_) throw InputError(fmt::format("cannot add a frame to {}: it has ended", name_));
    if (gif_ == nullptr) start(picture.size);
    if (picture.size != size_)
        throw InputError(fmt::format("the frames of {} must all be of one size", name_));
    CGIF_FrameConfig frame{};
    frame.pImageData = const_cast<std::uint8_t*>(picture.shades.data());  // cgif only copies it
    frame.genFlags = CGIF_FRAME_GEN_USE_DIFF_WINDOW;
    frame.delay = hundredths_per_frame;
    write_encoded(cgif_addframe(gif_, &frame));
}

void GifEncoder::finish() {
    if (ended_ || gif_ == nullptr) {
        throw InputError(fmt::format("cannot finish {}: it has {}", name_, ended_ ? "ended" : "no frames"));
    }
    write_encoded(cgif_close(std::exchange(gif_, nullptr)));
    ended_ = true;
    file_.commit();
}

void GifEncoder::write_encoded(int status) {
    ended_ = true;  // and stays so after a failure, so that a file with a gap is never committed
    if (status != CGIF_OK)
        throw ResourceError(fmt::format("cannot write {}: GIF encoder error {}", name_, status));
    file_.write(encoded_);
    encoded_.clear();
    ended_ = false;
}

}  // namespace detail

namespace {

/// Only the open plane is framed by its live cells, and finding them takes a pass over the board.
Rect box_to_frame(const Board& board) {
    return board.boundary() == Boundary::open ? board.live_box() : Rect{};
}

}  // namespace

void write_png(const std::filesystem::path& path, const Board& board, const View& view, int threads) {
    detail::encode_png(
        path, detail::render(board, detail::frame_picture(board, box_to_frame(board), view), threads));
}

struct Animation::State {
    detail::Camera camera;
    detail::GifEncoder encoder;
    int threads;
};

Animation::Animation(const std::filesystem::path& path, const View& view, int threads)
    : state_(new State{detail::Camera(view), detail::GifEncoder(path), threads}) {}
Animation::Animation(Animation&& other) noexcept = default;
Animation& Animation::operator=(Animation&& other) noexcept = default;
Animation::~Animation() = default;

void Animation::add_frame(const Board& board) {
    state_->encoder.add_frame(
        detail::render(board, state_->camera.frame(board, box_to_frame(board)), state_->threads));
}

void Animation::finish() { state_->encoder.finish(); }

}  // namespace life_hpc
