#pragma once

#include <cstdint>
#include <functional>
#include <string>

#include "grid.hpp"

namespace classroom {

/// 0 for an empty cell, 1 at birth, and one more for each generation survived, up to the darkest colour.
using Ages = Grid<std::uint8_t>;

/// Brings the ages up to the generation in `cells`.
void grow_older(Ages& ages, const Cells& cells);

/// The picture in shading characters, for a pipe or a terminal without colour.
std::string shaded_picture(const Ages& ages);

/// The picture in escape codes, cut to the size of the terminal.
std::string coloured_picture(const Ages& ages);

/// Saves generations 0 to `generations`, which `next_picture` gives in turn.
/// Throws InputError or ResourceError, and then leaves the file as it was.
void save_gif(const std::string& path, std::uint64_t generations, int centiseconds_each,
              const std::function<const Ages&()>& next_picture);

}  // namespace classroom
