// What the readers of arrays and images share. None of them allocates by a header's word.
#pragma once

#include <array>
#include <span>

#include "engine/io/patterns/builder.hpp"

namespace life_hpc::detail {

/// Cells are read in pieces of at most this many, which is a multiple of 64.
inline constexpr std::int64_t raster_piece = 1 << 14;

/// Checks the size against the limits, and begins a board of it. The input may expand to so many bytes a
/// cell.
void begin_raster(ByteInput& input, PatternBuilder& builder, Size size, std::size_t cell_bytes);

/// Paints a plane of cells of one byte each from `start` to the right.
void paint_bytes(PatternBuilder& builder, Point start, std::span<const std::uint8_t> cells, int plane = 0);

/// Turns an image's pixels into cells, and says at the end what was doubtful about them.
class PixelPainter {
public:
    /// The level of a pixel that is dead whichever shade is alive.
    static constexpr std::int32_t transparent = -1;

    /// Levels run from 0, which is black, to `white`.
    PixelPainter(ByteInput& input, PatternBuilder& builder, Size size, std::int32_t white,
                 bool dark_by_default);

    /// Up to raster_piece pixels of a row, `step` columns apart.
    void paint(Point start, std::span<const std::int32_t> levels, int step = 1);
    void finish();

private:
    ByteInput& input_;
    PatternBuilder& builder_;
    Size size_;
    std::int32_t white_;
    std::int32_t darkest_alive_ = 0;
    std::int32_t lightest_alive_ = 0;
    std::vector<std::int32_t> levels_;  // the first three
    std::int64_t population_ = 0;
    std::array<std::uint8_t, raster_piece> cells_{};
};

}  // namespace life_hpc::detail
