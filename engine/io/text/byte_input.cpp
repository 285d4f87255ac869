#include "engine/io/text/byte_input.hpp"

#include <zlib.h>

#include <cerrno>
#include <cstring>
#include <istream>
#include <utility>

namespace life_hpc::detail {
namespace {

constexpr std::size_t block_size = 1 << 16;
constexpr std::uint64_t free_expansion = 64 << 20;

}  // namespace

struct ByteInput::Inflater {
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

ByteInput::ByteInput(std::istream& stream, std::string name)
    : stream_(stream), name_(std::move(name)), allowance_(free_expansion) {
    read_block(block_);
    if (block_.starts_with("\x1f\x8b")) inflater_ = std::make_unique<Inflater>(std::exchange(block_, {}));
}

ByteInput::~ByteInput() = default;

std::size_t ByteInput::read_stream(std::span<char> into) {
    errno = 0;
    stream_.read(into.data(), std::ssize(into));
    if (const int cause = errno != 0 ? errno : EIO; stream_.bad())
        throw FileError(locate(0, fmt::format("cannot be read: {}", std::strerror(cause))), cause);
    return stream_.gcount();
}

void ByteInput::read_block(std::string& block) {
    block.resize(block_size);
    block.resize(read_stream(block));
}

void ByteInput::inflate_block() {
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
                "too large: the gzip stream expands past the limit of {} MiB beyond what its cells need: "
                "unpack it first",
                free_expansion >> 20);
    }
}

std::string_view ByteInput::peek_bytes() {
    if (used_ == block_.size()) {
        inflater_ ? inflate_block() : read_block(block_);
        used_ = 0;
    }
    return std::string_view(block_).substr(used_);
}

bool ByteInput::read_bytes(std::span<char> into) {
    while (!into.empty()) {
        if (used_ == block_.size() && !inflater_) return read_stream(into) == into.size();
        const std::size_t count = peek_bytes().copy(into.data(), into.size());
        if (count == 0) return false;
        skip_bytes(count);
        into = into.subspan(count);
    }
    return true;
}

void ByteInput::finish() {
    while (inflater_ && !peek_bytes().empty()) used_ = block_.size();
}

Message ByteInput::locate(std::uint64_t line, const Message& message) const {
    return line == 0 ? compose("{}: {}", name_, message) : compose("{}: line {}: {}", name_, line, message);
}

}  // namespace life_hpc::detail
