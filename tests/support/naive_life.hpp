#pragma once

#include <gtest/gtest.h>

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "life_hpc/board.hpp"
#include "life_hpc/rule.hpp"
#include "life_hpc/stepping.hpp"

namespace life_hpc::test {

/// Life with a byte a cell, sharing no code with the engine: the oracle of the property tests.
class NaiveLife {
public:
    NaiveLife(const Board& board, const Rule& rule);
    /// Only the cells in `window`, with dead edges around it.
    NaiveLife(const Board& board, const Rule& rule, const Rect& window);

    void advance(std::uint64_t generations);
    bool get(std::int64_t x, std::int64_t y) const {
        return cells_[index(x - window_.x, y - window_.y)] != 0;
    }
    void set(std::int64_t x, std::int64_t y, bool alive) {
        cells_[index(x - window_.x, y - window_.y)] = alive;
    }
    std::uint64_t population() const;
    /// The cells that are alive here and not in the other, which is of the same window.
    std::uint64_t gains_on(const NaiveLife& other) const;
    Board board() const;
    /// Equal for equal boards of one size.
    std::string key() const { return {cells_.begin(), cells_.end()}; }

private:
    /// The cells have a border of one, which holds the opposite edge while a torus steps.
    std::size_t index(std::int64_t x, std::int64_t y) const { return (y + 1) * (window_.width + 2) + x + 1; }

    Board empty_board_;
    Rule rule_;
    Rect window_;
    std::vector<std::uint8_t> cells_;
};

/// Compares each generation of a NaiveLife with the two before it.
class NaiveActivity {
public:
    explicit NaiveActivity(NaiveLife life) : boards_{std::move(life)} {
        counts_.population = boards_[0].population();
    }

    void add(const NaiveLife& next);
    const Activity& counts() const { return counts_; }

private:
    std::vector<NaiveLife> boards_;  // the latest first
    Activity counts_;
};

/// The first repeat within `cap` generations, found by remembering every board.
std::optional<Cycle> naive_cycle(const Board& board, const Rule& rule, std::uint64_t cap);

/// Success if the boards are equal; otherwise names a cell that differs.
testing::AssertionResult same_cells(const Board& actual, const Board& expected);

/// Brings to life the 'O's of `rows`, with the top left at (x, y), wrapping at the board's edges.
void draw(Board& board, std::int64_t x, std::int64_t y, const std::vector<std::string>& rows);

}  // namespace life_hpc::test
