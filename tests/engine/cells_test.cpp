// Rectangles of cells in bulk, against get() and set().

#include <random>

#include "life_hpc/simulation.hpp"
#include "tests/support/naive_life.hpp"
#include "tests/support/seeds.hpp"

namespace life_hpc::test {
namespace {

using Bytes = std::vector<std::uint8_t>;

std::int64_t row_bytes(const Rect& cells, CellPacking packing) {
    return packing == CellPacking::bits ? (cells.width + 7) / 8 : cells.width;
}

TEST(Cells, RectanglesAtAnyOffsetAreReadAndWrittenAsCellByCell) {
    std::mt19937_64 random(seed_or(5));
    for (int round = 0; round < 200; ++round) {
        const bool wide = round % 10 == 0;
        const auto below = [&](std::int64_t limit) { return static_cast<std::int64_t>(random() % limit); };
        const Size size{1 + below(wide ? 5000 : 200), 1 + below(wide ? 70 : 200)};
        const bool open = round % 3 == 0;
        Board board = Board::random(size.width, size.height, open ? Boundary::open : Boundary::torus,
                                    {round % 4 == 0 ? 0.001 : 0.5, random()});
        Rect cells{below(size.width) / (wide ? 30 : 1), below(size.height)};
        cells.width = size.width - cells.x - (round % 5 == 0 ? 0 : below(size.width - cells.x));
        cells.height = 1 + below(size.height - cells.y);
        if (open) cells = {cells.x - size.width / 2, cells.y - size.height / 2, cells.width, cells.height};
        const CellPacking packing = below(2) == 0 ? CellPacking::bits : CellPacking::bytes;
        const std::int64_t stride = row_bytes(cells, packing);

        // Written bytes take any value, and spare bits too. Some writes empty their tiles.
        Bytes written(stride * cells.height);
        for (std::uint8_t& byte : written)
            byte = round % 7 == 0 || below(2) == 0 ? 0 : 1 << below(8) | below(2) * below(256);
        Bytes expected_read(written.size());
        Board expected = board;
        for (std::int64_t y = 0; y < cells.height; ++y) {
            for (std::int64_t x = 0; x < cells.width; ++x) {
                const bool bits = packing == CellPacking::bits;
                const std::int64_t at = y * stride + (bits ? x / 8 : x);
                expected_read[at] |= board.get(cells.x + x, cells.y + y) << (bits ? x % 8 : 0);
                expected.set(cells.x + x, cells.y + y, (written[at] & (bits ? 1 << x % 8 : 0xff)) != 0);
            }
        }
        Bytes read(written.size(), 0xaa);
        board.read_cells(cells, read, packing);
        ASSERT_TRUE(read == expected_read) << "round " << round;
        board.write_cells(cells, written, packing);
        ASSERT_TRUE(same_cells(board, expected)) << "round " << round;
    }
}

TEST(Cells, TheLiveOnesAreListedRowByRow) {
    const Board board = Board::random(150, 140, Boundary::open, {0.1, 3});
    std::vector<Point> expected;
    for (int y = -70; y < 70; ++y) {
        for (int x = -75; x < 75; ++x) {
            if (board.get(x, y)) expected.push_back({x, y});
        }
    }
    EXPECT_EQ(board.live_cells(), expected);
    EXPECT_TRUE(Board(9, 9).live_cells().empty());
}

TEST(Cells, ARectangleOffTheBoardOrABufferOfTheWrongSizeChangesNothing) {
    const Board board = Board::random(10, 8);
    Simulation simulation(board);
    Bytes four(4, 1);
    for (const Rect cells :
         {Rect{9, 0, 2, 2}, Rect{0, -1, 2, 2}, Rect{3, 3, -2, -2}, Rect{0, 0, 3, 1}, Rect{0, 0, 5, 1},
          Rect{INT64_MAX, 0, 2, 2}, Rect{1, 1, INT64_MAX, 4}, Rect{INT64_MIN, 0, 2, 2}}) {
        EXPECT_THROW(simulation.write_cells(cells, four), InputError);
        EXPECT_THROW(simulation.read_cells(cells, four), InputError);
        EXPECT_THROW(board.read_cells(cells, four), InputError);
    }
    simulation.write_cells({10, 0, 0, 8}, {});
    simulation.read_cells({}, {});
    EXPECT_TRUE(same_cells(simulation.board(), board));
}

}  // namespace
}  // namespace life_hpc::test
