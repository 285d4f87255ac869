#pragma once

#include "life_hpc/pictures.hpp"

namespace life_hpc::detail {

/// Indices into the palette.
inline constexpr std::uint8_t dead_shade = 0;
inline constexpr std::uint8_t halo_shade = 1;           ///< around specks in a nearly empty density map
inline constexpr std::uint8_t line_shade = halo_shade;  ///< of a grid, which no such map has
inline constexpr std::uint8_t faintest_shade = 2;
inline constexpr std::uint8_t live_shade = 31;
inline constexpr int shade_count = live_shade + 1;

/// The colour of each shade, and then of the dying states. Throws InputError unless the view's suit the
/// states.
std::vector<Colour> palette(int states = 2, const View& view = {});
/// With very many states, some share one.
std::uint8_t shade_of_state(int state, int states);

}  // namespace life_hpc::detail
