// Text: fmt::format, from the lightest header that has it, and the little that messages and readers all need.
#pragma once

#include <fmt/core.h>

#if FMT_VERSION >= 110000
#include <fmt/format.h>
#endif

#include <charconv>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "life_hpc/error.hpp"

namespace life_hpc::detail {

Message compose_from(std::string_view format, fmt::format_args values,
                     std::initializer_list<const Message*> inner);
inline const Message* as_message(const Message* value) { return value; }
inline const Message* as_message(const void* /*value*/) { return nullptr; }

/// fmt::format for the user, with the `settings` in the format itself and in the values that are Messages.
template <class... Values>
Message compose(fmt::format_string<Values...> format, Values&&... values) {
    const fmt::string_view text = format;
    return compose_from({text.data(), text.size()}, fmt::make_format_args(values...),
                        {as_message(&values)...});
}

/// Throws InputError with that message.
template <class... Values>
[[noreturn]] void refuse(fmt::format_string<Values...> format, Values&&... values) {
    throw InputError(compose(format, std::forward<Values>(values)...));
}

/// Quoted for a message: short, and printable.
std::string excerpt(std::string_view text, std::size_t longest = 40);
/// For example "1.5 GiB".
std::string format_bytes(double bytes);
inline std::string format_digest(std::uint64_t digest) { return fmt::format("{:016x}", digest); }

inline constexpr std::string_view blanks = " \t";
std::string_view trim(std::string_view text, std::string_view unwanted = blanks);
std::string lower_case(std::string_view text);
std::vector<std::string_view> split(std::string_view text, char separator);
std::string join(std::span<const std::string> parts, std::string_view separator);
/// For example "auto, tiles or hashlife".
inline std::string one_of(std::span<const std::string> names) {
    return join(names.first(names.size() - 1), ", ") + " or " + names.back();
}
/// In either case.
bool has_extension(const std::string& path, std::string_view extension);
inline bool is_digit(char c) { return c >= '0' && c <= '9'; }
/// Whether this byte of UTF-8 is not the first of its character.
inline bool continues_character(char c) { return (c & 0xc0) == 0x80; }
inline bool has_any_of(std::string_view text, std::string_view characters) {
    return text.find_first_of(characters) != text.npos;
}
inline bool made_of(std::string_view text, std::string_view characters) {
    return text.find_first_not_of(characters) == text.npos;
}

/// Nothing unless all of the text is one such number.
template <class Number = std::uint64_t, class... Base>
std::optional<Number> read_whole(std::string_view text, Base... base) {
    Number value{};
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value, base...);
    return error == std::errc() && end == text.data() + text.size() ? std::optional(value) : std::nullopt;
}
/// Likewise in 128 bits, which from_chars() does not take in standard C++.
std::optional<__uint128_t> read_wide(std::string_view text);

}  // namespace life_hpc::detail
