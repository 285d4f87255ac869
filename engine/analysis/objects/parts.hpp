#pragma once

#include "engine/analysis/bitmaps/bitmap_stepper.hpp"

namespace life_hpc::detail {

/// Divides a bitmap that repeats into parts that each do the same when left alone, as a bi-block does into
/// two blocks. They may be divisible in turn. Empty if there is no such division.
std::vector<Bitmap> parts_of(const Bitmap& bitmap, const Orbit& orbit, BitmapStepper& stepper,
                             const Rect& bounds);

}  // namespace life_hpc::detail
