#pragma once

#include <string>
#include <vector>

#include "life_hpc/pictures.hpp"

namespace life_hpc::cli {

/// Turns a Viewfinder's pictures into coloured text.
class TerminalPainter {
public:
    TerminalPainter(const View& view, int states);

    /// Two rows of pixels for each line of text, as the two halves of a character.
    std::string as_text(const Raster& picture, const Viewfinder& viewfinder) const;

private:
    /// What follows "38;" or "48;" in an escape sequence.
    using Ink = std::string;

    std::vector<Ink> of_density_;
    std::vector<Ink> of_state_;
    /// Of every second dead cell under a grid, since a cell of one pixel has no room for a line. Else empty.
    Ink chequer_;
};

}  // namespace life_hpc::cli
