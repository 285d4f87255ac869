#include "engine/board/packing.hpp"

#include "engine/board/states.hpp"

namespace life_hpc::detail {

Word pack_plane(int plane, const std::uint8_t* states, std::int64_t cells) {
    std::array<Word, 8> words{};
    copy_bytes(words.data(), states, cells);
    Word bits = 0;
    for (int i = 0; i < 8; ++i)
        bits |= bits_of_eight(plane == 0 ? words[i]
                                         : (words[i] - normalised(words[i])) >> (plane - 1) & each_byte)
                << 8 * i;
    return bits;
}

void add_plane(int plane, Word bits, std::uint8_t* states, std::int64_t cells) {
    if (bits == 0) return;
    std::array<Word, 8> words{};
    copy_bytes(words.data(), states, cells);
    for (int i = 0; i < 8; ++i) words[i] += bytes_of_eight(bits >> 8 * i) * weight_of_plane(plane);
    copy_bytes(states, words.data(), cells);
}

void check_states(std::span<const std::uint8_t> cells, int states) {
    std::uint8_t highest = 0;
    for (const std::uint8_t state : cells) highest = std::max(highest, state);
    if (highest >= states) refuse_state(highest, states);
}

// These two go down eight columns at a time, which may reach into the next rows but not past the last.
void pack_board(const std::uint8_t* from, Size size, Word* rows, std::ptrdiff_t block_words) {
    const auto [width, height] = size;
    for (std::int64_t x = 0; x < width; x += 8) {
        auto* bits = reinterpret_cast<std::uint8_t*>(rows + (x >> 6) * block_words) + (x >> 3 & 7);
        const std::int64_t end = width * height;
        std::int64_t at = x;
        for (Word bytes = 0; at + 8 <= end; at += width, bits += sizeof(Word)) {
            std::memcpy(&bytes, from + at, 8);
            *bits = static_cast<std::uint8_t>(bits_of_eight(bytes));
        }
        for (Word bytes = 0; at < end; at += width, bits += sizeof(Word)) {
            std::memcpy(&bytes, from + at, end - at);
            *bits = static_cast<std::uint8_t>(bits_of_eight(bytes));
        }
    }
}

void unpack_board(const Word* rows, std::ptrdiff_t block_words, Size size, std::uint8_t* into) {
    static constexpr auto bytes_of = [] {
        std::array<Word, 256> table{};
        for (Word bits = 0; bits < table.size(); ++bits) table[bits] = bytes_of_eight(bits);
        return table;
    }();
    const auto [width, height] = size;
    for (std::int64_t x = (width - 1) & -8; x >= 0; x -= 8) {
        const auto* bits =
            reinterpret_cast<const std::uint8_t*>(rows + (x >> 6) * block_words) + (x >> 3 & 7);
        const std::int64_t end = width * height;
        std::int64_t at = x;
        for (; at + 8 <= end; at += width, bits += sizeof(Word)) std::memcpy(into + at, &bytes_of[*bits], 8);
        for (; at < end; at += width, bits += sizeof(Word))
            std::memcpy(into + at, &bytes_of[*bits], end - at);
    }
}

}  // namespace life_hpc::detail
