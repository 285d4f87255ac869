#include "engine/analysis/bitmaps/bitmap_stepper.hpp"

#include <numeric>

#include "engine/analysis/objects/limits.hpp"
#include "kernels/compiler/compiler.hpp"
#include "kernels/step_once.hpp"

namespace life_hpc::detail {

std::vector<Orbit> Orbit::fractions() const {
    const std::int64_t common = std::gcd(period, std::gcd(shift.x, shift.y));
    std::vector<Orbit> orbits;
    const auto add = [&](std::int64_t parts) {
        orbits.push_back({period / parts, {shift.x / parts, shift.y / parts}});
    };
    for (std::int64_t parts = 1; parts * parts <= common; ++parts) {
        if (common % parts != 0) continue;
        add(parts);
        if (parts * parts != common) add(common / parts);
    }
    std::ranges::sort(orbits, {}, &Orbit::period);
    return orbits;
}

BitmapStepper::BitmapStepper(const Rule& rule, const kernels::Kernel& kernel, bool live_background)
    : kernel_(kernel) {
    constexpr unsigned all = kernels::RuleTable::neighbourhoods - 1;
    const kernels::RuleTable table{rule.table()};
    beat_ = table[live_background ? all : 0] == live_background ? 1 : 2;
    for (int generation = 0; generation < beat_; ++generation) {
        const unsigned background = live_background != (generation == 1) ? all : 0;
        const auto differs = [&](unsigned cells) { return table[cells ^ background] != table[background]; };
        rules_[generation] = kernels::compile(kernels::RuleTable::of(differs), kernel);
    }
}

void BitmapStepper::step_rows(std::span<Word> rows, std::int64_t generation) {
    kernels::step_once(kernel_, *rules_[generation % beat_], rows, scratch_);
    for (Word& row : rows) row &= kernels::sparse_inside;
}

void BitmapStepper::step(Bitmap& bitmap, std::int64_t generation, const Rect& bounds) {
    const Rect box = intersect(grown(bitmap.box(), 1), bounds);
    spare_.clear(box);
    std::array<Word, kernels::most_rows_at_once> all_rows;
    for (std::int64_t x = box.x; x < box.x + box.width; x += kernels::sparse_columns) {
        for (std::int64_t y = box.y, height = 0; y < box.y + box.height; y += height) {
            height = std::min(box.y + box.height - y, std::ssize(all_rows) - 2);
            const auto rows = std::span(all_rows).first(height + 2);
            bitmap.read({x - kernels::sparse_depth, y - 1}, rows);
            step_rows(rows, generation);
            spare_.paint({x - kernels::sparse_depth, y}, rows.subspan(1, height));
        }
    }
    std::swap(bitmap, spare_);
}

void BitmapStepper::follow(Bitmap& bitmap, std::int64_t generation, const Rect& bounds) {
    step(bitmap, generation, bounds);
    spare_.clear(bitmap.live_box());
    std::swap(bitmap, spare_ |= bitmap);
}

Bitmap BitmapStepper::envelope_of(const Bitmap& bitmap, const Rect& bounds) {
    Bitmap envelope = bitmap;
    step(envelope, 0, bounds);
    return std::move(envelope |= bitmap);
}

Orbit BitmapStepper::orbit_of(const Bitmap& bitmap, std::int64_t longest, const Rect& bounds) {
    Bitmap now = bitmap;
    Bitmap earlier;  // a recurrence of this would never lead back to the first
    Rect reach = bitmap.box();
    const std::int64_t widest = std::max(limits::object_side, std::max(reach.width, reach.height) * 5 / 4);
    for (std::int64_t generation = 1; generation <= longest; ++generation) {
        follow(now, generation - 1, bounds);
        reach = enclose(reach, now.box());
        if (std::max(now.box().width, now.box().height) > widest) break;
        if (generation % beat_ != 0) continue;
        if (now.same_shape(bitmap) && (bounds == everywhere || now == bitmap)) {
            const Point corner = bitmap.corner();
            return {generation,
                    {now.box().x - corner.x, now.box().y - corner.y},
                    moved(reach, {-corner.x, -corner.y})};
        }
        if (now.same_shape(earlier)) break;
        if (std::has_single_bit(static_cast<std::uint64_t>(generation))) earlier = now;
    }
    return {};
}

std::vector<Bitmap> BitmapStepper::phases_of(Bitmap bitmap, std::int64_t count, const Rect& bounds) {
    std::vector<Bitmap> phases{bitmap};
    while (std::ssize(phases) < count) {
        follow(bitmap, std::ssize(phases) - 1, bounds);
        phases.push_back(bitmap);
    }
    return phases;
}

}  // namespace life_hpc::detail
