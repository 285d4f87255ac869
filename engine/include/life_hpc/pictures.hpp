#pragma once

#include <array>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "life_hpc/board.hpp"

namespace life_hpc {

/// Red, green and blue.
using Colour = std::array<std::uint8_t, 3>;

/// Reads a list such as "white,#203080,f80", of common names and of 6 or 3 hex digits. Throws InputError.
LIFE_HPC_API std::vector<Colour> parse_colours(std::string_view text);

/// What a picture shows.
struct View {
    static constexpr int max_image_size = 16384;

    /// In the board's coordinates. Default: the whole board, or on the open plane the live cells' box.
    std::optional<Rect> cells{};
    /// The most pixels on the longer side. Enlarged cells are all the same whole number of pixels wide.
    int image_size = 1024;
    bool grid = false;  ///< lines between the cells, which need 4 pixels each for that
    /// None, or those of states 0, 1 and so on. Any further states fade from the last to the first.
    std::vector<Colour> colours{};
    bool follow = false;  ///< keeps the live cells in view, in place of `cells`

    bool operator==(const View&) const = default;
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

/// As pictures with a View's `colours` have it. Throws InputError unless it is one of the states.
LIFE_HPC_API Colour colour_of_state(int state, int states, std::span<const Colour> colours = {});
/// Likewise for a pixel of a Viewfinder's.
LIFE_HPC_API Colour colour_of_density(std::uint8_t pixel, std::span<const Colour> colours = {});

/// Pictures of a run for a display of your own. With no cells chosen they show the whole board. On the open
/// plane they show the pattern, at one cell a pixel for as long as it fits. With `follow` they move along
/// with it, on any board.
class LIFE_HPC_API Viewfinder {
public:
    explicit Viewfinder(View view = {}, int threads = 0) : view_(std::move(view)), threads_(threads) {}

    /// As much of `room` as shows the cells undistorted. A pixel is 0 without life, and else up to 255 by its
    /// density. Throws InputError.
    Raster look(const Board& board, Size room);
    /// In the board's coordinates: the cells of the last look.
    Rect shown() const { return shown_; }
    /// The state under each of its pixels. Empty with two states, or where a pixel has several cells.
    const std::vector<std::uint8_t>& states() const { return states_; }

    /// After a first look, these move the view, which then stays put, though a zoom goes on following. A pan
    /// is in quarters of the picture.
    void pan(int right, int down);
    void zoom(bool in);
    /// Back to the whole board or pattern.
    void fit();

private:
    Rect cells_to_show(const Board& board, bool resized);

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
    /// `palette` has up to 256 colours.
    GifWriter(const std::filesystem::path& path, std::span<const Colour> palette, int centiseconds_a_frame);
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
