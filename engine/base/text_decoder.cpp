#include "engine/base/text_decoder.hpp"

#include <iconv.h>

#include <cerrno>
#include <cstdint>
#include <cstring>
#include <utility>

#include "engine/base/format.hpp"

namespace life_hpc::detail {
namespace {

constexpr std::size_t longest_spelling = 3;

/// How many bytes of `rest` stand for what text.
std::pair<std::size_t, std::string_view> tidied(std::string_view rest, char previous) {
    constexpr char dos_end = '\x1a';
    // Text that gains its carriage returns twice, as from Python's csv module on Windows, has two.
    for (const std::string_view end : {"\r\r\n", "\r\n", "\r"}) {
        if (rest.starts_with(end)) return {end.size(), "\n"};
    }
    if (rest.starts_with("\xc2\xa0")) return {2, " "};
    if (previous == '\n' && rest.starts_with("\xef\xbb\xbf")) return {3, ""};
    if (rest[0] == dos_end && (previous == '\n' || made_of(rest.substr(1, 1), "\r\n\x1a"))) return {1, ""};
    return {1, rest.substr(0, 1)};
}

}  // namespace

bool TextDecoder::decode(std::string_view bytes, std::string& text) {
    if (!std::exchange(begun_, true) && (bytes.starts_with("\xff\xfe") || bytes.starts_with("\xfe\xff"))) {
        const iconv_t converter = iconv_open("UTF-8", "UTF-16");
        if (reinterpret_cast<std::intptr_t>(converter) == -1)
            throw InputError("this system's iconv cannot read UTF-16: save the file as UTF-8");
        from_utf16_.reset(converter, iconv_close);
    }
    if (from_utf16_ && !convert(bytes)) return false;
    if (!from_utf16_) utf8_ += bytes;
    tidy(bytes.empty(), text);
    return true;
}

bool TextDecoder::convert(std::string_view bytes) {
    utf16_ += bytes;
    std::string converted(2 * utf16_.size(), '\0');
    char* in = utf16_.data();
    char* out = converted.data();
    std::size_t left = utf16_.size();
    std::size_t room = converted.size();
    const bool failed = iconv(from_utf16_.get(), &in, &left, &out, &room) == SIZE_MAX;
    if (failed && (errno != EINVAL || bytes.empty())) return false;  // EINVAL: the next block has the rest
    utf8_.append(converted.data(), out);
    utf16_.erase(0, utf16_.size() - left);
    return true;
}

void TextDecoder::tidy(bool at_end, std::string& text) {
    std::size_t end = utf8_.size() - (at_end ? 0 : std::min(utf8_.size(), longest_spelling - 1));
    for (int back = 0; back < 3 && end > 0 && continues_character(utf8_[end]); ++back) --end;
    std::size_t done = 0;
    while (done < end) {
        const std::string_view rest = std::string_view(utf8_).substr(done);
        const std::size_t plain = std::min(std::strcspn(&utf8_[done], "\r\x1a\xc2\xef"), end - done);
        const auto [length, meaning] =
            plain > 0 ? std::pair(plain, rest.substr(0, plain)) : tidied(rest, previous_);
        text += meaning;
        if (!meaning.empty()) previous_ = meaning.back();
        done += length;
    }
    utf8_.erase(0, done);
}

}  // namespace life_hpc::detail
