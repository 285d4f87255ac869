#include "engine/base/format.hpp"
#include "engine/io/files/atomic_file.hpp"
#include "engine/io/pictures/gif_encoder.hpp"

namespace life_hpc {

struct GifWriter::State {
    std::string name;
    detail::GifEncoder encoder;
    detail::AtomicFile file;
    bool has_ended = false;  ///< after a failure too, so that a file with a gap is never committed
};

GifWriter::GifWriter(const std::filesystem::path& path, std::span<const Colour> palette,
                     int centiseconds_a_frame)
    : state_(new State{path, {path, palette, centiseconds_a_frame}, detail::AtomicFile(path)}) {}
GifWriter::GifWriter(GifWriter&& other) noexcept = default;
GifWriter& GifWriter::operator=(GifWriter&& other) noexcept = default;
GifWriter::~GifWriter() = default;

void GifWriter::add_frame(const Raster& frame) {
    if (state_->has_ended) detail::refuse("cannot add a frame to {}: it has ended", state_->name);
    try {
        state_->file.write(state_->encoder.encode(frame));
    } catch (const InputError&) {  // it has encoded nothing
        throw;
    } catch (...) {
        state_->has_ended = true;
        throw;
    }
}

void GifWriter::finish() {
    if (state_->has_ended || !state_->encoder.has_frames())
        detail::refuse("cannot finish {}: it has {}", state_->name,
                       state_->has_ended ? "ended" : "no frames");
    state_->has_ended = true;
    state_->file.write(detail::GifEncoder::trailer);
    state_->file.commit();
}

}  // namespace life_hpc
