#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace life_hpc::test {

struct GifFrame {
    int width;
    int height;
    std::vector<std::uint8_t> indices;  ///< row by row
    std::vector<int> colours;           ///< likewise, as 0xRRGGBB
};

/// What a viewer shows after each frame. Throws if the file is not a whole GIF.
std::vector<GifFrame> play_gif(const std::string& path);

}  // namespace life_hpc::test
