#include "engine/base/format.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <filesystem>

std::string life_hpc::Message::spelt(const std::function<std::string(const Setting&)>& spell) const {
    std::string text;
    std::size_t done = 0;
    for (std::size_t i = 0; i + 1 < backticks.size(); i += 2) {
        const auto inside =
            std::string_view(*this).substr(backticks[i] + 1, backticks[i + 1] - backticks[i] - 1);
        const std::string_view name = inside.substr(0, inside.find('='));
        text += substr(done, backticks[i] - done) +
                spell({name, inside.substr(std::min(name.size() + 1, inside.size()))});
        done = backticks[i + 1] + 1;
    }
    return text + substr(done);
}

namespace life_hpc::detail {

Message compose_from(std::string_view format, fmt::format_args values,
                     std::initializer_list<const Message*> inner) {
    Message message = fmt::vformat(format, values);
    const auto place_of = [&](std::size_t at) { return fmt::vformat(format.substr(0, at), values).size(); };
    const auto* field = inner.begin();
    for (std::size_t at = 0; at < format.size(); ++at) {
        if (format[at] == '`') message.backticks.push_back(place_of(at));
        if (const Message* value = format[at] == '{' && field != inner.end() ? *field++ : nullptr) {
            for (const std::size_t backtick : value->backticks)
                message.backticks.push_back(place_of(at) + backtick);
        }
    }
    return message;
}

std::string format_bytes(double bytes) {
    constexpr std::array units{"bytes", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
    std::size_t unit = 0;
    for (; bytes >= 1024 && unit + 1 < units.size(); ++unit) bytes /= 1024;
    return fmt::format("{:.{}f} {}", bytes, unit == 0 ? 0 : 1, units[unit]);
}

bool has_extension(const std::string& path, std::string_view extension) {
    return lower_case(std::filesystem::path(path).extension().native()) == extension;
}

std::string_view trim(std::string_view text, std::string_view unwanted) {
    text.remove_prefix(std::min(text.find_first_not_of(unwanted), text.size()));
    return text.substr(0, text.find_last_not_of(unwanted) + 1);
}

std::string lower_case(std::string_view text) {
    std::string lower(text);
    for (char& c : lower) c = c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c;
    return lower;
}

std::string excerpt(std::string_view text, std::size_t longest) {
    std::string shown;
    for (const char c : text.substr(0, longest)) shown += c >= ' ' && c <= '~' ? c : '?';
    return fmt::format("'{}{}'", shown, text.size() > longest ? "..." : "");
}

std::optional<__uint128_t> read_wide(std::string_view text) {
    __uint128_t value = 0;
    for (const char digit : text) value = 10 * value + (digit - '0');
    return fmt::format("{}", value) == text ? std::optional(value) : std::nullopt;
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

std::string join(std::span<const std::string> parts, std::string_view separator) {
    return fmt::format("{}", fmt::join(parts, separator));
}

}  // namespace life_hpc::detail
