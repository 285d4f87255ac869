#include "engine/analysis/objects/apgcode.hpp"

#include "engine/analysis/bitmaps/orientation.hpp"
#include "engine/analysis/objects/limits.hpp"
#include "engine/base/format.hpp"

namespace life_hpc::detail {
namespace {

std::string spell(const Bitmap& bitmap, const Orientation& orientation) {
    constexpr std::string_view digits = "0123456789abcdefghijklmnopqrstuvwxyz";
    constexpr int band_height = 5;
    std::vector<Point> cells;
    Rect box;
    bitmap.for_each_cell([&](Point cell) {
        const Point at = cells.emplace_back(orientation({cell.x - bitmap.box().x, cell.y - bitmap.box().y}));
        box = enclose(box, {at.x, at.y, 1, 1});
    });
    const Point sides{box.width, box.height};
    std::vector<std::uint8_t> columns(sides.x * divide_up(sides.y, band_height));
    for (const Point& cell : cells)
        columns[(cell.y - box.y) / band_height * sides.x + cell.x - box.x] |=
            1 << (cell.y - box.y) % band_height;
    std::string text;
    for (std::int64_t i = 0, zeros = 0; i < std::ssize(columns); ++i) {
        if (i > 0 && i % sides.x == 0) {
            text += 'z';
            zeros = 0;
        }
        if (columns[i] == 0) {
            ++zeros;
            continue;
        }
        for (std::int64_t run = 0; zeros > 0; zeros -= run) {
            run = std::min<std::int64_t>(zeros, 3 + digits.size());
            text += run < 4 ? std::string{"0wx"[run - 1]} : std::string{'y', digits[run - 4]};
        }
        text += digits[columns[i]];
    }
    return text;
}

std::string kind_of(const Orbit& orbit, std::uint64_t population) {
    if (orbit.moves()) return fmt::format("q{}", orbit.period);
    return orbit.period == 1 ? fmt::format("s{}", population) : fmt::format("p{}", orbit.period);
}

}  // namespace

std::string apgcode_of(const Bitmap& bitmap, const Orbit& orbit, BitmapStepper& stepper, const Rect& bounds) {
    const std::vector<Orientation> symmetries = symmetries_of(stepper.rule(0));
    std::string best;
    Bitmap phase = bitmap;
    for (std::int64_t generation = 0; generation < orbit.period;
         stepper.follow(phase, generation++, bounds)) {
        const Rect area = grown(phase.box(), 1);
        if (generation % stepper.beat() != 0 || area.width * area.height > limits::spelt_area) continue;
        for (const Orientation& orientation : symmetries) {
            const std::string text = spell(phase, orientation);
            if (best.empty() || text.size() < best.size() || (text.size() == best.size() && text < best))
                best = text;
        }
    }
    if (best.empty() || best.size() > limits::spelt_length) return oversized_code(orbit, bitmap.population());
    return fmt::format("x{}_{}", kind_of(orbit, bitmap.population()), best);
}

std::string oversized_code(const Orbit& orbit, std::uint64_t population) {
    return "ov_" + kind_of(orbit, population);
}

}  // namespace life_hpc::detail
