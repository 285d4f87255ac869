#pragma once

#include <gtest/gtest.h>

#include <functional>
#include <optional>
#include <random>
#include <string>
#include <vector>

#include "life_hpc/board.hpp"
#include "life_hpc/rule.hpp"

namespace life_hpc::test {

/// A rule as the manual defines it, and as a user would write it.
struct NaiveRule {
    std::string text;
    int states = 2;
    /// Where the cells lie that matter, and what each adds to the sum if it is alive.
    std::vector<std::pair<Point, int>> weights{};
    /// By that sum, for a dead cell and for a live one.
    std::array<std::vector<bool>, 2> lives{};

    /// With the table of a two-state rule.
    static NaiveRule generations(const Rule& rule, int states);
    /// `shape` is M, N or C. Soups live on under most, and any `fills` empty space.
    static NaiveRule random_in_range(int range, char shape, int states, bool fills, std::mt19937_64& random);
};

/// Any rule on any grid with a byte a cell, sharing no code with the engine's ways of stepping.
class NaiveAutomaton {
public:
    /// Along an endless axis it holds only the `window`, beyond which is the background.
    NaiveAutomaton(const Board& board, NaiveRule rule, const Rect& window, std::uint64_t generation = 0);

    void advance(std::uint64_t generations);
    void set(Point cell, int state);
    /// As a board holds them: on an endless one, those that differ from the background.
    std::vector<std::uint8_t> cells() const;
    std::uint64_t population() const;
    /// Success if the board has these cells and no others; otherwise names one that differs.
    testing::AssertionResult matches(const Board& board) const;

private:
    /// The cell that any point of the plane stands for, if there is one.
    std::optional<Point> cell_at(Point point) const;
    bool background_after(bool background) const;

    NaiveRule rule_;
    std::string grid_;
    Rect window_;
    bool is_endless_;
    bool background_ = false;
    std::vector<std::uint8_t> cells_;
};

}  // namespace life_hpc::test
