#include "apps/cli/terminal_painter.hpp"

#include <algorithm>
#include <cstdlib>

#include "engine/base/format.hpp"

namespace life_hpc::cli {
namespace {

/// One of the 256-colour palette's greys, with the faintest life well above the background.
std::string grey_ink(int density) {
    return fmt::format("5;{}", density == 0 ? 233 : 238 + density * 17 / 255);
}

/// The nearest in that palette's cube of colours.
std::string nearest_ink(const Colour& colour) {
    int place = 0;
    for (const int level : colour) place = 6 * place + (level < 48 ? 0 : std::max((level - 35) / 40, 1));
    return fmt::format("5;{}", 16 + place);
}

/// The very colour, where the terminal says that it has them all.
std::string chosen_ink(const Colour& colour) {
    const char* says = std::getenv("COLORTERM");
    const std::string_view depth = says == nullptr ? "" : says;
    return depth == "truecolor" || depth == "24bit"
               ? fmt::format("2;{};{};{}", colour[0], colour[1], colour[2])
               : nearest_ink(colour);
}

}  // namespace

TerminalPainter::TerminalPainter(const View& view, int states) {
    const bool is_chosen = !view.colours.empty();
    for (int density = 0; density <= 255; ++density)
        of_density_.push_back(is_chosen ? chosen_ink(colour_of_density(density, view.colours))
                                        : grey_ink(density));
    of_state_ = {of_density_.front(), of_density_.back()};
    for (int state = 2; state < states; ++state)
        of_state_.push_back(
            (is_chosen ? chosen_ink : nearest_ink)(colour_of_state(state, states, view.colours)));
    if (view.grid) chequer_ = is_chosen ? chosen_ink(colour_of_density(1, view.colours)) : "5;236";
}

std::string TerminalPainter::as_text(const Raster& picture, const Viewfinder& viewfinder) const {
    const Size size = picture.size;
    const Rect cells = viewfinder.shown();
    const std::vector<std::uint8_t>& states = viewfinder.states();
    const std::int64_t zoom =
        chequer_.empty() ? 0 : std::min(size.width / cells.width, size.height / cells.height);
    const auto ink_at = [&](std::int64_t x, std::int64_t y) -> std::string_view {
        if (y == size.height) return {};
        const std::size_t pixel = y * size.width + x;
        if (zoom > 0 && picture.pixels[pixel] == 0 &&
            (((cells.x + x / zoom) ^ (cells.y + y / zoom)) & 1) != 0)
            return chequer_;
        return states.empty() ? of_density_[picture.pixels[pixel]] : of_state_[states[pixel]];
    };
    std::string text;
    for (std::int64_t y = 0; y < size.height; y += 2) {
        std::pair<std::string_view, std::string_view> inks;
        for (std::int64_t x = 0; x < size.width; ++x) {
            const std::pair next{ink_at(x, y), ink_at(x, y + 1)};
            if (next != inks)
                text += fmt::format("\x1b[38;{};{}{}m", next.first, next.second.empty() ? "49" : "48;",
                                    next.second);
            inks = next;
            text += next.first == next.second ? " " : "▀";
        }
        text += "\x1b[0m\n";
    }
    return text;
}

}  // namespace life_hpc::cli
