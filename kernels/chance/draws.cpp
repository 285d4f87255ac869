// Every processor must get the same coins. So there is no exp() or log(), and no inexact product is added to
// anything, which a compiler might fuse.
#include "kernels/chance/draws.hpp"

#include <cmath>

namespace life_hpc::kernels {
namespace {

constexpr double cells_a_tile = 64 * 64;
constexpr double strays_worth_a_digit = 5;

/// Of the Poisson distribution that leaves a stray on this share of the cells, which is under 1/64.
std::vector<Word> tails_for(double share) {
    constexpr int terms = 16;
    constexpr int most_strays = 255;
    double mean = 0;  // -ln(1 - share) a cell
    double power = 1;
    for (int term = 1; term <= terms; ++term) mean += (power *= share) / term;
    mean *= cells_a_tile;

    std::array<double, most_strays + 1> weights{1};
    for (int count = 1; count <= most_strays; ++count) weights[count] = weights[count - 1] * mean / count;
    for (int count = most_strays; count > 0; --count) weights[count - 1] += weights[count];
    std::vector<Word> tails;
    while (tails.empty() || tails.back() != 0) {
        const double tail = weights[tails.size() + 1] / weights[0];
        tails.push_back(tail < 1 ? static_cast<Word>(std::ldexp(tail, 64)) : ~Word{0});
    }
    tails.resize(tails.size() + 3);
    return tails;
}

}  // namespace

Coin::Coin(double chance, Word own_stream) : probability(chance), stream(own_stream) {
    double least_cost = cells_a_tile * 2;
    double best_share = 0;
    for (int k = 0; k <= most_digits; ++k) {
        const double scaled = std::ldexp(chance, k);
        for (const double m : {std::floor(scaled), std::ceil(scaled)}) {
            const bool too_small = m < scaled;
            const double share = m == scaled ? 0
                                 : too_small ? (scaled - m) / (std::ldexp(1, k) - m)
                                             : (m - scaled) / m;
            const double cost = strays_worth_a_digit * k + cells_a_tile * share;
            if (cost >= least_cost) continue;
            least_cost = cost;
            best_share = share;
            digits = k;
            numerator = static_cast<unsigned>(m);
            strays_hit = m <= scaled;
        }
    }
    tails = tails_for(best_share);
}

}  // namespace life_hpc::kernels
