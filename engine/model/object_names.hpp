// What people call the common objects.
#pragma once

#include <string_view>

namespace life_hpc::detail {

/// Empty unless it is one of the common objects.
std::string_view name_of(std::string_view apgcode);

/// The RLE or apgcode that a name stands for, whatever its case, spaces, hyphens and underscores; or empty.
std::string_view pattern_named(std::string_view name);

}  // namespace life_hpc::detail
