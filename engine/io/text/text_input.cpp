#include "engine/io/text/text_input.hpp"

#include <algorithm>

namespace life_hpc::detail {
namespace {

constexpr auto npos = std::string_view::npos;

}  // namespace

bool TextInput::refill() {
    if (ended_) return false;
    line_ = std::max<std::uint64_t>(line(), 1);
    text_.erase(0, position_);
    position_ = counted_ = 0;
    const std::string_view bytes = peek_bytes();
    if (!decoder_.decode(bytes, text_)) fail_at(0, "{}", TextDecoder::mismatch);
    skip_bytes(bytes.size());
    ended_ = bytes.empty();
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

std::string_view TextInput::peek_sample() {
    while (text_.size() - position_ < sample_size && refill()) continue;
    const std::string_view sample = std::string_view(text_).substr(position_, sample_size);
    if (sample.size() < sample_size) return sample;
    // Neither a number nor a character may be cut in two.
    std::size_t end = sample.find_last_of("\n,; \t");
    if (end == npos || end < sample_size / 2)
        for (end = sample_size - 1; end > 0 && continues_character(sample[end]);) --end;
    return sample.substr(0, end);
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

void TextInput::end_before(std::string_view mark) {
    const std::size_t found = peek_sample().find(mark);
    if (found == npos) return;
    text_.resize(position_ + found);
    ended_ = true;
}

std::uint64_t TextInput::line() {
    line_ += std::count(text_.data() + counted_, text_.data() + position_, '\n');
    counted_ = position_;
    return line_;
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
