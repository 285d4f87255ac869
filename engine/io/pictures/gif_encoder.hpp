#pragma once

#include "life_hpc/pictures.hpp"

struct GifFileType;

namespace life_hpc::detail {

/// The bytes of a looping GIF, a frame at a time. Throws InputError or OutOfMemoryError.
class GifEncoder {
public:
    /// After the last frame.
    static constexpr std::string_view trailer = ";";

    /// `name` is for messages.
    GifEncoder(std::string name, std::span<const Colour> palette, int centiseconds_a_frame);
    GifEncoder(const GifEncoder&) = delete;
    ~GifEncoder();

    std::string encode(const Raster& frame);
    /// In place of encoding them again: takes up from so many frames that a file begins with.
    void continue_from(const std::filesystem::path& file, std::uint64_t frames);
    bool has_frames() const { return gif_ != nullptr; }

private:
    void start(Size size);
    Rect changed_part(std::span<const std::uint8_t> pixels) const;
    void require(bool done) const;

    std::string name_;
    std::vector<Colour> palette_;
    int centiseconds_;
    GifFileType* gif_ = nullptr;
    Size size_;
    std::vector<std::uint8_t> last_frame_;
    std::string encoded_;  // giflib hands over a few bytes at a time, and no exception may pass through it
};

}  // namespace life_hpc::detail
