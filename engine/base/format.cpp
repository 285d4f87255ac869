#include "engine/base/format.hpp"

#include <strings.h>

#include <algorithm>
#include <array>
#include <filesystem>

namespace life_hpc::detail {

std::string format_bytes(double bytes) {
    constexpr std::array units{"bytes", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
    std::size_t unit = 0;
    for (; bytes >= 1024 && unit + 1 < units.size(); ++unit) bytes /= 1024;
    return fmt::format("{:.{}f} {}", bytes, unit == 0 ? 0 : 1, units[unit]);
}

bool has_extension(const std::string& path, const char* extension) {
    return strcasecmp(std::filesystem::path(path).extension().c_str(), extension) == 0;
}

std::vector<std::string_view> split(std::string_view text, char separator) {
    std::vector<std::string_view> parts;
    for (std::size_t end = 0; end != std::string_view::npos;
         text.remove_prefix(std::min(end + 1, text.size()))) {
        end = text.find(separator);
        parts.push_back(text.substr(0, end));
    }
    return parts;
}

}  // namespace life_hpc::detail
