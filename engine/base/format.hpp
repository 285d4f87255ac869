// fmt::format, from the lightest header that has it, and the spellings that files and programs share.
#pragma once

#include <fmt/core.h>

#if FMT_VERSION >= 110000
#include <fmt/format.h>
#endif

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace life_hpc::detail {

/// For example "1.5 GiB".
std::string format_bytes(double bytes);
inline std::string format_digest(std::uint64_t digest) { return fmt::format("{:016x}", digest); }

/// In either case.
bool has_extension(const std::string& path, const char* extension);
std::vector<std::string_view> split(std::string_view text, char separator);

}  // namespace life_hpc::detail
