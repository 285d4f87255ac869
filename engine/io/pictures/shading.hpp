#pragma once

#include <array>
#include <cstdint>

#include "engine/io/pictures/counts.hpp"
#include "engine/io/pictures/framing.hpp"
#include "life_hpc/rule.hpp"

namespace life_hpc::detail {

/// Indices into the palette.
inline constexpr std::uint8_t dead_shade = 0;
inline constexpr std::uint8_t halo_shade = 1;  ///< around specks in a nearly empty density map
inline constexpr std::uint8_t faintest_shade = 2;
inline constexpr std::uint8_t live_shade = 31;
inline constexpr int shade_count = live_shade + 1;

/// Red, green and blue of each shade, and then of the dying states.
std::vector<std::array<std::uint8_t, 3>> palette(int states = 2);
/// With very many states, some share one.
std::uint8_t shade_of_state(int state, int states);

/// A shade for each count. Any life is at least faintest_shade, and the shades above are spread over the
/// densities that occur, since a soup's differ by only a few per cent.
Raster shade(const CountImage& image);

/// Throws InputError if render() would run out of memory now.
void check_memory_for(const Board& band, const Framing& framing);

/// The finished picture, which under MPI only the leader gets.
Raster render(const Board& band, const Framing& framing, int threads);

/// write_png(), with a note of the rule.
void write_picture(const std::filesystem::path& path, const Board& board, const Rule& rule,
                   std::uint64_t generation, const View& view, int threads);

}  // namespace life_hpc::detail
