#include "engine/io/patterns/arrays/raster.hpp"

#include <algorithm>

#include "engine/board/packing.hpp"

namespace life_hpc::detail {

void begin_raster(ByteInput& input, PatternBuilder& builder, Size size, std::size_t cell_bytes) {
    constexpr std::int64_t most_cells = std::int64_t{1} << 40;
    if (std::min(size.width, size.height) < 1)
        input.fail_at(0, "a board of {}x{} has no cells", size.width, size.height);
    if (std::max(size.width, size.height) > Board::max_side || size.width > most_cells / size.height)
        input.fail_at(0, "too large: {}x{} is past the limit of 2^31 cells a side and 2^40 in all",
                      size.width, size.height);
    input.allow(size.width * size.height * cell_bytes);
    builder.layout().header = size;
    builder.layout().is_board = true;
    builder.begin();
}

void paint_bytes(PatternBuilder& builder, Point start, std::span<const std::uint8_t> cells, int plane) {
    for (std::int64_t x = 0; x < std::ssize(cells); x += tile_side)
        builder.paint(start.x + x, start.y,
                      pack_plane(plane, &cells[x], std::min<std::int64_t>(std::ssize(cells) - x, tile_side)),
                      plane);
}

PixelPainter::PixelPainter(ByteInput& input, PatternBuilder& builder, Size size, std::int32_t white,
                           bool dark_by_default)
    : input_(input), builder_(builder), size_(size), white_(white) {
    const std::string alive = builder.alive().value_or(dark_by_default ? "dark" : "light");
    if (alive == "light") {
        darkest_alive_ = white / 2 + 1;
        lightest_alive_ = white;
    } else if (alive == "dark") {
        lightest_alive_ = white / 2;
    } else if (const auto level = read_whole<std::int32_t>(alive);
               level && *level >= 0 && *level <= white && !dark_by_default) {
        darkest_alive_ = lightest_alive_ = *level;
    } else {
        input.fail_at(0, "`alive={}` names no shade of this image: use light or dark", excerpt(alive));
    }
}

void PixelPainter::paint(Point start, std::span<const std::int32_t> levels, int step) {
    if (levels_.empty()) levels_.push_back(levels[0]);
    const std::int32_t first = levels_.front();
    const std::int32_t last = levels_.back();
    const std::int32_t darkest = darkest_alive_;
    const std::int32_t lightest = lightest_alive_;
    int others = 0;
    int population = 0;
    for (std::size_t i = 0; i < levels.size(); ++i) {
        const int alive = int{levels[i] >= darkest} & int{levels[i] <= lightest};
        cells_[i] = alive;
        population += alive;
        others |= int{levels[i] != first} & int{levels[i] != last};
    }
    population_ += population;
    for (std::size_t i = 0; others != 0 && i < levels.size() && levels_.size() < 3; ++i) {
        if (std::ranges::find(levels_, levels[i]) == levels_.end()) levels_.push_back(levels[i]);
    }
    if (step == 1) return paint_bytes(builder_, start, std::span(cells_).first(levels.size()));
    for (std::int64_t i = 0; i < std::ssize(levels); ++i)
        builder_.paint(start.x + i * step, start.y, cells_[i]);
}

void PixelPainter::finish() {
    const std::int64_t cells = size_.width * size_.height;
    const bool by_level = builder_.alive() && is_digit(builder_.alive()->front());
    if (levels_.size() == 2 && (population_ == 0 || population_ == cells)) {
        const auto [darker, lighter] = std::minmax(levels_[0], levels_[1]);
        if (darker == transparent)
            input_.fail_at(0, "all that is not transparent would be dead too: add `alive={}`",
                           lighter > white_ / 2 ? "light" : "dark");
        input_.fail_at(0,
                       "the image's two levels, {} and {} of {}, would make all cells alike: name the live "
                       "one, as in `alive={}`",
                       darker, lighter, white_, lighter);
    }
    if (levels_.size() > 2) {
        builder_.warn(0, by_level ? "the image has more than two shades, and all but the chosen one are dead"
                                  : "the image has more than two shades, so it is cut at half brightness");
    } else if (!builder_.alive() && levels_.size() == 2 && population_ > cells - cells / 5) {
        builder_.warn(0, compose("most cells are alive: if the {0} pixels are the live ones, add `alive={0}`",
                                 darkest_alive_ == 0 ? "light" : "dark"));
    }
}

}  // namespace life_hpc::detail
