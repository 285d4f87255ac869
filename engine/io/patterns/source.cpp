#include "engine/io/patterns/source.hpp"

#include <cerrno>
#include <climits>
#include <cstring>
#include <fstream>
#include <iostream>
#include <sstream>

#include "engine/io/patterns/formats.hpp"
#include "engine/model/object_names.hpp"

namespace life_hpc {
namespace detail {
namespace {

constexpr std::string_view spacing = " \t\r\n";

/// A paste may have lost them, which would make one comment of it all.
std::string with_line_breaks(std::string text) {
    if (!trim(text).starts_with('#') || has_any_of(trim(text, spacing), "\r\n")) return text;
    for (std::size_t at = 0; (at = text.find(' ', at)) != std::string::npos; ++at) {
        const std::string_view rest = std::string_view(text).substr(at + 1);
        const bool is_tag = rest.starts_with("#CXRLE") || (rest.starts_with('#') && rest.find(' ') == 2);
        const bool is_header = states_rle_size(rest);
        if (is_tag || is_header) text[at] = '\n';
        if (is_header) break;
    }
    return text;
}

/// Whether it is meant as RLE, sound or not. Cells alone need their '!', or "bob" and "2o" would pass.
bool is_rle_text(std::string text) {
    std::ranges::replace(text, '\r', '\n');
    std::string cells;
    for (const std::string_view line : split(text, '\n')) {
        if (states_rle_size(line)) return has_any_of(text, "!$\n");
        if (!trim(line).starts_with('#')) (cells += line) += ' ';
    }
    const std::size_t end = cells.find('!');
    if (end == std::string::npos) return false;
    // A name such as "bo!.rle" goes on after its '!'.
    const bool ends_there = trim(cells).ends_with('!');
    const bool has_gap = cells[end + 1] == ' ';
    cells.resize(end);
    const bool is_plain = made_of(cells, "0123456789bo.A$ \t") && has_any_of(cells, "oA");
    return has_any_of(cells, "$") ? ends_there || (is_plain && has_gap) : ends_there && is_plain;
}

/// The readers of rows would make a drawing of a word such as "zzz".
bool is_mere_words(std::string_view line) {
    const auto is_no_cell = [](char c) {
        return std::isalpha(c & 0xff) != 0 && !has_any_of({&c, 1}, "OoXx");
    };
    return !has_any_of(line, "$[") && !is_apgcode(line) && !is_rle_header(line) &&
           std::ranges::any_of(line, is_no_cell);
}

Pattern read_string(std::string_view text, const std::string& name, const ReadRequest& request,
                    bool is_rle = false) {
    std::istringstream stream{std::string(text)};
    return read_stream(stream, name, request, is_rle);
}

Pattern read_file_or_text(const std::string& source, const ReadRequest& request) {
    if (source == "-") return read_stream(std::cin, "standard input", request);
    std::error_code ignored;
    const bool is_folder = std::filesystem::is_directory(source, ignored);
    std::ifstream file(source, std::ios::binary);
    const int cause = errno == ENAMETOOLONG ? ENOENT : errno;
    const std::string name = name_of_source(source);
    if (file && !is_folder) return read_stream(file, name, request);
    const std::string failure = fmt::format("cannot read {}: {}", name, std::strerror(cause));
    if (!is_folder && exists(std::filesystem::symlink_status(source, ignored)))
        throw FileError(failure, cause);

    if (const std::string_view known = pattern_named(source); !known.empty())
        return read_string(known, name, request);
    if (const std::string text = with_line_breaks(source); is_rle_text(text))
        return read_string(text, "the RLE text " + excerpt(source), request, true);
    if (is_apgcode(source)) return read_string(source, excerpt(source), request);
    if (is_folder)
        throw FileError(fmt::format("{}: cannot be read: {}", name, std::strerror(EISDIR)), EISDIR);
    throw FileError(failure +
                        "; so it is no file, nor a pattern (RLE text that ends in '!', or an apgcode), nor "
                        "the name of a common object",
                    cause);
}

Pattern read_any_text(const std::string& source, const ReadRequest& request) {
    const std::string_view line = trim(source, spacing);
    if (const std::string_view known = pattern_named(line); !known.empty())
        return read_string(known, excerpt(line), request);
    const std::string text = with_line_breaks(source);
    const bool is_one_line = !has_any_of(trim(text, spacing), "\r\n");
    const bool is_rle = is_one_line && is_rle_text(text);
    if (is_one_line && !is_rle && is_mere_words(line))
        refuse("{} is neither a pattern nor the name of a common object", excerpt(line));
    return read_string(text, "the text " + excerpt(line), request, is_rle);
}

Pattern read_until_placed(Pattern (*read)(const std::string&, const ReadRequest&), const std::string& source,
                          ReadRequest request) {
    try {
        return read(source, request);
    } catch (const MeasuredOnly& first) {
        request.extent = first.extent;
        return read(source, request);
    }
}

}  // namespace

Pattern read_source(const std::string& source, const ReadRequest& request) {
    return read_until_placed(read_file_or_text, source, request);
}

Pattern read_text(const std::string& text, const ReadRequest& request) {
    return read_until_placed(read_any_text, text, request);
}

std::string name_of_source(const std::string& source) {
    const bool is_plain =
        !source.empty() && source.size() < PATH_MAX &&
        std::ranges::none_of(source, [](char c) { return std::iscntrl(c & 0xff) != 0; }) &&
        std::ranges::all_of(split(source, '/'), [](auto part) { return part.size() <= NAME_MAX; });
    return is_plain ? source : excerpt(source);
}

}  // namespace detail

Pattern read_pattern(const std::string& source, const Placement& placement, const WarningHook& warn) {
    return detail::read_source(source, {placement, warn});
}

Pattern parse_pattern(const std::string& text, const Placement& placement, const WarningHook& warn) {
    return detail::read_text(text, {placement, warn});
}

}  // namespace life_hpc
