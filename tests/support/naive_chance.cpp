#include "tests/support/naive_chance.hpp"

#include <bit>
#include <map>

#include "kernels/chance/draws.hpp"

namespace life_hpc::test {
namespace {

using kernels::Coin;

/// One coin in one generation, over a window.
class Hits {
public:
    Hits(const Coin& coin, std::uint64_t seed, std::uint64_t generation, const Rect& window)
        : window_(window), hits_(window.width * window.height) {
        const auto right = static_cast<std::uint64_t>(window.x + window.width);
        const auto bottom = static_cast<std::uint64_t>(window.y + window.height);
        for (std::uint64_t column = window.x / 64; 64 * column < right; ++column) {
            for (std::uint64_t group = window.y / 8; 8 * group < bottom; ++group)
                draw_digits(coin,
                            threefry({column, group, generation, coin.stream < 18 ? 0 : coin.stream}, seed),
                            64 * column, 8 * group);
            for (std::uint64_t row = window.y / 64; 64 * row < bottom; ++row) {
                const auto word = [&](std::uint64_t number) {
                    return threefry({column, row, generation, 256 * (1 + number / 4) + coin.stream},
                                    seed)[number % 4];
                };
                for (std::uint64_t stray = 0; coin.tails[stray] > word(0); ++stray) {
                    const std::uint64_t bits = word(1 + stray / 4) >> 16 * (stray % 4);
                    set(64 * column + bits % 64, 64 * row + bits / 64 % 64, coin.strays_hit);
                }
            }
        }
    }

    bool at(std::int64_t x, std::int64_t y) const {
        return hits_[(y - window_.y) * window_.width + x - window_.x] != 0;
    }

private:
    void draw_digits(const Coin& coin, FourWords state, std::uint64_t left, std::uint64_t top) {
        std::array<std::array<std::uint32_t, 64>, 8> numbers{};
        for (int output = 0; output < 8 * coin.digits; ++output) {
            const std::uint64_t bits = xoshiro(state);
            for (int x = 0; x < 64; ++x) numbers[output % 8][x] |= (bits >> x & 1) << output / 8;
        }
        for (int cell = 0; cell < 8 * 64; ++cell)
            set(left + cell % 64, top + cell / 64, numbers[cell / 64][cell % 64] < coin.numerator);
    }

    void set(std::uint64_t x, std::uint64_t y, bool hit) {
        const std::uint64_t across = x - window_.x;
        const std::uint64_t down = y - window_.y;
        if (across < std::uint64_t(window_.width) && down < std::uint64_t(window_.height))
            hits_[down * window_.width + across] = hit;
    }

    Rect window_;
    std::vector<std::uint8_t> hits_;
};

}  // namespace

FourWords threefry(FourWords counter, std::uint64_t seed) {
    constexpr std::array first_turns{14, 52, 23, 5, 25, 46, 58, 32};
    constexpr std::array second_turns{16, 57, 40, 37, 33, 12, 22, 32};
    const std::array<std::uint64_t, 5> key{seed, 0, 0, 0, seed ^ 0x1bd11bdaa9fc1a22};
    for (int round = 0; round < 13; ++round) {
        for (int i = 0; i < 4 && round % 4 == 0; ++i)
            counter[i] += key[(round / 4 + i) % 5] + (i == 3 ? round / 4 : 0);
        const int first = round % 2 == 0 ? 1 : 3;
        counter[0] += counter[first];
        counter[first] = std::rotl(counter[first], first_turns[round % 8]) ^ counter[0];
        counter[2] += counter[4 - first];
        counter[4 - first] = std::rotl(counter[4 - first], second_turns[round % 8]) ^ counter[2];
    }
    return counter;
}

std::uint64_t xoshiro(FourWords& state) {
    const auto [a, b, c, d] = state;
    state = {a ^ b ^ d, a ^ b ^ c, a ^ c ^ b << 17, std::rotl(b ^ d, 45)};
    return a + d;
}

NaiveChance::NaiveChance(const Board& board, const Rule& rule, const Randomness& randomness,
                         std::uint64_t generation)
    : life_(board, rule),
      randomness_(randomness),
      generation_(generation),
      window_(board.area()),
      wraps_(board.boundary() == Boundary::torus) {}

NaiveChance::NaiveChance(const Board& board, const Rule& rule, const Randomness& randomness,
                         std::uint64_t generation, const Rect& window)
    : life_(board, rule, window),
      randomness_(randomness),
      generation_(generation),
      window_(window),
      wraps_(false) {}

int NaiveChance::neighbours(std::int64_t x, std::int64_t y) const {
    int count = 0;
    for (int i = 0; i < 9; ++i) {
        std::int64_t across = x - window_.x + i % 3 - 1;
        std::int64_t down = y - window_.y + i / 3 - 1;
        if (wraps_) across = (across + window_.width) % window_.width;
        if (wraps_) down = (down + window_.height) % window_.height;
        if (i != 4 && across >= 0 && across < window_.width && down >= 0 && down < window_.height)
            count += life_.get(window_.x + across, window_.y + down);
    }
    return count;
}

void NaiveChance::advance(std::uint64_t generations) {
    std::map<int, Coin> coins;
    for (int count = 0; count <= 8; ++count) {
        if (const auto chance = randomness_.chance.birth[count]) coins.try_emplace(count, *chance, count);
        if (const auto chance = randomness_.chance.survival[count])
            coins.try_emplace(9 + count, *chance, 9 + count);
    }
    const Coin synchrony(randomness_.synchrony, 18);
    const Coin noise(randomness_.noise, 19);
    for (; generations > 0; --generations, ++generation_) {
        const Hits follows(synchrony, randomness_.seed, generation_, window_);
        const Hits flips(noise, randomness_.seed, generation_, window_);
        std::array<std::optional<Hits>, 18> lives;
        for (const auto& [stream, coin] : coins)
            lives[stream].emplace(coin, randomness_.seed, generation_, window_);
        NaiveLife next = life_;
        next.advance(1);
        for (std::int64_t y = window_.y; y < window_.y + window_.height; ++y) {
            for (std::int64_t x = window_.x; x < window_.x + window_.width; ++x) {
                bool alive = next.get(x, y);
                if (!coins.empty()) {
                    if (const auto& own = lives[neighbours(x, y) + (life_.get(x, y) ? 9 : 0)])
                        alive = own->at(x, y);
                }
                next.set(x, y, (follows.at(x, y) ? alive : life_.get(x, y)) != flips.at(x, y));
            }
        }
        life_ = std::move(next);
    }
}

bool NaiveChance::is_frozen() const {
    NaiveLife next = life_;
    next.advance(1);
    return next.gains_on(life_) + life_.gains_on(next) == 0;
}

}  // namespace life_hpc::test
