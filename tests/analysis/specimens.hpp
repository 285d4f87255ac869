#pragma once

#include <map>
#include <sstream>

#include "life_hpc/census.hpp"
#include "life_hpc/patterns.hpp"
#include "life_hpc/simulation.hpp"
#include "tests/support/objects.hpp"

namespace life_hpc::test {

using Counts = std::map<std::string, std::uint64_t>;

inline constexpr auto pulsar_code = "xp3_co9nas0san9oczgoldlo0oldlogz1047210127401";
inline const Counts r_pentomino_ash{{"xs4_33", 8},  {"xq4_153", 6},  {"xs6_696", 4}, {"xp2_7", 4},
                                    {"xs5_253", 1}, {"xs7_2596", 1}, {"xs6_356", 1}};

template <class Rows>
Counts counts_of(const Rows& rows) {
    Counts counts;
    for (const auto& row : rows) counts[row.apgcode] = row.count;
    return counts;
}

/// From an apgcode or RLE.
inline Board pattern(const std::string& text) {
    std::istringstream stream(text);
    return read_pattern(stream, "specimen").board;
}

inline Board after(Board board, const Rule& rule, std::uint64_t generations) {
    Simulation simulation(std::move(board), rule);
    simulation.advance(generations);
    return simulation.board();
}

/// Adds the cells of another, moved so.
inline void add(Board& board, const Board& other, Point shift = {}) {
    for (const auto [x, y] : other.live_cells()) board.set(x + shift.x, y + shift.y);
}

/// Cell by cell: it first comes back after the period, and has moved only if it is a spaceship.
inline testing::AssertionResult does_what_its_code_says(const std::string& apgcode, const Rule& rule) {
    const int period = apgcode[1] == 's' ? 1 : std::stoi(apgcode.substr(2));
    const Board start = pattern(apgcode);
    const Rect box = start.live_box();
    const std::int64_t margin = std::min(period + 1, 64);
    NaiveLife life(start, rule,
                   {box.x - margin, box.y - margin, box.width + 2 * margin, box.height + 2 * margin});
    for (int generation = 1; generation <= period; ++generation) {
        life.advance(1);
        const Board now = life.board();
        std::vector<Point> cells = now.live_cells();
        const Rect at = now.live_box();
        for (Point& cell : cells) cell = {cell.x - at.x + box.x, cell.y - at.y + box.y};
        if ((cells == start.live_cells()) != (generation == period) ||
            (generation == period && (at != box) != (apgcode[1] == 'q')))
            return testing::AssertionFailure() << apgcode << " is otherwise in generation " << generation;
    }
    return testing::AssertionSuccess();
}

}  // namespace life_hpc::test
