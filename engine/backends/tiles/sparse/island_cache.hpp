#pragma once

#include <array>
#include <memory>
#include <vector>

#include "engine/backends/tiles/pass.hpp"

namespace life_hpc::detail {

/// A few cells by themselves. Rows past the box's height are arbitrary.
struct Shape {
    static constexpr int most_side = 32;

    Rect box;
    std::array<std::uint32_t, most_side> rows;

    /// The live cells of these rows, which begin at x, y. False if they spread too far.
    bool assign(std::int64_t x, std::int64_t y, std::span<const Word> cells);
    /// Wherever they lie.
    bool same_cells(const Shape& other) const {
        return box.height == other.box.height &&
               std::equal(rows.begin(), rows.begin() + box.height, other.rows.begin());
    }
};

/// What a pass makes of a shape that nothing disturbs, measured from the shape's corner.
struct Outcome {
    Shape last;
    Rect path;    ///< holds its cells in every generation
    Rect active;  ///< in the end
    bool stays_small = false;
};

/// Remembers recent shapes' outcomes. A board has few kinds of ships, and each has few phases.
class IslandCache {
public:
    explicit IslandCache(const PassContext& context) : context_(context) {}

    /// Valid until the next call.
    const Outcome& of(const Shape& shape);

private:
    struct Entry {
        int depth = 0;
        Shape shape;
        Outcome outcome;
    };

    Outcome work_out(Shape shape);

    const PassContext& context_;
    kernels::Scratch scratch_;
    std::vector<std::unique_ptr<Entry>> entries_;  // by hash, where the latest stays
};

}  // namespace life_hpc::detail
