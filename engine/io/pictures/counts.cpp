#include "engine/io/pictures/counts.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

#include "engine/base/format.hpp"
#include "engine/base/memory.hpp"
#include "engine/base/threads.hpp"
#include "engine/base/tuning.hpp"
#include "engine/board/expansion.hpp"
#include "engine/board/states.hpp"
#include "life_hpc/pictures.hpp"

namespace life_hpc::detail {
namespace {

/// How one axis of the view divides into pixels, of which there are no more than cells.
struct PixelAxis {
    PixelAxis(std::int64_t first, std::int64_t cells, std::int64_t pixels) : edges(pixels + 1) {
        for (std::int64_t pixel = 0; pixel <= pixels; ++pixel)
            edges[pixel] = first + first_cell_under(pixel, pixels, cells);
    }
    std::size_t pixel_of(std::int64_t cell) const {
        return std::upper_bound(edges.begin(), edges.end(), cell) - edges.begin() - 1;
    }

    std::vector<std::int64_t> edges;
};

/// Adds the cells of `part`, which lies inside both the tile and the view.
void count_tile(std::int64_t left, std::int64_t top, const Tile& tile, const Rect& part,
                const PixelAxis& across, const PixelAxis& down, CountImage& image) {
    const std::size_t first_column = across.pixel_of(part.x);
    const Word in_part = low_bits(part.width) << (part.x - left);
    std::array<Word, tile_side> masks;  // of each pixel column
    std::array<std::uint8_t, tile_side> column_of;
    std::size_t columns = 0;
    for (std::int64_t x = part.x; x < part.x + part.width; ++columns) {
        const std::int64_t end = std::min(across.edges[first_column + columns + 1], part.x + part.width);
        masks[columns] = low_bits(end - x) << (x - left);
        for (; x < end; ++x) column_of[x - left] = columns;
    }

    const bool sparse = population_of(tile) < columns * tile_side / 2;
    std::int64_t y = part.y;
    for (std::size_t row = down.pixel_of(part.y); y < part.y + part.height; ++row) {
        const std::int64_t end = std::min(down.edges[row + 1], part.y + part.height);
        const Word* words = &tile.rows[y - top];
        const std::size_t height = end - y;
        std::uint64_t* counts = &image.counts[row * image.size.width + first_column];
        if (sparse) {
            for (std::size_t i = 0; i < height; ++i) {
                for (Word bits = words[i] & in_part; bits != 0; bits &= bits - 1)
                    ++counts[column_of[std::countr_zero(bits)]];
            }
        } else {
            // Adds the rows up in binary, a word for each place, so that few words need their bits counted.
            std::array<Word, 7> places{};
            const int used = static_cast<int>(std::bit_width(height));
            for (std::size_t i = 0; i < height; ++i) {
                Word carry = words[i];
                for (int place = 0; place < used; ++place) {
                    places[place] ^= carry;
                    carry &= ~places[place];
                }
            }
            for (std::size_t column = 0; column < columns; ++column) {
                for (int place = 0; place < used; ++place) {
                    counts[column] += static_cast<std::uint64_t>(std::popcount(places[place] & masks[column]))
                                      << place;
                }
            }
        }
        y = end;
    }
}

/// Exact, unless the tiles are too many to visit: then a square that is smaller than a pixel is taken to be
/// even.
class TreeCounter {
public:
    TreeCounter(const Quadtree& tree, int plane, const PixelAxis& across, const PixelAxis& down,
                CountImage& image)
        : tree_(tree),
          plane_(plane),
          across_(across),
          down_(down),
          image_(image),
          view_(WideBox::of(moved(image.cells, {tiles_plane.x, tiles_plane.y}))),
          even_side_(
              tree.count_squares() <= most_visited_tiles
                  ? 0
                  : std::min(image.cells.width / image.size.width, image.cells.height / image.size.height) /
                        2) {}

    void count(Square square, int level, const WideBox& box) {
        if (square == 0 || !box.overlaps(view_)) return;
        const Wide side = box.right - box.left;
        const Rect part =
            moved(rect_of({std::max(box.left, view_.left), std::max(box.top, view_.top),
                           std::min(box.right, view_.right), std::min(box.bottom, view_.bottom)}),
                  {-tiles_plane.x, -tiles_plane.y});
        const std::size_t column = across_.pixel_of(part.x);
        const std::size_t row = down_.pixel_of(part.y);
        const Wide width = std::min(across_.edges[column + 1] - part.x, part.width);
        const Wide height = std::min(down_.edges[row + 1] - part.y, part.height);
        if (side <= even_side_ || (width == side && height == side)) {
            const auto population = static_cast<double>(tree_.population_of(square, level, populations_));
            const auto share = [&](Wide length) {
                return static_cast<double>(length) / static_cast<double>(side);
            };
            for (int i = 0; i < 4; ++i)
                add((row + i / 2) * image_.size.width + column + i % 2,
                    population * share(i % 2 == 0 ? width : part.width - width) *
                        share(i / 2 == 0 ? height : part.height - height));
        } else if (side == tile_side) {
            count_tile(part.x & -tile_side, part.y & -tile_side, tree_.squares->tile(square, plane_), part,
                       across_, down_, image_);
        } else {
            for (int i = 0; i < 4; ++i) count(tree_.squares->quarters(square)[i], level - 1, box.quarter(i));
        }
    }

private:
    static constexpr double most_visited_tiles = 1 << 20;

