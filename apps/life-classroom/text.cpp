#include "text.hpp"

#include <array>
#include <cctype>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <fstream>
#include <sstream>
#include <utility>

#include "engine/base/text_decoder.hpp"

namespace classroom {
namespace {

constexpr std::size_t max_file_megabytes = 256;
constexpr std::string_view spaces = " \t\r\f\v";

/// Without escape codes, each of which ends with a letter, and trailing spaces.
std::string cleaned(std::string line) {
    for (std::size_t start = 0; (start = line.find("\033[", start)) != std::string::npos;) {
        std::size_t end = start + 2;
        while (end < line.size() && line[end++] < '@') continue;
        line.erase(start, end - start);
    }
    line.erase(line.find_last_not_of(spaces) + 1);
    return line;
}

}  // namespace

TextFile::TextFile(std::string file_name, std::string_view bytes) : name(std::move(file_name)) {
    std::string text;
    life_hpc::detail::TextDecoder decoder;
    for (const std::string_view block : {bytes, {}}) {
        if (!decoder.decode(block, text)) throw life_hpc::InputError(name + ": " + decoder.mismatch);
    }
    std::istringstream stream(std::move(text));
    for (std::string line; std::getline(stream, line);) lines.push_back(cleaned(line));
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
    return {path == "-" ? "standard input" : path, bytes};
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
