// Between cells with a byte each, and words of cells with a bit each.
#pragma once

#include <cstring>
#include <span>

#include "engine/board/tile.hpp"
#include "life_hpc/board.hpp"

namespace life_hpc::detail {

inline constexpr Word each_byte = 0x0101010101010101;

inline std::int64_t bytes_for(std::int64_t cells, CellPacking packing) {
    return packing == CellPacking::bits ? divide_up(cells, 8) : cells;
}

/// 1 in each byte that is not 0.
constexpr Word normalised(Word bytes) {
    return (((bytes & 0x7f * each_byte) + 0x7f * each_byte) | bytes) >> 7 & each_byte;
}

constexpr Word bits_of_eight(Word bytes) { return normalised(bytes) * 0x0102040810204080 >> 56; }
constexpr Word bytes_of_eight(Word bits) {
    return normalised((bits & 0xff) * each_byte & 0x8040201008040201);
}

/// The two usual sizes compile to plain moves.
inline void copy_bytes(void* to, const void* from, std::size_t bytes) {
    bytes == 64  ? std::memcpy(to, from, 64)
    : bytes == 8 ? std::memcpy(to, from, 8)
                 : std::memcpy(to, from, bytes);
}

/// Between up to 64 cells in a buffer, and a word, whose higher bits are arbitrary.
inline Word pack_cells(const std::uint8_t* from, std::int64_t cells,
                       CellPacking packing = CellPacking::bytes) {
    std::array<Word, 8> words{};
    copy_bytes(words.data(), from, bytes_for(cells, packing));
    if (packing == CellPacking::bits) return words[0];
    Word bits = 0;
    for (int i = 0; i < 8; ++i) bits |= bits_of_eight(words[i]) << 8 * i;
    return bits;
}

inline void unpack_cells(Word bits, std::uint8_t* into, std::int64_t cells,
                         CellPacking packing = CellPacking::bytes) {
    std::array<Word, 8> words{bits & low_bits(cells)};
    for (int i = 0; i < 8 && packing == CellPacking::bytes; ++i) words[i] = bytes_of_eight(bits >> 8 * i);
    copy_bytes(into, words.data(), bytes_for(cells, packing));
}

/// Likewise for one plane of cells with states, to which the second adds.
Word pack_plane(int plane, const std::uint8_t* states, std::int64_t cells);
void add_plane(int plane, Word bits, std::uint8_t* states, std::int64_t cells);
/// Throws InputError for a state that is not one of so many.
void check_states(std::span<const std::uint8_t> cells, int states);

/// Likewise for a board of two states. Its words are a row of 64 cells each, and each further 64 columns lie
/// `block_words` on. Bits past the width are arbitrary.
void pack_board(const std::uint8_t* from, Size size, Word* rows, std::ptrdiff_t block_words);
void unpack_board(const Word* rows, std::ptrdiff_t block_words, Size size, std::uint8_t* into);

}  // namespace life_hpc::detail