    /// A pixel may have more cells than its count can tell, and is then simply full.
    void add(std::size_t pixel, double cells) {
        constexpr std::uint64_t full = std::uint64_t{1} << 61;
        if (cells > 0)
            image_.counts[pixel] = std::min(
                image_.counts[pixel] + static_cast<std::uint64_t>(std::min<double>(std::ceil(cells), full)),
                full);
    }

    const Quadtree& tree_;
    int plane_;  // 0, unless a pixel has one cell
    const PixelAxis &across_, &down_;
    CountImage& image_;
    WideBox view_;
    std::int64_t even_side_;
    Quadtree::Populations populations_;
};

CountImage empty_image(const Rect& cells, Size size) {
    if (const std::string cause = lack_of_memory(size, density_pixel_bytes); !cause.empty())
        throw OutOfMemoryError("out of memory: " + cause);
    return {cells, size, std::vector<std::uint64_t>(size.width * size.height)};
}

CountImage stretched(const CountImage& source, Size size) {
    CountImage image = empty_image(source.cells, size);
    auto count = image.counts.begin();
    for (std::int64_t y = 0; y < size.height; ++y) {
        const std::int64_t row = first_cell_under(y, size.height, source.size.height);
        for (std::int64_t x = 0; x < size.width; ++x)
            *count++ = source.at(first_cell_under(x, size.width, source.size.width), row);
    }
    return image;
}

}  // namespace

std::string lack_of_memory(Size pixels, int pixel_bytes, int sharers) {
    const std::uint64_t bytes = pixels.width * pixels.height * pixel_bytes;
    if (bytes < 16 * too_small_to_check || bytes <= available_memory("/", sharers)) return {};
    return fmt::format(
        "a {}x{} picture needs {} of memory, which is more than is available: choose a smaller image size",
        pixels.width, pixels.height, format_bytes(static_cast<double>(bytes)));
}

CountImage count_cells(const Board& board, const Rect& cells, Size size, int threads, int plane) {
    if (std::min({cells.width, cells.height, size.width, size.height}) < 1 ||
        std::max(size.width, size.height) > View::max_image_size) {
        refuse("cannot show {}x{} cells in {}x{} pixels", cells.width, cells.height, size.width, size.height);
    }
    if (size.width > cells.width || size.height > cells.height) {
        const Size coarse{std::min(size.width, cells.width), std::min(size.height, cells.height)};
        return stretched(count_cells(board, cells, coarse, threads, plane), size);
    }
    CountImage image = empty_image(cells, size);
    const PixelAxis across(cells.x, cells.width, size.width);
    const PixelAxis down(cells.y, cells.height, size.height);
    if (const Quadtree* tree = tree_of(board)) {
        TreeCounter(*tree, plane, across, down, image)
            .count(tree->root, tree->level, Quadtree::box_of_level(tree->level));
        return image;
    }
    const TileMap::Sectors& sectors = tiles_of(board).plane(plane).sectors();

    // Each thread has its own rows of pixels.
    const std::size_t shares =
        std::clamp<std::size_t>(sectors.size() / tuning::drawn_sectors_a_thread, 1, resolve_threads(threads));
    parallel_for(shares, static_cast<int>(shares), [&](std::size_t index, int) {
        const std::int64_t top = down.edges[size.height * index / shares];
        const Rect share{cells.x, top, cells.width, down.edges[size.height * (index + 1) / shares] - top};
        for (const auto& [key, sector] : sectors) {
            const TilePos first = first_tile_of(key);
            if (intersect(share, {first.left(), first.top(), sector_cells, sector_cells}).width == 0)
                continue;
            sector.for_each_tile(key, [&](TilePos pos, const Tile& tile) {
                const Rect part = intersect(share, cells_of(pos));
                if (part.width != 0) count_tile(pos.left(), pos.top(), tile, part, across, down, image);
            });
        }
    });
    return image;
}

std::vector<std::uint8_t> states_under(const Board& board, const Rect& cells, Size size, int threads) {
    std::vector<std::uint8_t> states(size.width * size.height);
    for (int plane = 0; plane < kernels::planes_for(board.states()); ++plane) {
        const CountImage image = count_cells(board, cells, size, threads, plane);
        for (std::size_t i = 0; i < states.size(); ++i) states[i] += image.counts[i] * weight_of_plane(plane);
    }
    return states;
}

}  // namespace life_hpc::detail
