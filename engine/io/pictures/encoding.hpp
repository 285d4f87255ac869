#pragma once

#include <filesystem>

#include "engine/io/pictures/gif.hpp"
#include "engine/io/pictures/shading.hpp"

namespace life_hpc::detail {

/// Throws InputError or ResourceError.
void encode_png(const std::filesystem::path& path, const Picture& picture);

/// An encoder for Pictures.
GifEncoder animation_encoder(const std::filesystem::path& path);

}  // namespace life_hpc::detail
