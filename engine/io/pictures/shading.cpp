#include "engine/io/pictures/shading.hpp"

#include <algorithm>
#include <utility>

#include "engine/base/geometry.hpp"
#include "engine/board/tile_map.hpp"

namespace life_hpc::detail {
namespace {

bool is_density_map(const Rect& cells, Size grid) {
    return cells.width > grid.width || cells.height > grid.height;
}

/// One over the number of cells under each pixel of an axis.
std::vector<float> weights(std::int64_t pixels, std::int64_t cells) {
    std::vector<float> result(pixels);
    for (std::int64_t pixel = 0; pixel < pixels; ++pixel) {
        const std::int64_t under =
            first_cell_under(pixel + 1, pixels, cells) - first_cell_under(pixel, pixels, cells);
        result[pixel] = 1.0F / static_cast<float>(std::max<std::int64_t>(under, 1));
    }
    return result;
}

/// Calls visit(index, density) for each pixel with life.
template <class Visit>
void for_each_density(const CountImage& image, Visit&& visit) {
    const std::vector<float> across = weights(image.size.width, image.cells.width);
    std::size_t index = 0;
    for (const float row_weight : weights(image.size.height, image.cells.height)) {
        for (const float weight : across) {
            const auto count = static_cast<std::int64_t>(image.counts[index]);
            if (count != 0) visit(index, static_cast<float>(count) * weight * row_weight);
            ++index;
        }
    }
}

/// The densities between which all but the extremes lie.
std::pair<float, float> usual_range(const CountImage& image, std::size_t lit) {
    constexpr std::size_t enough = 20000;
    const std::size_t stride = lit / enough | 1;
    std::vector<float> sample;
    std::size_t wait = 0;
    for_each_density(image, [&](std::size_t, float density) {
        if (wait-- != 0) return;
        sample.push_back(density);
        wait = stride - 1;
    });
    std::sort(sample.begin(), sample.end());
    const std::size_t extremes = sample.size() / 100;
    return {sample[extremes], sample[sample.size() - 1 - extremes]};
}

/// Calls visit(shade) for the pixels within `radius` of the one at `index`.
template <class Visit>
void for_each_near(Raster& picture, std::int64_t index, std::int64_t radius, Visit&& visit) {
    const Size size = picture.size;
    const Rect near =
        intersect({index % size.width - radius, index / size.width - radius, 2 * radius + 1, 2 * radius + 1},
                  {0, 0, size.width, size.height});
    for (std::int64_t y = near.y; y < near.y + near.height; ++y) {
        for (std::int64_t x = near.x; x < near.x + near.width; ++x) visit(picture.pixels[y * size.width + x]);
    }
}

/// One pixel in a million is easily missed, so in a nearly empty picture each lonely speck gets a halo.
void add_halos(Raster& picture) {
    constexpr std::int64_t pixels_per_speck = 500;
    constexpr std::int64_t pixels_per_radius = 320;
    constexpr int largest_speck = 6;
    const auto pixels = std::ssize(picture.pixels);
    const std::int64_t lit = pixels - std::count(picture.pixels.begin(), picture.pixels.end(), dead_shade);
    if (lit * pixels_per_speck > pixels) return;
    const std::int64_t radius =
        std::min<std::int64_t>(std::max(picture.size.width, picture.size.height) / pixels_per_radius, 6);
    for (std::int64_t index = 0; index < pixels; ++index) {
        if (picture.pixels[index] < faintest_shade) continue;
        int company = 0;
        for_each_near(picture, index, 8 * radius,
                      [&](std::uint8_t other) { company += other >= faintest_shade ? 1 : 0; });
        if (company > largest_speck) continue;
        for_each_near(picture, index, radius,
                      [](std::uint8_t& other) { other = std::max(other, halo_shade); });
    }
}

void draw_grid(Raster& picture, const Framing& framing) {
    const auto [width, height] = picture.size;
    const std::int64_t zoom = framing.zoom;
    for (std::int64_t y = 0; y < height; ++y) {
        std::uint8_t* row = &picture.pixels[y * width];
        if ((y + framing.cut.y) % zoom == zoom - 1) std::fill_n(row, width, line_shade);
        for (std::int64_t x = zoom - 1 - framing.cut.x; x < width; x += zoom) row[x] = line_shade;
    }
}

Raster enlarged(Raster source, const Framing& framing) {
    if (source.size == framing.pixels && framing.zoom == 1) return source;
    const auto [width, height] = framing.pixels;
    const std::int64_t zoom = framing.zoom;
    Raster picture{framing.pixels, std::vector<std::uint8_t>(width * height, dead_shade)};
    // Along one axis: the pixels of the count at this place.
    const auto span_of = [zoom](std::int64_t place, std::int64_t cut, std::int64_t end) {
        return std::pair(std::clamp<std::int64_t>(place * zoom - cut, 0, end),
                         std::min((place + 1) * zoom - cut, end));
    };
    for (std::int64_t y = 0; y < source.size.height; ++y) {
        const auto [top, bottom] = span_of(y, framing.cut.y, height);
        if (top == bottom) break;
        std::uint8_t* row = &picture.pixels[top * width];
        for (std::int64_t x = 0; x < source.size.width; ++x) {
            const auto [left, right] = span_of(x, framing.cut.x, width);
            std::fill(row + left, row + right, source.pixels[y * source.size.width + x]);
        }
        for (std::int64_t copy = 1; copy < bottom - top; ++copy) std::copy_n(row, width, row + copy * width);
    }
    if (framing.has_lines) draw_grid(picture, framing);
    return picture;
}

}  // namespace

Raster shade(const CountImage& image) {
    Raster picture{image.size, std::vector<std::uint8_t>(image.counts.size())};
    std::size_t lit = 0;
    for (std::size_t index = 0; index < image.counts.size(); ++index) {
        picture.pixels[index] = image.counts[index] != 0 ? live_shade : dead_shade;
        lit += image.counts[index] != 0 ? 1 : 0;
    }
    if (lit == 0 || !is_density_map(image.cells, image.size)) return picture;

    const std::pair<float, float> range = usual_range(image, lit);
    const float high = range.second;
    const float low = range.first < high * 0.999F ? range.first : 0;  // rounding is not contrast
    constexpr float steps = live_shade - faintest_shade;
    const float gain = steps / (high - low);
    for_each_density(image, [&](std::size_t index, float density) {
        const float below_top = std::clamp((high - density) * gain, 0.0F, steps);
        picture.pixels[index] = live_shade - static_cast<int>(below_top);
    });
    return picture;
}

void check_memory_for(const Board& band, const Framing& framing) {
    const Communicator& ranks = ranks_of(band);
    const bool counted = is_density_map(framing.cells, framing.grid);
    const std::string cause =
        counted         ? lack_of_memory(framing.pixels, density_pixel_bytes, ranks.size_on_this_machine())
        : ranks.leads() ? lack_of_memory(framing.pixels, encoded_pixel_bytes)
                        : "";
    if (!cause.empty()) throw TooLargeError(cause);
}

Raster render(const Board& band, const Framing& framing, int threads) {
    Communicator& ranks = ranks_of(band);
    const Rect& cells = framing.cells;
    const auto shade_part = [&](const Rect& part, Size size) {
        CountImage image = count_cells(band, part, size, threads);
        ranks.add_up(image.counts);
        return ranks.leads() ? shade(image) : Raster{};
    };
    Raster picture{framing.grid, {}};
    if (is_density_map(cells, framing.grid)) {
        picture = shade_part(cells, framing.grid);
        add_halos(picture);
        return ranks.leads() ? enlarged(std::move(picture), framing) : picture;
    }
    // A count is eight times the size of a shade, so a poster is counted a few rows at a time.
    constexpr std::int64_t part_height = 256;
    if (ranks.leads()) picture.pixels.reserve(cells.width * cells.height);
    for (std::int64_t y = 0; y < cells.height; y += part_height) {
        const Size size{cells.width, std::min(part_height, cells.height - y)};
        const Rect rows{cells.x, cells.y + y, size.width, size.height};
        Raster part = band.states() == 2 ? shade_part(rows, size)
                                         : Raster{size, states_under(band, rows, size, threads)};
        for (std::size_t i = 0; band.states() > 2 && i < part.pixels.size(); ++i)
            part.pixels[i] = shade_of_state(part.pixels[i], band.states());
        picture.pixels.insert(picture.pixels.end(), part.pixels.begin(), part.pixels.end());
    }
    return ranks.leads() ? enlarged(std::move(picture), framing) : picture;
}

}  // namespace life_hpc::detail
