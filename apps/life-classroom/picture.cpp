#include "picture.hpp"

#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <array>

#include "life_hpc/pictures.hpp"
#include "text.hpp"

namespace classroom {
namespace {

struct Shade {
    int terminal_colour;  // among the 256 that terminals share
    std::array<std::uint8_t, 3> rgb;
    const char* characters;  // two, which make a square
};

/// By age: white, then from pale blue to navy.
constexpr std::array<Shade, 8> shades{{{231, {255, 255, 255}, " ·"},
                                       {153, {175, 215, 255}, "░░"},
                                       {111, {135, 175, 255}, "▒▒"},
                                       {69, {95, 135, 255}, "▒▒"},
                                       {27, {0, 95, 255}, "▓▓"},
                                       {20, {0, 0, 215}, "▓▓"},
                                       {18, {0, 0, 135}, "▓▓"},
                                       {17, {0, 0, 95}, "██"}}};
constexpr int oldest = shades.size() - 1;

constexpr int gif_side = 480;  // in pixels, unless the board has more cells than that
constexpr std::uint64_t max_gif_pixels = 2'500'000'000;

}  // namespace

void grow_older(Ages& ages, const Cells& cells) {
    for (int row = 0; row < ages.rows(); ++row) {
        for (int column = 0; column < ages.columns(); ++column) {
            std::uint8_t& age = ages.at(row, column);
            age = cells.at(row, column) ? std::min(age + 1, oldest) : 0;
        }
    }
}

std::string shaded_picture(const Ages& ages) {
    std::string text;
    for (int row = 0; row < ages.rows(); ++row) {
        for (int column = 0; column < ages.columns(); ++column)
            text += shades[ages.at(row, column)].characters;
        text += '\n';
    }
    return text;
}

std::string coloured_picture(const Ages& ages) {
    int rows = ages.rows(), columns = ages.columns();
    winsize terminal{};
    if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &terminal) == 0 && terminal.ws_row > 3 && terminal.ws_col > 1) {
        rows = std::min(rows, terminal.ws_row - 3);  // the heading, the note below and the cursor
        columns = std::min(columns, terminal.ws_col / 2);
    }
    std::string text;
    for (int row = 0; row < rows; ++row) {
        for (int column = 0; column < columns; ++column) {
            text += fmt::format("\033[48;5;{}m  ", shades[ages.at(row, column)].terminal_colour);
        }
        text += "\033[0m\n";
    }
    if (rows < ages.rows() || columns < ages.columns()) {
        text += fmt::format("Top left {}x{}; --gif saves it all\n", rows, columns);
    }
    return text;
}

void save_gif(const std::string& path, std::uint64_t generations, int centiseconds_each,
              const std::function<const Ages&()>& next_picture) {
    std::vector<std::array<std::uint8_t, 3>> palette;
    for (const Shade& shade : shades) palette.push_back(shade.rgb);
    life_hpc::GifWriter gif(path, palette, centiseconds_each);
    const Ages* ages = &next_picture();
    const int scale = std::max(1, gif_side / std::max(ages->rows(), ages->columns()));
    const int width = ages->columns() * scale, height = ages->rows() * scale;
    const std::uint64_t max_frames = max_gif_pixels / height / width;
    if (generations >= max_frames)
        refuse("a GIF of this board holds at most {} generations, not {}", max_frames - 1, generations);

    for (std::uint64_t generation = 0; generation <= generations; ++generation) {
        if (generation > 0) ages = &next_picture();
        life_hpc::Raster frame{{width, height}};
        for (int y = 0; y < height; ++y) {
            for (int x = 0; x < width; ++x) frame.pixels.push_back(ages->at(y / scale, x / scale));
        }
        gif.add_frame(frame);
    }
    gif.finish();
}

}  // namespace classroom
