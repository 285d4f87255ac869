#include "tests/support/naive_automaton.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

namespace life_hpc::test {

NaiveRule NaiveRule::generations(const Rule& rule, int states) {
    const std::string counts = rule.to_string();
    // Golly reads a hexagonal MAP differently with a count of states.
    const bool is_map = counts.starts_with("MAP");
    NaiveRule naive{
        fmt::format("{}/{}", is_map ? Rule::from_table(rule.table()).to_string() : counts, states), states};
    for (int cell = 0; cell < 9; ++cell)
        naive.weights.emplace_back(Point{cell % 3 - 1, cell / 3 - 1}, 256 >> cell);
    for (int around = 0; around < 512; ++around)
        naive.lives[0].push_back((rule.table()[around / 64] >> around % 64 & 1) != 0);
    naive.lives[1] = naive.lives[0];
    return naive;
}

NaiveRule NaiveRule::random_in_range(int range, char shape, int states, bool fills, std::mt19937_64& random) {
    const bool counts_cell = random() % 2 == 0;
    NaiveRule naive{fmt::format("R{},C{},M{:d}", range, states, counts_cell), states};
    for (int y = -range; y <= range; ++y) {
        for (int x = -range; x <= range; ++x) {
            const bool is_near = shape == 'M' || (shape == 'N' ? std::abs(x) + std::abs(y) <= range
                                                               : x * x + y * y <= range * range + range);
            if (is_near && (counts_cell || x != 0 || y != 0)) naive.weights.emplace_back(Point{x, y}, 1);
        }
    }
    const auto most = static_cast<int>(naive.weights.size());
    for (const bool alive : {true, false}) {
        naive.lives[alive].resize(most + 1);
        const int spread = most / 4 + 1;
        for (int run = 0, runs = 1 + random() % 3; run < runs; ++run) {
            const int first = fills && !alive && run == 0 ? 0 : 1 + run * spread + random() % spread;
            const int last = random() % 8 == 0 ? most : std::min<int>(most, first + random() % spread);
            if (first > most) continue;
            naive.text += fmt::format(",{}{}{}{}",
                                      run != 0 ? ""
                                      : alive  ? "S"
                                               : "B",
                                      first, run % 2 == 0 ? ".." : "-", last);
            std::fill(naive.lives[alive].begin() + first, naive.lives[alive].begin() + last + 1, true);
        }
    }
    naive.text += fmt::format(",N{}", shape);
    return naive;
}

NaiveAutomaton::NaiveAutomaton(const Board& board, NaiveRule rule, const Rect& window,
                               std::uint64_t generation)
    : rule_(std::move(rule)),
      grid_(to_string(board.boundary())),
      window_(window),
      is_endless_(is_endless(board.boundary())),
      cells_(window.width * window.height) {
    board.read_cells(window, cells_);
    // One that stays alive has been so from the start.
    background_ = background_after(false) && (background_after(true) || generation % 2 == 1);
    for (std::uint8_t& cell : cells_) cell ^= background_;
}

bool NaiveAutomaton::background_after(bool background) const {
    int sum = 0;
    for (const auto& [place, weight] : rule_.weights) sum += background ? weight : 0;
    return is_endless_ && rule_.lives[background][sum];
}

std::optional<Point> NaiveAutomaton::cell_at(Point point) const {
    const auto [left, top, width, height] = window_;
    const std::int64_t shift =
        grid_.size() > 7 && (grid_[7] == '+' || grid_[7] == '-') ? std::stoll(grid_.substr(7)) : 0;
    const auto is = [&](std::string_view start) { return grid_.starts_with(start); };
    // One edge is crossed at a time.
    for (auto [x, y] = point;;) {
        if (x < 0 || x >= width) {
            if (is("dead") || is("open") || is("strip") || is("tube-x")) return std::nullopt;
            const std::int64_t way = x < 0 ? -1 : 1;
            if (is("sphere")) {
                std::tie(x, y) = std::pair(y, (x < 0 ? 0 : 2 * width) - 1 - x);
                continue;
            }
            x -= way * width;
            if (is("torus-y")) y += way * shift;
            if (is("klein-y") || is("cross")) y = height - 1 - y - (height % 2 == 0 ? shift : 0);
        } else if (y < 0 || y >= height) {
            if (is("dead") || is("open") || is("strip") || is("tube-y")) return std::nullopt;
            const std::int64_t way = y < 0 ? -1 : 1;
            if (is("sphere")) {
                std::tie(x, y) = std::pair((y < 0 ? 0 : 2 * height) - 1 - y, x);
                continue;
            }
            y -= way * height;
            if (is("torus-x")) x += way * shift;
            if (is("klein-x") || is("cross")) x = width - 1 - x - (width % 2 == 0 ? shift : 0);
        } else {
            return Point{x, y};
        }
    }
}

void NaiveAutomaton::advance(std::uint64_t generations) {
    const auto [left, top, width, height] = window_;
    std::int64_t range = 0;
    for (const auto& [place, weight] : rule_.weights) range = std::max(range, place.x);
    const std::int64_t stride = width + 2 * range;
    std::vector<std::int64_t> sources;
    for (std::int64_t y = -range; y < height + range; ++y) {
        for (std::int64_t x = -range; x < width + range; ++x) {
            const std::optional<Point> cell =
                x >= 0 && y >= 0 && x < width && y < height ? Point{x, y} : cell_at({x, y});
            sources.push_back(cell ? cell->y * width + cell->x : -1);
        }
    }
    std::vector<int> alive(sources.size());
    std::vector<int> sums(width);
    for (; generations > 0; --generations, background_ = background_after(background_)) {
        for (std::size_t i = 0; i < alive.size(); ++i)
            alive[i] = (sources[i] < 0 ? background_ : cells_[sources[i]] == 1) ? -1 : 0;
        for (std::int64_t y = 0; y < height; ++y) {
            std::ranges::fill(sums, 0);
            for (const auto& [place, weight] : rule_.weights) {
                const int* const row = &alive[(y + range + place.y) * stride + range + place.x];
                for (std::int64_t x = 0; x < width; ++x) sums[x] += row[x] & weight;
            }
            for (std::int64_t x = 0; x < width; ++x) {
                std::uint8_t& cell = cells_[y * width + x];
                cell = cell <= 1 && rule_.lives[cell][sums[x]] ? 1
                       : cell == 0                             ? 0
                                                               : (cell + 1) % rule_.states;
            }
        }
    }
}

void NaiveAutomaton::set(Point cell, int state) {
    cells_[(cell.y - window_.y) * window_.width + cell.x - window_.x] = state ^ int { background_ };
}

std::vector<std::uint8_t> NaiveAutomaton::cells() const {
    std::vector<std::uint8_t> held = cells_;
    for (std::uint8_t& cell : held) cell ^= background_;
    return held;
}

std::uint64_t NaiveAutomaton::population() const {
    return cells_.size() - std::ranges::count(cells_, background_);
}

testing::AssertionResult NaiveAutomaton::matches(const Board& board) const {
    std::vector<std::uint8_t> actual(cells_.size());
    board.read_cells(window_, actual);
    const std::vector<std::uint8_t> expected = cells();
    if (const std::int64_t i = std::ranges::mismatch(actual, expected).in1 - actual.begin();
        i < std::ssize(actual))
        return testing::AssertionFailure()
               << fmt::format("cell {},{} is {}, not {}", window_.x + i % window_.width,
                              window_.y + i / window_.width, actual[i], expected[i]);
    if (board.population() != population())
        return testing::AssertionFailure() << "there is life beyond the window";
    return testing::AssertionSuccess();
}

}  // namespace life_hpc::test
