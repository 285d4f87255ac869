#pragma once

#include <cstdint>

#include "engine/io/pictures/counts.hpp"
#include "engine/io/pictures/framing.hpp"
#include "engine/io/pictures/palette.hpp"
#include "life_hpc/rule.hpp"

namespace life_hpc::detail {

/// A shade for each count. Any life is at least faintest_shade, and the shades above are spread over the
/// densities that occur, since a soup's differ by only a few per cent.
Raster shade(const CountImage& image);

/// Throws InputError if render() would run out of memory now.
void check_memory_for(const Board& band, const Framing& framing);

/// The finished picture, which under MPI only the leader gets.
Raster render(const Board& band, const Framing& framing, int threads);

/// write_png(), with a note of the rule, and with no grid unless there is room for one.
void write_picture(const std::filesystem::path& path, const Board& board, const Rule& rule,
                   std::uint64_t generation, const View& view, int threads);

}  // namespace life_hpc::detail
