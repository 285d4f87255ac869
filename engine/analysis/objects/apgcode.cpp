#include "engine/analysis/objects/apgcode.hpp"

#include "engine/base/format.hpp"

namespace life_hpc::detail {
namespace {

constexpr int orientations = 8;

/// A cell of a box of this size at 0,0.
Point oriented(Point cell, Size size, int orientation) {
    if ((orientation & 1) != 0) cell.x = size.width - 1 - cell.x;
    if ((orientation & 2) != 0) cell.y = size.height - 1 - cell.y;
    return (orientation & 4) != 0 ? Point{cell.y, cell.x} : cell;
}

bool has_symmetry(const kernels::RuleTable& rule, int orientation) {
    std::array<unsigned, kernels::RuleTable::neighbourhoods> turned{};
    for (unsigned cells = 1; cells < turned.size(); ++cells) {
        const int bit = std::countr_zero(cells);
        const Point to = oriented({bit % 3, bit / 3}, {3, 3}, orientation);
        turned[cells] = turned[cells & (cells - 1)] | 1U << (3 * to.y + to.x);
        if (rule[turned[cells]] != rule[cells]) return false;
    }
    return true;
}

std::string spell(const Bitmap& bitmap, int orientation) {
    constexpr std::string_view digits = "0123456789abcdefghijklmnopqrstuvwxyz";
    constexpr int band_height = 5;
    const Rect& box = bitmap.box();
    const Point sides = oriented({box.width, box.height}, {}, orientation & 4);
    std::vector<std::uint8_t> columns(sides.x * divide_up(sides.y, band_height));
    bitmap.for_each_cell([&](Point cell) {
        const Point at = oriented({cell.x - box.x, cell.y - box.y}, {box.width, box.height}, orientation);
        columns[at.y / band_height * sides.x + at.x] |= 1 << at.y % band_height;
    });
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
    std::vector<int> symmetries;
    for (int orientation = 0; orientation < orientations; ++orientation) {
        if (has_symmetry(stepper.rule(0), orientation)) symmetries.push_back(orientation);
    }
    std::string best;
    Bitmap phase = bitmap;
    for (std::int64_t generation = 0; generation < orbit.period;
         stepper.follow(phase, generation++, bounds)) {
        if (generation % stepper.beat() != 0) continue;
        for (const int orientation : symmetries) {
            const std::string text = spell(phase, orientation);
            if (best.empty() || text.size() < best.size() || (text.size() == best.size() && text < best))
                best = text;
        }
    }
    return fmt::format("x{}_{}", kind_of(orbit, bitmap.population()), best);
}

std::string oversized_code(const Orbit& orbit, std::uint64_t population) {
    return "ov_" + kind_of(orbit, population);
}

}  // namespace life_hpc::detail
