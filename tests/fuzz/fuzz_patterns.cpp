// Any bytes must give an InputError or a sound board, which survives a trip through RLE. See docs/formats.md.
#include <unistd.h>

#include <cstdlib>
#include <sstream>

#include "engine/board/grid.hpp"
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
    return placement;
}

void check(const Pattern& pattern) {
    const detail::Grid& grid = detail::grid_of(pattern.board);
    grid.for_each_tile([](detail::TilePos, const detail::Tile& tile) { require(!tile.empty()); });
    const Rect box = pattern.board.live_box();
    require(detail::intersect(box, pattern.board.area()) == box);

    const auto path = std::filesystem::temp_directory_path() / ("fuzz-" + std::to_string(getpid()) + ".rle");
    write_pattern(path, pattern.board, pattern.rule, pattern.generation);
    const Pattern again = read_pattern(path);
    std::filesystem::remove(path);
    require(again.board == pattern.board && again.rule == pattern.rule &&
            again.generation == pattern.generation);
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    std::istringstream stream(std::string(reinterpret_cast<const char*>(data), size));
    std::optional<Pattern> pattern;
    try {
        pattern = read_pattern(stream, "input", placement_for(size));
    } catch (const InputError& error) {
        require(std::string_view(error.what()).find('\n') == std::string_view::npos);
        return 0;
    }
    check(*pattern);
    return 0;
}
