// The random draws of a model with chance, which no release may change.
//
// Each probability is a coin, which is tossed for every cell in every step. It is a fraction m / 2^k, put
// right by rare strays, since digits are dear and strays cheap only while they are few (after Watanabe,
// Morita, Todo and Kawashima, 2019). Below, T(a, b, c) is Threefry4x64-13 with the counter {a, b, g, c} and
// the key {seed, 0, 0, 0}, in the step from generation g.
//
// Digits. T(x / 64, y / 8, digit_stream) is the state of a xoshiro256+. Binary digit d (0 is the lowest) of
// cell (x, y) is bit x % 64 of its output number 8d + y % 8. The cell hits if its k digits are less than m.
//
// Strays. A tile's words are those of T(x / 64, y / 64, 256b + stream) for b = 1, 2 and so on. The first word
// gives a Poisson number of strays: as many as there are `tails` above it. Each further word gives four
// strays, from its lowest 16 bits on: 6 bits of x % 64, 6 of y % 64, and 4 unused. A cell with any stray hits
// if m / 2^k is too small, and misses if that is too large. A Poisson number of uniform strays leaves the
// cells independent.
#pragma once

#include <vector>

#include "kernels/rule_table.hpp"

namespace life_hpc::kernels {

struct Coin {
    static constexpr int most_digits = 12;

    /// Takes the k and m that cost least, counting a digit as five strays.
    Coin(double probability, Word stream);

    double probability;
    Word stream;
    int digits = 0;          ///< k
    unsigned numerator = 0;  ///< m
    bool strays_hit = true;
    /// Number i is 2^64 times the probability that a tile has more than i strays. The last four are 0.
    std::vector<Word> tails;

    /// A cell is in one state with one count of neighbours, so the coins for those can share their digits.
    Word digit_stream() const { return stream < synchrony_stream ? 0 : stream; }

    static constexpr Word stream_for(bool alive, int neighbours) { return (alive ? 9 : 0) + neighbours; }
    static constexpr Word synchrony_stream = 18;
    static constexpr Word noise_stream = 19;
};

/// What comes after the rule, in this order.
struct Coins {
    /// A cell in this state, with so many live neighbours, lives if it hits.
    struct Case {
        bool alive;
        int neighbours;
        Coin coin;
    };

    Word seed = 0;
    std::vector<Case> cases{};
    std::optional<Coin> synchrony{};  ///< a cell that misses stays as it was
    std::optional<Coin> noise{};      ///< a cell that hits is flipped
};

}  // namespace life_hpc::kernels
