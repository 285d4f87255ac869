#pragma once

#include <array>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "life_hpc/board.hpp"

namespace life_hpc {

/// What a picture shows.
struct View {
    static constexpr int max_image_size = 16384;

    /// In the board's coordinates. Default: the whole board, or on the open plane the live cells' box.
    std::optional<Rect> cells{};
    /// The most pixels on the longer side. Enlarged cells are all the same whole number of pixels wide.
    int image_size = 1024;
};

/// Where a pixel covers many cells, its colour shows their density. Zero threads means all.
/// The file ends up complete or untouched. Throws InputError or ResourceError.
LIFE_HPC_API void write_png(const std::filesystem::path& path, const Board& board, const View& view = {},
                            int threads = 0);

/// A byte for each pixel.
struct Raster {
    Size size{};
    std::vector<std::uint8_t> pixels{};  ///< row by row
};

/// Red, green and blue, as pictures have them. Throws InputError unless it is one of the states.
LIFE_HPC_API std::array<std::uint8_t, 3> colour_of_state(int state, int states);

/// Pictures of a run for a display of your own. With no cells chosen they show the whole board. On the open
/// plane they follow the pattern, at one cell a pixel for as long as it fits.
class LIFE_HPC_API Viewfinder {
public:
    explicit Viewfinder(const View& view = {}, int threads = 0) : view_(view), threads_(threads) {}

    /// As much of `room` as shows the cells undistorted. A pixel is 0 without life, and else up to 255 by its
    /// density. Throws InputError.
    Raster look(const Board& board, Size room);
    /// In the board's coordinates: the cells of the last look.
    Rect shown() const { return shown_; }
    /// The state under each of its pixels. Empty with two states, or where a pixel has several cells.
    const std::vector<std::uint8_t>& states() const { return states_; }

    /// After a first look, these move the view, which then stays put. A pan is in quarters of the picture.
    void pan(int right, int down);
    void zoom(bool in);
    /// Back to the whole board or pattern.
    void fit();

private:
    View view_;
    int threads_;
    std::optional<Rect> window_;
    Rect shown_;
    std::vector<std::uint8_t> states_;
    Size room_;
    bool steered_ = false;
};

/// A looping GIF of frames that you have coloured yourself. All methods throw InputError or ResourceError.
class LIFE_HPC_API GifWriter {
public:
    /// `palette` has red, green and blue for up to 256 colours.
    GifWriter(const std::filesystem::path& path, std::span<const std::array<std::uint8_t, 3>> palette,
              int centiseconds_a_frame);
    GifWriter(GifWriter&& other) noexcept;
    GifWriter& operator=(GifWriter&& other) noexcept;
    /// Without finish(), the file is left untouched.
    ~GifWriter();

    /// Its pixels are indices into the palette. Every frame must have the size of the first.
    void add_frame(const Raster& frame);
    void finish();

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace life_hpc
