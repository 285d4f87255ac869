#pragma once

#include <cstdint>
#include <iosfwd>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "engine/base/format.hpp"

namespace life_hpc::detail {

/// A stream's bytes, a block at a time, with gzip undone. Views of them last until the next read.
class ByteInput {
public:
    ByteInput(std::istream& stream, std::string name);
    ~ByteInput();

    /// The next bytes, without passing them; empty only at the end. At the start, a whole block of them.
    std::string_view peek_bytes();
    void skip_bytes(std::size_t count) { used_ += count; }
    /// False if the input ends first.
    [[nodiscard]] bool read_bytes(std::span<char> into);
    /// Reads a gzip stream to its end, where its checksum is.
    void finish();

    /// Lets a gzip stream expand by this much more.
    void allow(std::uint64_t bytes) { allowance_ += bytes; }

    /// Prefixes the name, and the line unless that is 0.
    Message locate(std::uint64_t line, const Message& message) const;
    /// Throws InputError.
    template <class... Values>
    [[noreturn]] void fail_at(std::uint64_t line, fmt::format_string<Values...> cause,
                              Values&&... values) const {
        throw InputError(locate(line, compose(cause, std::forward<Values>(values)...)));
    }

private:
    struct Inflater;

    std::size_t read_stream(std::span<char> into);
    void read_block(std::string& block);
    void inflate_block();

    std::istream& stream_;
    std::string name_;
    std::unique_ptr<Inflater> inflater_;
    std::uint64_t allowance_;
    std::string block_;
    std::size_t used_ = 0;  // of the block
};

}  // namespace life_hpc::detail
