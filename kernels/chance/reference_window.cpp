// The contract of window.hpp, fulfilled one cell at a time.
#include "kernels/chance/reference_window.hpp"

#include "kernels/chance/generators.hpp"

namespace life_hpc::kernels {
namespace {

struct OneWord {};
using WordGenerator = Generator<OneWord, Word>;
using TileFlags = std::array<std::array<bool, 64>, 64>;  // by y and x

TileFlags toss(const Coin& coin, Word seed, Word generation, Word column, Word row) {
    const auto block = [&](Word second, Word last) {
        WordGenerator words{column, second, generation, last};
        words.encrypt(seed);
        return words;
    };
    TileFlags hits;
    for (int top = 0; top < 64; top += 8) {
        WordGenerator generator = block(8 * row + top / 8, coin.digit_stream());
        std::vector<Word> outputs(8 * coin.digits);
        for (Word& output : outputs) output = generator.next();
        for (int cell = 0; cell < 8 * 64; ++cell) {
            Word number = 0;
            for (int digit = 0; digit < coin.digits; ++digit)
                number |= (outputs[8 * digit + cell / 64] >> cell % 64 & 1) << digit;
            hits[top + cell / 64][cell % 64] = number < coin.numerator;
        }
    }
    const auto word = [&](Word index) {
        const auto [a, b, c, d] = block(row, 256 * (1 + index / 4) + coin.stream);
        return std::array{a, b, c, d}[index % 4];
    };
    for (Word stray = 0; word(0) < coin.tails[stray]; ++stray) {
        const Word place = word(1 + stray / 4) >> stray % 4 * 16;
        hits[place / 64 % 64][place % 64] = coin.strays_hit;
    }
    return hits;
}

/// The lines' first cells, and then the number of all.
std::vector<int> starts_of(const WindowAxis& axis) {
    std::vector<int> starts{0};
    for (int line = 0; line < axis.lines; ++line) starts.push_back(starts.back() + axis.cells[line]);
    return starts;
}

class ByteWindow {
public:
    explicit ByteWindow(const ChanceWindow& window)
        : window_(window),
          lefts_(starts_of(window.columns)),
          tops_(starts_of(window.rows)),
          present_(lefts_.back() * tops_.back()),
          earlier_(present_),
          next_(present_) {}

    WindowResult run(WindowIo& io) {
        for_each_tile([&](int column, int row) {
            const Word* rows = io.load(column, row);
            for_each_cell(column, row, [&](int x, int y, int index) { present_[index] = rows[y] >> x & 1; });
        });
        WindowResult result;
        for (int step = 0; step < window_.steps(); ++step) {
            const bool is_kept = step < window_.generations;
            if (is_kept) result = {result.restless_steps};
            for_each_tile([&](int column, int row) {
                const bool restless = step_tile(column, row, window_.first_generation + step);
                if (!is_own(column, row)) return;
                count(column, row, step);
                if (!is_kept) return;
                ++result.computed;
                result.restless[column] |= Word{restless} << row;
                if (restless) result.restless_steps = step + 1;
            });
            if (is_kept) earlier_ = std::exchange(present_, next_);
        }
        for_each_tile([&](int column, int row) {
            std::array<Word, 64> rows{};
            for_each_cell(column, row,
                          [&](int x, int y, int index) { rows[y] |= Word{present_[index]} << x; });
            if (is_own(column, row)) io.store(column, row, rows.data());
        });
        return result;
    }

private:
    bool is_own(int column, int row) const { return window_.columns.owns(column) && window_.rows.owns(row); }

    template <class Visit>
    void for_each_tile(const Visit& visit) const {
        for (int column = 0; column < window_.columns.lines; ++column) {
            for (int row = 0; row < window_.rows.lines; ++row) visit(column, row);
        }
    }

    template <class Visit>
    void for_each_cell(int column, int row, const Visit& visit) const {
        for (int y = 0; y < window_.rows.cells[row]; ++y) {
            for (int x = 0; x < window_.columns.cells[column]; ++x)
                visit(x, y, (tops_[row] + y) * lefts_.back() + lefts_[column] + x);
        }
    }

    unsigned neighbourhood(int middle_x, int middle_y) const {
        const auto within = [](int place, int size, bool joined) {
            return place >= 0 && place < size ? place
                   : joined                   ? size - 1 - std::clamp(place, 0, size - 1)
                                              : -1;
        };
        unsigned cells = 0;
        for (int i = 0; i < 9; ++i) {
            const int x = within(middle_x + i % 3 - 1, lefts_.back(), window_.columns.joins_ends);
            const int y = within(middle_y + i / 3 - 1, tops_.back(), window_.rows.joins_ends);
            cells = 2 * cells + (x < 0 || y < 0 ? 0 : present_[y * lefts_.back() + x]);
        }
        return cells;
    }

    /// Returns whether it is restless.
    bool step_tile(int column, int row, Word generation) {
        const Coins& coins = window_.coins;
        const auto hits_of = [&](const Coin& coin) {
            return toss(coin, coins.seed, generation, window_.columns.places[column],
                        window_.rows.places[row]);
        };
        std::vector<TileFlags> lives;
        for (const Coins::Case& one : coins.cases) lives.push_back(hits_of(one.coin));
        const TileFlags follows = coins.synchrony ? hits_of(*coins.synchrony) : TileFlags{};
        const TileFlags flips = coins.noise ? hits_of(*coins.noise) : TileFlags{};
        bool restless = false;
        for_each_cell(column, row, [&](int x, int y, int index) {
            const unsigned cells = neighbourhood(lefts_[column] + x, tops_[row] + y);
            const bool is_alive = RuleTable::is_alive(cells);
            bool next = window_.rule.table[cells];
            restless |= next != is_alive;
            for (std::size_t i = 0; i < lives.size(); ++i) {
                const Coins::Case& one = coins.cases[i];
                if (one.alive != is_alive || one.neighbours != RuleTable::neighbours(cells)) continue;
                next = lives[i][y][x];
                restless |= one.coin.probability != (is_alive ? 1 : 0);
            }
            if (coins.synchrony && !follows[y][x]) next = is_alive;
            next_[index] = next != flips[y][x];
        });
        return coins.noise || (restless && (!coins.synchrony || coins.synchrony->probability != 0));
    }

    void count(int column, int row, int step) const {
        if (window_.measures == 0) return;
        Word gain = 0;
        for_each_cell(column, row, [&](int, int, int index) {
            gain += next_[index] - present_[index];
            if (window_.measures == 1) return;
            window_.counts[step * all_measures + flipped] += next_[index] != present_[index];
            window_.counts[step * all_measures + active] += step > 0 && next_[index] != earlier_[index];
        });
        for (int later = step; later < window_.steps(); ++later)
            window_.counts[later * window_.measures + alive] += gain;
    }

    const ChanceWindow& window_;
    const std::vector<int> lefts_, tops_;
    std::vector<std::uint8_t> present_, earlier_, next_;
};

}  // namespace

WindowResult run_window_by_cells(const ChanceWindow& window, WindowIo& io, Scratch& /*scratch*/) {
    return ByteWindow(window).run(io);
}

}  // namespace life_hpc::kernels
