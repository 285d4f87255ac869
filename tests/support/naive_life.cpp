#include "tests/support/naive_life.hpp"

#include <bit>
#include <map>

#include "engine/board/tile_map.hpp"

namespace life_hpc::test {

NaiveLife::NaiveLife(const Board& board, const Rule& rule) : NaiveLife(board, rule, board.area()) {}

NaiveLife::NaiveLife(const Board& board, const Rule& rule, const Rect& window)
    : empty_board_(board.width(), board.height(), board.boundary()),
      rule_(rule),
      window_(window),
      cells_((window.width + 2) * (window.height + 2)) {
    for (std::int64_t y = 0; y < window.height; ++y) {
        for (std::int64_t x = 0; x < window.width; ++x)
            cells_[index(x, y)] = board.get(window.x + x, window.y + y);
    }
}

// The loops are too plain to hide a memory fault, and the sanitizers would make them most of the tests' time.
__attribute__((no_sanitize("address", "thread", "undefined"))) static void step_row(
    const std::uint8_t* __restrict row, std::uint8_t* __restrict out, std::int64_t width,
    const std::vector<std::uint8_t>& living) {
    const std::uint8_t* up = row - width - 2;
    const std::uint8_t* down = row + width + 2;
    for (std::size_t i = 0; i < living.size(); ++i) {
        const std::uint8_t wanted = living[i];
        for (std::int64_t x = 0; x < width; ++x) {
            const std::uint8_t situation = 16 * row[x] + up[x - 1] + up[x] + up[x + 1] + row[x - 1] +
                                           row[x + 1] + down[x - 1] + down[x] + down[x + 1];
            out[x] |= situation == wanted ? 1 : 0;
        }
    }
}

__attribute__((no_sanitize("address", "thread", "undefined"))) static void look_up_row(
    const std::uint8_t* __restrict row, std::uint8_t* __restrict out, std::int64_t width,
    const std::uint64_t* table) {
    const std::uint8_t* up = row - width - 2;
    const std::uint8_t* down = row + width + 2;
    for (std::int64_t x = 0; x < width; ++x) {
        const int around = 256 * up[x - 1] + 128 * up[x] + 64 * up[x + 1] + 32 * row[x - 1] + 16 * row[x] +
                           8 * row[x + 1] + 4 * down[x - 1] + 2 * down[x] + down[x + 1];
        out[x] = table[around / 64] >> around % 64 & 1;
    }
}

void NaiveLife::advance(std::uint64_t generations) {
    const std::int64_t width = window_.width;
    const std::int64_t height = window_.height;
    const bool wraps = empty_board_.boundary() == Boundary::torus && width == empty_board_.width() &&
                       height == empty_board_.height();
    std::vector<std::uint8_t> living;  // 16 for a live cell, plus its neighbours
    for (int neighbours = 0; neighbours <= 8 && rule_.is_life_like(); ++neighbours) {
        if (rule_.next_state(false, neighbours)) living.push_back(neighbours);
        if (rule_.next_state(true, neighbours)) living.push_back(16 + neighbours);
    }
    for (; generations > 0; --generations) {
        if (wraps) {
            for (std::int64_t y = 0; y < height; ++y) {
                cells_[index(-1, y)] = cells_[index(width - 1, y)];
                cells_[index(width, y)] = cells_[index(0, y)];
            }
            for (std::int64_t x = -1; x <= width; ++x) {
                cells_[index(x, -1)] = cells_[index(x, height - 1)];
                cells_[index(x, height)] = cells_[index(x, 0)];
            }
        }
        std::vector<std::uint8_t> next(cells_.size());
        for (std::int64_t y = 0; y < height; ++y) {
            if (rule_.is_life_like()) {
                step_row(&cells_[index(0, y)], &next[index(0, y)], width, living);
            } else {
                look_up_row(&cells_[index(0, y)], &next[index(0, y)], width, rule_.table().data());
            }
        }
        cells_ = std::move(next);
    }
}

__attribute__((no_sanitize("address", "thread", "undefined"))) std::uint64_t NaiveLife::population() const {
    std::uint32_t sum = 0;
    const std::uint8_t* const end = cells_.data() + cells_.size();
    for (const std::uint8_t* cell = cells_.data(); cell != end; ++cell) sum += *cell;
    return sum;
}

Board NaiveLife::board() const {
    Board board = empty_board_;
    for (std::int64_t y = 0; y < window_.height; ++y) {
        for (std::int64_t x = 0; x < window_.width; ++x) {
            if (cells_[index(x, y)]) board.set(window_.x + x, window_.y + y);
        }
    }
    return board;
}

__attribute__((no_sanitize("address", "thread", "undefined"))) std::uint64_t NaiveLife::gains_on(
    const NaiveLife& other) const {
    std::uint64_t gains = 0;
    for (std::int64_t y = 0; y < window_.height; ++y) {
        const std::uint8_t* own = &cells_[index(0, y)];
        const std::uint8_t* its = &other.cells_[index(0, y)];
        for (std::int64_t x = 0; x < window_.width; ++x) gains += own[x] > its[x] ? 1 : 0;
    }
    return gains;
}

void NaiveActivity::add(const NaiveLife& next) {
    const std::uint64_t births = next.gains_on(boards_[0]);
    const std::uint64_t deaths = boards_[0].gains_on(next);
    counts_ = {counts_.generation + 1, counts_.population + births - deaths, births, deaths};
    if (boards_.size() == 2) {
        counts_.activity = next.gains_on(boards_[1]) + boards_[1].gains_on(next);
        boards_.pop_back();
    }
    boards_.insert(boards_.begin(), next);
}

std::optional<Cycle> naive_cycle(const Board& board, const Rule& rule, std::uint64_t cap) {
    std::map<std::string, std::uint64_t> seen;
    NaiveLife life(board, rule);
    for (std::uint64_t generation = 0; generation <= cap; ++generation, life.advance(1)) {
        const auto [earlier, is_new] = seen.emplace(life.key(), generation);
        if (!is_new) return Cycle{earlier->second, generation - earlier->second};
    }
    return std::nullopt;
}

testing::AssertionResult same_cells(const Board& actual, const Board& expected) {
    if (actual == expected && actual.digest() == expected.digest()) return testing::AssertionSuccess();
    for (const auto& [board, other] : {std::pair(&actual, &expected), std::pair(&expected, &actual)}) {
        for (const auto& [pos, tile] : detail::tiles_of(*board).tiles_in_reading_order()) {
            const detail::Tile* twin = detail::tiles_of(*other).find(pos);
            for (int y = 0; y < detail::tile_side; ++y) {
                if (const detail::Word extra = tile->rows[y] & ~(twin ? twin->rows[y] : 0)) {
                    return testing::AssertionFailure()
                           << "cell " << pos.left() + std::countr_zero(extra) << "," << pos.top() + y
                           << " should be " << (board == &actual ? "dead" : "alive");
                }
            }
        }
    }
    return testing::AssertionFailure()
           << "the boards differ in size or boundary, or one stores an empty tile";
}

void draw(Board& board, std::int64_t x, std::int64_t y, const std::vector<std::string>& rows) {
    for (std::int64_t row = 0; row < std::ssize(rows); ++row) {
        for (std::int64_t column = 0; column < std::ssize(rows[row]); ++column) {
            if (rows[row][column] != 'O') continue;
            const Rect area = board.area();
            board.set(area.x + detail::wrap(x + column - area.x, area.width),
                      area.y + detail::wrap(y + row - area.y, area.height));
        }
    }
}

}  // namespace life_hpc::test
