// The kernels' contract for a model with chance.
//
// A draw belongs to a cell's place in its tile, so strips, which put cells anywhere, will not do. A window is
// a rectangle of whole tiles that goes through some generations in the cache. All around it is dead, unless
// its edges are joined, and so the caller surrounds its own tiles with a margin of others. Those draw as they
// do in any other window.
//
// A tile is restless in a step if any of its cells might change, whether or not one does. Only the tiles at
// or beside a restless one are computed in the next.
#pragma once

#include <span>

#include "kernels/chance/draws.hpp"
#include "kernels/compiled_rule.hpp"

namespace life_hpc::kernels {

/// A window's columns of tiles, or its rows. Each adjoins the one before.
struct WindowAxis {
    static constexpr int most_lines = 64;

    int lines = 0;
    std::array<Word, most_lines> places{};  ///< on the board, in tiles
    std::array<int, most_lines> cells{};    ///< across each: 64, but for one at the board's edge
    Word own = 0;                           ///< a bit for each line that is no margin
    bool joins_ends = false;                ///< the first adjoins the last

    bool owns(int line) const { return (own >> line & 1) != 0; }
    /// The line one before or after, or -1 if there is none.
    int beside(int line, int step) const {
        if (line + step >= 0 && line + step < lines) return line + step;
        return joins_ends ? line + step - step * lines : -1;
    }
};

/// Moves tiles in and out, as 64 rows with nothing past the board's edges.
class WindowIo {
public:
    virtual const Word* load(int column, int row) = 0;
    /// After all loads, with own tiles that may have changed.
    virtual void store(int column, int row, const Word* rows) = 0;

protected:
    ~WindowIo() = default;
};

struct ChanceWindow {
    const CompiledRule& rule;
    const Coins& coins;
    const WindowAxis& columns;
    const WindowAxis& rows;
    std::uint64_t first_generation = 0;
    int generations = 1;
    bool sleeps = true;

    /// As a StripTask's, of the own tiles, but `alive` is counted as a gain on the first generation, modulo
    /// 2^64.
    std::span<std::uint64_t> counts{};
    int measures = 0;

    /// With all measures, one more is computed just to be counted.
    int steps() const { return measures > 1 ? generations + 1 : generations; }
};

/// Of the own tiles, without the step that is only counted.
struct WindowResult {
    int restless_steps = 0;  ///< up to the last in which any was restless
    /// For each column, a bit for each tile that was so in the last step.
    std::array<Word, WindowAxis::most_lines> restless{};
    std::int64_t computed = 0;  ///< in the last step
};

}  // namespace life_hpc::kernels
