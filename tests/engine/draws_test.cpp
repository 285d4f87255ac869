// Whether the draws have their probabilities, and are independent. The bounds are five standard deviations.

#include <cmath>
#include <random>
#include <set>

#include "kernels/chance/draws.hpp"
#include "life_hpc/simulation.hpp"
#include "tests/support/naive_chance.hpp"
#include "tests/support/seeds.hpp"

namespace life_hpc::test {
namespace {

testing::AssertionResult is_likely(double count, double trials, double probability) {
    const double deviations =
        (count - trials * probability) / std::sqrt(trials * probability * (1 - probability));
    if (std::abs(deviations) < 5) return testing::AssertionSuccess();
    return testing::AssertionFailure()
           << count << " of " << trials << " is " << deviations << " deviations from " << probability;
}

/// With each kind of coin, one step from an empty board leaves just the cells that hit.
enum class CoinKind { noise, chance, synchrony };

Board hits_of(CoinKind kind, double probability, std::uint64_t seed, std::uint64_t generation = 0,
              std::int64_t side = 1024) {
    Randomness randomness{.seed = seed};
    if (kind == CoinKind::noise) randomness.noise = probability;
    if (kind == CoinKind::chance) randomness.chance.birth[0] = probability;
    if (kind == CoinKind::synchrony) randomness.synchrony = probability;
    Simulation simulation(Board(side, side), Rule::parse(kind == CoinKind::synchrony ? "B0/S" : "B/S"), {},
                          generation, randomness);
    simulation.advance(1);
    return simulation.board();
}

std::vector<std::uint64_t> words_of(const Board& board) {
    std::vector<std::uint64_t> words(board.width() * board.height() / 64);
    board.read_cells(board.area(), {reinterpret_cast<std::uint8_t*>(words.data()), 8 * words.size()},
                     CellPacking::bits);
    return words;
}

/// Whether cells hit together as often as by accident, with the second board's moved on in reading order.
/// Only the first board's misses and hits are given, so the count is binomial.
testing::AssertionResult are_independent(const std::vector<std::uint64_t>& first,
                                         const std::vector<std::uint64_t>& second, double probability,
                                         std::size_t cells_on = 0) {
    double trials = 0;
    double both = 0;
    for (std::size_t i = 0; i + cells_on / 64 + 1 < first.size(); ++i) {
        const std::uint64_t* moved = &second[i + cells_on / 64];
        trials += std::popcount(first[i]);
        both += std::popcount(first[i] & (moved[0] >> cells_on % 64 | moved[1] << 1 << (63 - cells_on % 64)));
    }
    return is_likely(both, trials, probability);
}

TEST(Draws, TheGeneratorsGiveTheirAuthorsNumbers) {
    EXPECT_EQ(threefry({}, 0),
              (FourWords{0x4071fabee1dc8e05, 0x02ed3113695c9c62, 0x397311b5b89f9d49, 0xe21292c3258024bc}));
    EXPECT_EQ(threefry({1, 2, 3, 4}, 5),
              (FourWords{0x6764c3a7eea342b7, 0x941422b7b7b69757, 0xebf3fe030e8d6cb4, 0x8e1478e14e7ce3c3}));
    // The scrambler of xoshiro256** shows the same states.
    FourWords state{1, 2, 3, 4};
    for (const std::uint64_t expected :
         {11520ULL, 0ULL, 1509978240ULL, 1215971899390074240ULL, 1216172134540287360ULL}) {
        EXPECT_EQ(std::rotl(state[1] * 5, 7) * 9, expected);
        const std::uint64_t sum = state[0] + state[3];
        EXPECT_EQ(xoshiro(state), sum);
    }
}

TEST(Draws, ACoinHasItsProbabilityToTwelveDigits) {
    std::mt19937_64 random(seed_or(1));
    std::vector<double> all{0, 1, 0.5, 0.906, 1e-4, 1e-8, 1e-12, 1e-20, 1e-300, 1 - 1e-8};
    for (int i = 0; i < 3000; ++i)
        all.push_back(std::pow(std::uniform_real_distribution<>()(random), 1 + i % 8));
    for (const double wanted : all) {
        const kernels::Coin coin(wanted, 0);
        // A cell has a stray if the first falls on it, or else if there is a second and that does, and so on.
        long double struck = 0;
        for (std::size_t i = 0; i < coin.tails.size(); ++i)
            struck += std::ldexp(static_cast<long double>(coin.tails[i]), -76) * std::pow(4095.0L / 4096, i);
        const long double by_digits = std::ldexp(static_cast<long double>(coin.numerator), -coin.digits);
        const long double found = by_digits + struck * ((coin.strays_hit ? 1 : 0) - by_digits);
        ASSERT_LE(std::abs(found - wanted), 1e-12 * wanted + 1e-22) << wanted;
        ASSERT_LT(coin.digits, 12) << wanted;
    }
}

TEST(KnownAnswers, CoinsAreTheSameOnEveryProcessorAndInEveryRelease) {
    std::uint64_t hash = 0;
    for (int i = 0; i <= 2000; ++i) {
        const kernels::Coin coin(i <= 1000 ? i / 1000.0 : (i - 1000) / 1e8, 0);
        hash = threefry({hash, coin.numerator, std::uint64_t(coin.digits), coin.strays_hit}, 0)[0];
        for (const std::uint64_t tail : coin.tails) hash = tail == 0 ? hash : threefry({hash, tail}, 0)[0];
    }
    EXPECT_EQ(hash, 14908356628298351926U);
}

TEST(Draws, EveryKindOfCoinHitsAsOftenAsItShould) {
    std::mt19937_64 random(seed_or(2));
    for (const CoinKind kind : {CoinKind::noise, CoinKind::chance, CoinKind::synchrony}) {
        // Without its strays, each of the last five would be out by many deviations.
        for (const double probability : {0.5, 1e-4, 0.01, 0.2507, 0.5009, 0.9999})
            EXPECT_TRUE(
                is_likely(hits_of(kind, probability, random(), 0, 8192).population(), 0x1p26, probability));
    }
}

TEST(Draws, NoiseOfOneInAHundredMillionIsHonoured) {
    Simulation simulation(Board(4096, 4096), Rule::parse("B/S012345678"), {}, 0,
                          {.noise = 1e-8, .seed = seed_or(3)});
    simulation.advance(1200);
    EXPECT_TRUE(is_likely(simulation.population(), 1200 * 0x1p24, 1e-8));
}

TEST(Draws, EachPlaceInATileIsAsLikelyAsAnother) {
    for (const double probability : {0.009, 0.906}) {
        std::array<int, 4096> counts{};
        const std::vector<std::uint64_t> words =
            words_of(hits_of(CoinKind::noise, probability, seed_or(4), 0, 4096));
        for (std::size_t i = 0; i < words.size(); ++i) {
            for (std::uint64_t rest = probability < 0.5 ? words[i] : ~words[i]; rest != 0; rest &= rest - 1)
                ++counts[i / 64 % 64 * 64 + std::countr_zero(rest)];
        }
        const double rare = std::min(probability, 1 - probability);
        double chi_squared = 0;
        for (const int count : counts)
            chi_squared += std::pow(count - 4096 * rare, 2) / (4096 * rare * (1 - rare));
        EXPECT_NEAR(chi_squared, 4096, 5 * std::sqrt(2 * 4096));
    }
}

/// A fixed number of strays, or streams that move together, would show here.
TEST(Draws, TheHitsInATileVaryAsIndependentCellsDo) {
    for (const double probability : {2e-4, 0.009, 0.3}) {
        std::array<double, 4096> counts{};
        const std::vector<std::uint64_t> words =
            words_of(hits_of(CoinKind::noise, probability, seed_or(5), 0, 4096));
        for (std::size_t i = 0; i < words.size(); ++i)
            counts[i / 4096 * 64 + i % 64] += std::popcount(words[i]);
        const double variance = 4096 * probability * (1 - probability);
        double chi_squared = 0;
        for (const double count : counts) chi_squared += std::pow(count - 4096 * probability, 2) / variance;
        EXPECT_NEAR(chi_squared, 4096, 5 * std::sqrt((2 + 1 / variance) * 4096));
    }
}

TEST(Draws, AreIndependentAcrossCellsGenerationsSeedsAndCoins) {
    const std::uint64_t seed = seed_or(6);
    for (const double probability : {0.009, 0.3}) {
        const auto draw_for = [&](CoinKind kind, std::uint64_t own_seed, std::uint64_t generation) {
            return words_of(hits_of(kind, probability, own_seed, generation));
        };
        const auto first = draw_for(CoinKind::noise, seed, 0);
        for (const std::size_t cells : {1, 2, 32, 63, 64, 128, 512}) {
            EXPECT_TRUE(are_independent(first, first, probability, cells)) << cells << " across";
            EXPECT_TRUE(are_independent(first, first, probability, 1024 * cells)) << cells << " down";
        }
        EXPECT_TRUE(are_independent(first, first, probability, 1024 * 8));
        for (const std::uint64_t on : {1ULL, 2ULL, 60ULL, 256ULL, 1ULL << 32, 1ULL << 63}) {
            EXPECT_TRUE(are_independent(first, draw_for(CoinKind::noise, seed, on), probability)) << on;
            EXPECT_TRUE(are_independent(first, draw_for(CoinKind::noise, seed + on, 0), probability)) << on;
        }
        EXPECT_TRUE(are_independent(draw_for(CoinKind::noise, seed + 1, 0),
                                    draw_for(CoinKind::noise, seed, 1), probability));
        EXPECT_TRUE(are_independent(first, draw_for(CoinKind::chance, seed, 0), probability));
        EXPECT_TRUE(are_independent(first, draw_for(CoinKind::synchrony, seed, 0), probability));
        EXPECT_TRUE(are_independent(
            first, words_of(Board::random(1024, 1024, Boundary::torus, {probability, seed})), probability));
        EXPECT_FALSE(are_independent(first, draw_for(CoinKind::noise, seed, 0), probability));
    }
}

TEST(Draws, NoStreamComesTwice) {
    std::set<std::uint64_t> seen;
    for (int i = 0; i < 27; ++i) {
        for (const std::uint64_t word :
             words_of(hits_of(static_cast<CoinKind>(i % 3), 0.5, seed_or(7) + i / 3 % 3, i / 9, 512)))
            ASSERT_TRUE(seen.insert(word).second);
    }
}

TEST(Draws, AsynchronousLifeHasItsKnownDensities) {
    for (const auto& [synchrony, density] : {std::pair{0.5, 0.385}, {0.75, 0.256}, {0.85, 0.149}}) {
        Simulation simulation(Board::random(1024, 1024), {}, {}, 0,
                              {.synchrony = synchrony, .seed = seed_or(8)});
        simulation.advance(1000);
        EXPECT_NEAR(simulation.population() / 0x1p20, density, 0.005);
    }
}

}  // namespace
}  // namespace life_hpc::test
