#include "engine/io/checkpoint/zlib_codec.hpp"

#include <isa-l/igzip_lib.h>

#include "life_hpc/error.hpp"

namespace life_hpc::detail {

Compressor::Compressor() : stream_(std::make_unique<isal_zstream>()), tables_(ISAL_DEF_LVL1_DEFAULT) {}
Compressor::~Compressor() = default;

void Compressor::append(std::span<const std::byte> input, std::vector<std::uint8_t>& output) {
    // What does not compress is stored as it is, with a few bytes of framing.
    scratch_.resize(input.size() + input.size() / 64 + ISAL_DEF_MAX_HDR_SIZE);
    isal_zstream& stream = *stream_;
    isal_deflate_stateless_init(&stream);
    stream.gzip_flag = IGZIP_ZLIB;
    stream.end_of_stream = 1;
    stream.level = deflate_level;
    stream.level_buf = tables_.data();
    stream.level_buf_size = tables_.size();
    stream.next_in = reinterpret_cast<std::uint8_t*>(const_cast<std::byte*>(input.data()));
    stream.avail_in = input.size();
    stream.next_out = scratch_.data();
    stream.avail_out = scratch_.size();
    if (isal_deflate_stateless(&stream) != COMP_OK) throw ResourceError("ISA-L could not compress a chunk");
    output.insert(output.end(), scratch_.data(), stream.next_out);
}

Decompressor::Decompressor() : state_(std::make_unique<inflate_state>()) {}
Decompressor::~Decompressor() = default;

bool Decompressor::fill(std::span<const std::uint8_t> input, std::span<std::byte> output) {
    inflate_state& state = *state_;
    isal_inflate_init(&state);
    state.crc_flag = ISAL_ZLIB;
    state.next_in = const_cast<std::uint8_t*>(input.data());
    state.avail_in = input.size();
    state.next_out = reinterpret_cast<std::uint8_t*>(output.data());
    state.avail_out = output.size();
    return isal_inflate_stateless(&state) == ISAL_DECOMP_OK && state.avail_out == 0;
}

}  // namespace life_hpc::detail
