#pragma once

#include <cstdint>
#include <iosfwd>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "engine/base/format.hpp"

namespace life_hpc::detail {

/// A stream as plain text, a block at a time: gzip and UTF-16 are undone, a byte-order mark is dropped, every
/// line ends in '\n', and a no-break space is a space. Views of the text last until the next read.
class TextInput {
public:
    /// Only comments and rows of cells may be longer.
    static constexpr std::size_t longest_line = 1 << 16;

    TextInput(std::istream& stream, std::string name);
    ~TextInput();

    /// The next bytes, without passing them; empty only at the end.
    std::string_view peek();
    /// The rest of the line without its '\n', cut at longest_line, without passing it.
    std::string_view peek_line();
    void skip(std::size_t count) { position_ += count; }
    /// Passes spaces and tabs, and returns how many.
    std::int64_t skip_blanks();
    void skip_line();
    /// Passes the rest of the line and returns it trimmed. Fails if it is longer than longest_line.
    std::string take_line();
    /// Reads a gzip stream to its end, where its checksum is.
    void finish();

    /// Lets a gzip stream expand by this much more.
    void allow(std::uint64_t bytes) { allowance_ += bytes; }

    std::uint64_t line();
    /// Prefixes the name, and the line unless that is 0.
    std::string locate(std::uint64_t line, std::string_view message) const;
    /// These throw InputError.
    template <class... Values>
    [[noreturn]] void fail_at(std::uint64_t line, fmt::format_string<Values...> cause,
                              Values&&... values) const {
        throw InputError(locate(line, fmt::format(cause, std::forward<Values>(values)...)));
    }
    template <class... Values>
    [[noreturn]] void fail(fmt::format_string<Values...> cause, Values&&... values) {
        fail_at(line(), cause, std::forward<Values>(values)...);
    }
    [[noreturn]] void fail_on_character(char c, std::string_view expected);

private:
    struct Inflater;
    enum class Encoding { unknown, bytes, utf16_little, utf16_big };

    void read_block(std::string& block);
    void inflate_block();
    void decode_block();
    bool refill();

    std::istream& stream_;
    std::string name_;
    std::unique_ptr<Inflater> inflater_;
    std::uint64_t allowance_;
    Encoding encoding_ = Encoding::unknown;
    std::string block_;  // read, and not yet in text_
    char previous_ = 0;  // the last byte of the block before
    std::string text_;
    std::size_t position_ = 0;
    std::size_t counted_ = 0;  // line_ is the line of text_[counted_]
    std::uint64_t line_ = 1;
};

/// Each skips blanks and then takes its item from the front of `text`, if it is there.
bool take(std::string_view& text, std::string_view word);
/// Magnitudes above 2^60 come back as 2^60, which is off every board and safe to add to.
std::optional<std::int64_t> take_integer(std::string_view& text);

}  // namespace life_hpc::detail
