#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "engine/io/files/atomic_file.hpp"
#include "life_hpc/geometry.hpp"

struct GifFileType;

namespace life_hpc::detail {

/// A looping GIF, written frame by frame, complete or untouched. All methods throw InputError or
/// ResourceError.
class GifEncoder {
public:
    /// `palette` has red, green and blue for up to 256 colours.
    GifEncoder(const std::filesystem::path& path, std::span<const std::uint8_t> palette,
               int centiseconds_a_frame);
    ~GifEncoder();

    /// Indices into the palette, row by row. Every frame must have the size of the first.
    void add_frame(Size size, std::span<const std::uint8_t> pixels);
    void finish();

private:
    void start(Size size);
    Rect changed_part(std::span<const std::uint8_t> pixels) const;
    void require(bool done) const;

    std::string name_;
    AtomicFile file_;
    std::vector<std::uint8_t> palette_;
    int centiseconds_;
    GifFileType* gif_ = nullptr;
    Size size_;
    std::vector<std::uint8_t> last_frame_;
    bool ended_ = false;
    std::string encoded_;  // giflib hands over a few bytes at a time, and no exception may pass through it
};

}  // namespace life_hpc::detail
