#include "engine/io/text/text_input.hpp"

#include <zlib.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <istream>
#include <utility>

#include "engine/base/format.hpp"

namespace life_hpc::detail {
namespace {

constexpr std::size_t block_size = 1 << 16;
constexpr std::uint64_t free_expansion = 64 << 20;
constexpr auto npos = std::string_view::npos;

}  // namespace

struct TextInput::Inflater {
    explicit Inflater(std::string first_block) : packed(std::move(first_block)) {
        constexpr int gzip_only = 16;
        if (inflateInit2(&zlib, gzip_only + MAX_WBITS) != Z_OK) throw std::bad_alloc();
        feed();
    }
    ~Inflater() { inflateEnd(&zlib); }
    void feed() {
        zlib.next_in = reinterpret_cast<Bytef*>(packed.data());
        zlib.avail_in = packed.size();
    }

    std::string packed;
    z_stream zlib{};
    bool between_members = false;
    std::uint64_t expanded = 0;
};

TextInput::TextInput(std::istream& stream, std::string name)
    : stream_(stream), name_(std::move(name)), allowance_(free_expansion) {
    read_block(block_);
    if (block_.starts_with("\x1f\x8b")) inflater_ = std::make_unique<Inflater>(std::exchange(block_, {}));
}

TextInput::~TextInput() = default;

void TextInput::read_block(std::string& block) {
    block.resize(block_size);
    errno = 0;
    stream_.read(block.data(), block_size);
    if (stream_.bad()) fail_at(0, "cannot be read: {}", std::strerror(errno != 0 ? errno : EIO));
    block.resize(stream_.gcount());
}

void TextInput::inflate_block() {
    z_stream& zlib = inflater_->zlib;
    block_.resize(block_size);
    zlib.next_out = reinterpret_cast<Bytef*>(block_.data());
    zlib.avail_out = block_size;
    while (zlib.avail_out != 0) {
        if (zlib.avail_in == 0) {
            read_block(inflater_->packed);
            inflater_->feed();
        }
        if (inflater_->between_members) {
            if (zlib.avail_in == 0) break;
            if (*zlib.next_in <= ' ' && *zlib.next_in != 0x1f) {  // padding, as tar and text transfers add
                ++zlib.next_in;
                --zlib.avail_in;
                continue;
            }
            inflateReset(&zlib);
        }
        const int status = inflate(&zlib, Z_NO_FLUSH);
        if (status == Z_MEM_ERROR) throw std::bad_alloc();
        if (status == Z_BUF_ERROR) fail_at(0, "truncated gzip stream: the file was cut short");
        if (status != Z_OK && status != Z_STREAM_END) {
            fail_at(0, "corrupt gzip stream: {}", zlib.msg != nullptr ? zlib.msg : "bad data");
        }
        inflater_->between_members = status == Z_STREAM_END;
    }
    block_.resize(block_size - zlib.avail_out);
    inflater_->expanded += block_.size();
    if (inflater_->expanded > allowance_) {
        fail_at(0,

                "too large: the gzip stream expands past the limit of {} MiB beyond what its cells need",
                free_expansion >> 20);
    }
}

/// Every block but the last is full, so none ends inside a UTF-16 unit.
void TextInput::decode_block() {
    if (encoding_ == Encoding::unknown) {
        encoding_ = block_.starts_with("\xff\xfe")   ? Encoding::utf16_little
                    : block_.starts_with("\xfe\xff") ? Encoding::utf16_big
                                                     : Encoding::bytes;
        block_.erase(0, encoding_ != Encoding::bytes ? 2 : block_.starts_with("\xef\xbb\xbf") ? 3 : 0);
    }
    if (encoding_ == Encoding::bytes) return;
    const std::size_t low = encoding_ == Encoding::utf16_little ? 0 : 1;
    for (std::size_t i = 0; i < block_.size() / 2; ++i) {
        block_[i] = block_[2 * i + 1 - low] == 0 ? block_[2 * i + low] : '?';
    }
    block_.resize(block_.size() / 2);
}

bool TextInput::refill() {
    if (block_.empty()) inflater_ ? inflate_block() : read_block(block_);
    if (block_.empty()) return false;
    decode_block();
    line();
    text_.erase(0, position_);
    position_ = counted_ = 0;
    if (previous_ != '\r' && block_.find('\r') == npos && block_.find('\xa0') == npos &&
        block_.find('\xc2') == npos) {
        text_ += block_;
    } else {
        // A no-break space is C2 A0 in UTF-8 and A0 in Latin-1. Other text with C2 in it is only ever a
        // comment.
        for (const char c : block_) {
            if (c != '\xc2' && (c != '\n' || previous_ != '\r'))
                text_ += c == '\r' ? '\n' : c == '\xa0' ? ' ' : c;
            previous_ = c;
        }
    }
    block_.clear();
    return true;
}

std::string_view TextInput::peek() {
    while (position_ == text_.size() && refill()) continue;
    return std::string_view(text_).substr(position_);
}

std::string_view TextInput::peek_line() {
    for (bool more = true;; more = refill()) {
        const std::string_view ahead = std::string_view(text_).substr(position_, longest_line);
        const std::size_t end = ahead.find('\n');
        if (end != npos || ahead.size() == longest_line || !more) return ahead.substr(0, end);
    }
}

std::int64_t TextInput::skip_blanks() {
    for (std::int64_t count = 0;; ++count, skip(1)) {
        const std::string_view text = peek();
        if (text.empty() || (text[0] != ' ' && text[0] != '\t')) return count;
    }
}

void TextInput::skip_line() {
    for (std::string_view text; !(text = peek()).empty(); skip(text.size())) {
        if (const std::size_t end = text.find('\n'); end != npos) return skip(end + 1);
    }
}

std::string TextInput::take_line() {
    const std::string_view text = peek_line();
    if (text.size() == longest_line) fail("the line is too long: the limit is {} bytes", longest_line - 1);
    std::string trimmed(trim(text));
    skip_line();
    return trimmed;
}

void TextInput::finish() {
    if (!inflater_) return;
    do {
        inflate_block();
    } while (!block_.empty());
}

std::uint64_t TextInput::line() {
    line_ += std::count(text_.data() + counted_, text_.data() + position_, '\n');
    counted_ = position_;
    return line_;
}

std::string TextInput::locate(std::uint64_t line, std::string_view message) const {
    return line == 0 ? fmt::format("{}: {}", name_, message)
                     : fmt::format("{}: line {}: {}", name_, line, message);
}

void TextInput::fail_on_character(char c, std::string_view expected) {
    if (c >= ' ' && c <= '~') fail("unexpected character '{}': {}", c, expected);
    fail("unexpected byte 0x{:02x}: {}", static_cast<unsigned char>(c), expected);
}

bool take(std::string_view& text, std::string_view word) {
    text = trim(text);
    if (!text.starts_with(word)) return false;
    text.remove_prefix(word.size());
    return true;
}

std::optional<std::int64_t> take_integer(std::string_view& text) {
    constexpr std::uint64_t cap = std::uint64_t{1} << 60;
    std::string_view rest = text;
    const bool negative = take(rest, "-");
    if (!negative) take(rest, "+");
    if (rest.empty() || !is_digit(rest[0])) return std::nullopt;
    std::uint64_t value = 0;
    for (; !rest.empty() && is_digit(rest[0]); rest.remove_prefix(1))
        value = std::min(cap, value * 10 + (rest[0] - '0'));
    text = rest;
    return negative ? -static_cast<std::int64_t>(value) : static_cast<std::int64_t>(value);
}

}  // namespace life_hpc::detail
