#pragma once

#include "engine/analysis/bitmaps/bitmap.hpp"
#include "kernels/kernel.hpp"

namespace life_hpc::detail {

/// How a bitmap comes back to itself.
struct Orbit {
    std::int64_t period = 0;  ///< 0 if it does not
    Point shift{};
    Rect reach{};  ///< holds it throughout the period; counted from its corner

    bool moves() const { return shift != Point{}; }
    /// How far it gets in that time, to within a cell.
    Point way_in(std::int64_t time) const {
        return {static_cast<std::int64_t>(__int128_t{shift.x} * time / period),
                static_cast<std::int64_t>(__int128_t{shift.y} * time / period)};
    }
    /// Those of the same speed whose periods divide this one, from the shortest. They have no reach.
    std::vector<Orbit> fractions() const;
};

/// Advances bitmaps by themselves. Their cells are those that differ from the background, which B0 brings to
/// life: for good, or in every other generation.
class BitmapStepper {
public:
    BitmapStepper(const Rule& rule, const kernels::Kernel& kernel, bool live_background = false);

    const kernels::Kernel& kernel() const { return kernel_; }
    /// 2 if the background flashes, else 1.
    int beat() const { return beat_; }
    /// From this generation to the next.
    const kernels::RuleTable& rule(std::int64_t generation) const {
        return rules_[generation % beat_]->table;
    }

    /// kernels::step_once(), from generation 0.
    void step_rows(std::span<Word> rows, std::int64_t generation = 0);
    /// kernels::SparseStep, on a background that does not flash. Returns the number of changes.
    std::size_t sparse_step(std::span<const std::uint16_t> groups, int generations, Word* cells,
                            std::ptrdiff_t stride, std::uint8_t* marks, kernels::GroupChange* changes) {
        return kernel_.sparse_step({*rules_[0], generations, groups, cells, stride, marks, changes}, scratch_)
            .changes;
    }
    /// The box grows by a cell on each side, as far as the walls around `bounds` let it.
    void step(Bitmap& bitmap, std::int64_t generation, const Rect& bounds = everywhere);
    /// Likewise, but trimmed.
    void follow(Bitmap& bitmap, std::int64_t generation, const Rect& bounds = everywhere);
    /// The bitmap together with its next generation.
    Bitmap envelope_of(const Bitmap& bitmap, const Rect& bounds);

    /// Of a trimmed bitmap, if its period is no longer. Between walls it must stay in its place.
    Orbit orbit_of(const Bitmap& bitmap, std::int64_t longest, const Rect& bounds = everywhere);
    /// Its first generations.
    std::vector<Bitmap> phases_of(Bitmap bitmap, std::int64_t count, const Rect& bounds = everywhere);

private:
    const kernels::Kernel& kernel_;
    int beat_;
    std::array<std::shared_ptr<const kernels::CompiledRule>, 2> rules_;
    kernels::Scratch scratch_;
    Bitmap spare_;
};

}  // namespace life_hpc::detail
