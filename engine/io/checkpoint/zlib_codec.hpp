// Whole buffers in the zlib format, which HDF5's deflate filter reads. On Life, ISA-L writes it 1.6 times as
// fast as libdeflate, and ten times as fast where cells are few.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

struct inflate_state;
struct isal_zstream;

namespace life_hpc::detail {

/// The lowest level that fits its codes to the data. Higher ones gain nothing on Life.
inline constexpr int deflate_level = 1;

class Compressor {
public:
    Compressor();
    ~Compressor();

    /// For inputs well below 4 GiB.
    void append(std::span<const std::byte> input, std::vector<std::uint8_t>& output);

private:
    std::unique_ptr<isal_zstream> stream_;
    std::vector<std::uint8_t> tables_;
    std::vector<std::uint8_t> scratch_;
};

class Decompressor {
public:
    Decompressor();
    ~Decompressor();

    /// False unless `input` is a sound stream of exactly the size of `output`.
    [[nodiscard]] bool fill(std::span<const std::uint8_t> input, std::span<std::byte> output);

private:
    std::unique_ptr<inflate_state> state_;
};

}  // namespace life_hpc::detail
