// A model with chance a cell at a time, written from the definition of its draws. Of the engine it shares
// only each coin's constants, which a test of their own vouches for.
#pragma once

#include "life_hpc/randomness.hpp"
#include "tests/support/naive_life.hpp"

namespace life_hpc::test {

using FourWords = std::array<std::uint64_t, 4>;

FourWords threefry(FourWords counter, std::uint64_t seed);
std::uint64_t xoshiro(FourWords& state);

class NaiveChance {
public:
    NaiveChance(const Board& board, const Rule& rule, const Randomness& randomness,
                std::uint64_t generation = 0);
    /// Only the cells in `window`, with dead edges around it.
    NaiveChance(const Board& board, const Rule& rule, const Randomness& randomness, std::uint64_t generation,
                const Rect& window);

    void advance(std::uint64_t generations);
    NaiveLife& life() { return life_; }
    /// Whether the rule would change no cell.
    bool is_frozen() const;

private:
    int neighbours(std::int64_t x, std::int64_t y) const;

    NaiveLife life_;
    Randomness randomness_;
    std::uint64_t generation_;
    Rect window_;
    bool wraps_;
};

}  // namespace life_hpc::test
