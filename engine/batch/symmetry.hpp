// apgsearch's soups: 16 x 16 bits of a hash, and for a symmetry their images.
#pragma once

#include <string_view>

#include "engine/analysis/bitmaps/bitmap.hpp"
#include "life_hpc/rule.hpp"

namespace life_hpc::detail {

struct Symmetry;

/// Throws InputError for an unknown name.
const Symmetry& find_symmetry(std::string_view name);
std::string_view name_of_symmetry(const Symmetry& symmetry);
/// Throws InputError unless the rule keeps it.
void check_keeps(const Rule& rule, const Symmetry& symmetry);

/// Its box begins at 0,0, and has up to 32 cells a side.
Bitmap soup_of(std::string_view seed, std::uint64_t number, const Symmetry& symmetry);

}  // namespace life_hpc::detail
