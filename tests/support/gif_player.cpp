#include "tests/support/gif_player.hpp"

#include <gif_lib.h>

#include <memory>
#include <stdexcept>

namespace life_hpc::test {

std::vector<GifFrame> play_gif(const std::string& path) {
    const auto close = [](GifFileType* opened) { DGifCloseFile(opened, nullptr); };
    const std::unique_ptr<GifFileType, decltype(close)> gif(DGifOpenFileName(path.c_str(), nullptr), close);
    if (!gif || DGifSlurp(gif.get()) != GIF_OK) throw std::runtime_error("cannot play " + path);
    const auto pixels = static_cast<std::size_t>(gif->SWidth) * gif->SHeight;
    GifFrame screen{gif->SWidth, gif->SHeight, std::vector<std::uint8_t>(pixels), std::vector<int>(pixels)};
    std::vector<GifFrame> frames;
    for (int frame = 0; frame < gif->ImageCount; ++frame) {
        const GifImageDesc& part = gif->SavedImages[frame].ImageDesc;
        for (int i = 0; i < part.Width * part.Height; ++i) {
            const std::size_t pixel = (part.Top + i / part.Width) * screen.width + part.Left + i % part.Width;
            const GifColorType colour =
                gif->SColorMap->Colors[screen.indices.at(pixel) = gif->SavedImages[frame].RasterBits[i]];
            screen.colours[pixel] = colour.Red << 16 | colour.Green << 8 | colour.Blue;
        }
        frames.push_back(screen);
    }
    return frames;
}

}  // namespace life_hpc::test
