// Any bytes must give an InputError or a sound board, which survives a trip through RLE. See docs/formats.md.
#include <unistd.h>
#include <zlib.h>

#include <cstdlib>
#include <sstream>

#include "engine/board/tile_map.hpp"
#include "life_hpc/error.hpp"
#include "life_hpc/patterns.hpp"

namespace {

using namespace life_hpc;

void require(bool condition) {
    if (!condition) std::abort();
}

/// A few bytes can ask for gigabytes, which is no fault but stalls the fuzzer. A small board stores little.
Placement placement_for(std::size_t choice) {
    Placement placement{.size = Size{300, 200}};
    if (choice % 2 == 1) placement.at = Point{61, 3};
    if (choice % 3 == 1) placement.rule = Rule::parse("B36/S23");
    if (choice % 5 == 1) placement.boundary = Boundary::dead;
    if (choice % 7 == 1) placement.alive = std::array{"O", "1", "dark"}[choice / 7 % 3];
    return placement;
}

/// A changed byte would otherwise always end at a chunk's checksum.
void mend_png_checksums(std::string& bytes) {
    const auto byte_at = [&](std::size_t at) -> std::size_t { return bytes[at] & 0xff; };
    for (std::size_t at = 8; bytes.starts_with("\x89PNG") && at + 12 <= bytes.size();) {
        const std::size_t length =
            byte_at(at) << 24 | byte_at(at + 1) << 16 | byte_at(at + 2) << 8 | byte_at(at + 3);
        if (length > bytes.size() - at - 12) return;
        const auto sum = crc32(0, reinterpret_cast<const Bytef*>(&bytes[at + 4]), length + 4);
        for (int i = 0; i < 4; ++i) bytes[at + 8 + length + i] = static_cast<char>(sum >> (24 - 8 * i));
        at += length + 12;
    }
}

void check(const Pattern& pattern) {
    const detail::TileMap& map = detail::tiles_of(pattern.board);
    map.for_each_tile([](detail::TilePos, const detail::Tile& tile) { require(!tile.empty()); });
    const Rect box = pattern.board.live_box();
    require(detail::intersect(box, pattern.board.area()) == box);

    const auto path = std::filesystem::temp_directory_path() / ("fuzz-" + std::to_string(getpid()) + ".rle");
    write_pattern(path, pattern.board, pattern.rule, pattern.generation, pattern.notes);
    const Pattern again = read_pattern(path);
    std::filesystem::remove(path);
    require(again.board == pattern.board && again.rule == pattern.rule &&
            again.generation == pattern.generation);
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    std::string bytes(reinterpret_cast<const char*>(data), size);
    mend_png_checksums(bytes);
    std::istringstream stream(bytes);
    Placement placement = placement_for(size);
    // Arrays, images and matrices spell out every cell, so their own size is no risk.
    if (size % 2 == 0 && (bytes.starts_with("\x93NUMPY") || bytes.starts_with("\x89PNG") ||
                          bytes.find_first_not_of("01.,;[] \t\r\n") == bytes.npos))
        placement.size.reset();
    std::optional<Pattern> pattern;
    try {
        pattern = read_pattern(stream, "input", placement);
    } catch (const InputError& error) {
        require(std::string_view(error.what()).find('\n') == std::string_view::npos);
        return 0;
    }
    check(*pattern);
    return 0;
}
