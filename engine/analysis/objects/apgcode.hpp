#pragma once

#include <string>
#include <string_view>

#include "engine/analysis/bitmaps/bitmap_stepper.hpp"
#include "engine/model/object_names.hpp"

namespace life_hpc::detail {

/// The canonical code of a trimmed bitmap. Of the orientations it takes those that leave the rule as it
/// is, so that the code always stands for the same object.
std::string apgcode_of(const Bitmap& bitmap, const Orbit& orbit, BitmapStepper& stepper,
                       const Rect& bounds = everywhere);
/// For one that is too large to be spelt out, such as "ov_s1200".
std::string oversized_code(const Orbit& orbit, std::uint64_t population);

}  // namespace life_hpc::detail
