
#include <algorithm>
#include <cmath>

#include "algorithms.hpp"
#include "commands.hpp"
#include "engine/base/format.hpp"
#include "text.hpp"

namespace classroom {
namespace {

constexpr int timed_generations = 10;
constexpr int tries = 3;
constexpr double patch_density = 0.4;

/// Cells sprinkled thinly would all die at once, so they are gathered in one lively patch.
Cells board_with_patch(int side, double density) {
    const int patch_side = static_cast<int>(std::lround(side * std::sqrt(density / patch_density)));
    const Cells patch = random_cells(patch_side, patch_density, 1);
    Cells cells(side, side);
    for (int row = 0; row < patch_side; ++row) {
        for (int column = 0; column < patch_side; ++column) cells.at(row, column) = patch.at(row, column);
    }
    return cells;
}

/// The best of a few runs, since other programs can only slow one down.
double milliseconds(std::string_view algorithm, const Cells& start, const Cells& end) {
    double best = HUGE_VAL;
    for (int run = 0; run < tries; ++run) {
        const auto life = make_torus(algorithm, start);
        best = std::min(best, timed_advance(*life, timed_generations));
        if (life->cells() != end) throw life_hpc::Error(fmt::format("{} disagrees with scan", algorithm));
    }
    return best;
}

}  // namespace

void run_compare() {
    show(
        fmt::format("Milliseconds for {} generations on a torus, on one thread, best of {} runs.\n"
                    "The live cells start in one random patch, and the rest of the board is empty.\n\n",
                    timed_generations, tries));
    show("     size  density       scan  cell-info     engine  cell-info against scan\n");
    for (const int side : {32, 128, 512}) {
        for (const double density : {0.005, 0.02, 0.1, 0.4}) {
            const Cells start = board_with_patch(side, density);
            const auto reference = make_torus("scan", start);
            reference->advance(timed_generations);
            const Cells end = reference->cells();
            const double scan = milliseconds("scan", start, end);
            const double list = milliseconds("cell-info", start, end);
            const double engine = milliseconds("engine", start, end);
            show(fmt::format("{:>9} {:7.1f}% {:10.3f} {:10.3f} {:10.3f}  {}, {:.1f}x\n",
                             fmt::format("{0}x{0}", side), 100 * density, scan, list, engine,
                             list < scan ? "wins" : "loses", std::max(scan, list) / std::min(scan, list)));
        }
    }
    show(
        "\nThe scan pays a little for every cell. The list pays nothing for empty regions, but much\n"
        "more for each live cell and its neighbours: a node to make, link, follow and free.\n");
}

}  // namespace classroom
