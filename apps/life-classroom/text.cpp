#include "text.hpp"

#include <array>
#include <cctype>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <fstream>
#include <sstream>
#include <utility>

#include "engine/base/format.hpp"

namespace classroom {
namespace {

constexpr std::size_t max_file_megabytes = 256;
constexpr std::string_view spaces = " \t\r\f\v";

/// Notepad's "Unicode" and PowerShell's ">" write UTF-16. Only its ASCII matters here.
std::string from_utf16(std::string_view bytes) {
    const int low = bytes.starts_with("\xFF\xFE") ? 0 : 1;
    std::string text;
    for (std::size_t i = 2; i + 1 < bytes.size(); i += 2) {
        text += bytes[i + 1 - low] == 0 ? bytes[i + low] : '?';
    }
    return text;
}

std::string cleaned(std::string_view line) {
    std::string text;
    while (!line.empty()) {
        std::size_t length = 1;
        if (line.starts_with("\xEF\xBB\xBF")) {  // a byte-order mark
            length = 3;
        } else if (line.starts_with("\xC2\xA0")) {  // a no-break space, pasted from a web page
            length = 2;
            text += ' ';
        } else if (line.starts_with("\033[")) {  // an escape code, which ends with a letter
            length = 2;
            while (length < line.size() && line[length++] < '@') continue;
        } else if (line[0] != '\r' && line[0] != '\x1A') {  // Ctrl-Z ends a DOS file
            text += line[0];
        }
        line.remove_prefix(length);
    }
    text.erase(text.find_last_not_of(spaces) + 1);
    return text;
}

}  // namespace

TextFile::TextFile(std::string file_name, std::string bytes) : name(std::move(file_name)) {
    if (bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF")) bytes = from_utf16(bytes);
    const char line_end = bytes.find('\n') == std::string::npos ? '\r' : '\n';
    std::istringstream stream(std::move(bytes));
    for (std::string line; std::getline(stream, line, line_end);) lines.push_back(cleaned(line));
}

TextFile TextFile::read(const std::string& path) {
    std::ifstream file(path == "-" ? "/dev/stdin" : path, std::ios::binary);
    std::string bytes;
    for (std::array<char, 65536> block{}; file;) {
        file.read(block.data(), block.size());
        bytes.append(block.data(), file.gcount());
        if (bytes.size() > max_file_megabytes << 20)
            refuse("{} is over the limit of {} MiB", path, max_file_megabytes);
    }
    if (!file.eof()) refuse("cannot read {}: {}", path, std::strerror(errno));
    return {path == "-" ? "standard input" : path, std::move(bytes)};
}

void TextFile::reject(std::size_t index, const std::string& cause) const {
    refuse("{}, line {}: {}", name, index + 1, cause);
}

std::string_view trimmed(std::string_view text) { return life_hpc::detail::trim(text, spaces); }

std::string in_capitals(std::string_view text) {
    std::string capitals;
    for (const unsigned char letter : text) capitals += static_cast<char>(std::toupper(letter));
    return capitals;
}

std::string why_not_a_number(std::string_view word) {
    const bool all_digits = !word.empty() && word.find_first_not_of("0123456789") == std::string_view::npos;
    return in_quotes(word) + (all_digits ? " is too large" : " is not a whole number, 0 or more");
}

void show(std::string_view text) {
    if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
        throw life_hpc::ResourceError(fmt::format("cannot write the output: {}", std::strerror(errno)));
    }
}

}  // namespace classroom
