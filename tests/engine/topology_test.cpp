// Any way of joining a board's edges is one Gluing. These are Golly's, against their definitions cell by
// cell.
#include <random>

#include "engine/base/format.hpp"
#include "tests/engine/stepper_under_test.hpp"
#include "tests/support/naive_life.hpp"
#include "tests/support/objects.hpp"
#include "tests/support/seeds.hpp"

namespace life_hpc::test {
namespace {

using detail::Isometry;
using detail::wrap;

/// The copy in the row and column of this cell, turned as `turn` says for odd columns and rows.
Isometry in_lattice(Size size, Point cell, Isometry (*turn)(bool odd_column, bool odd_row)) {
    const Point corner{cell.x - wrap(cell.x, size.width), cell.y - wrap(cell.y, size.height)};
    Isometry copy = turn(corner.x / size.width % 2 != 0, corner.y / size.height % 2 != 0);
    copy.shift = {corner.x + (copy.negates_x ? size.width : 0),
                  corner.y + (copy.negates_y ? size.height : 0)};
    return copy;
}

struct Surface {
    detail::Gluing gluing;
    /// The cell that one just beyond an edge stands for, if any.
    std::optional<Point> (*beyond)(Size, Point);
};

bool is_off(std::int64_t at, std::int64_t side) { return at < 0 || at >= side; }
Point wrapped(Size size, Point cell) { return {wrap(cell.x, size.width), wrap(cell.y, size.height)}; }
Point nearest(Size size, Point cell) {
    return {std::clamp<std::int64_t>(cell.x, 0, size.width - 1),
            std::clamp<std::int64_t>(cell.y, 0, size.height - 1)};
}

constexpr std::int64_t shear = 5;
constexpr std::array surfaces{
    Surface{{Boundary::torus, "tube", "", 'T', true, false},
            [](Size size, Point cell) {
                return is_off(cell.y, size.height) ? std::nullopt : std::optional(wrapped(size, cell));
            }},
    Surface{{Boundary::torus, "shifted", "", 'T', true, true,
             [](Size size, Point cell) {
                 const std::int64_t left = cell.x - wrap(cell.x, size.width);
                 return Isometry{{left, cell.y - wrap(cell.y - left / size.width * shear, size.height)}};
             }},
            [](Size size, Point cell) {
                return std::optional(wrapped(size, {cell.x, cell.y + (cell.x < 0            ? shear
                                                                      : cell.x < size.width ? 0
                                                                                            : -shear)}));
            }},
    Surface{{Boundary::torus, "klein", "", 'K', true, true,
             [](Size size, Point cell) {
                 return in_lattice(size, cell, [](bool, bool row) { return Isometry{{}, row}; });
             }},
            [](Size size, Point cell) {
                return std::optional(
                    wrapped(size, {is_off(cell.y, size.height) ? size.width - 1 - cell.x : cell.x, cell.y}));
            }},
    Surface{{Boundary::torus, "cross", "", 'C', true, true,
             [](Size size, Point cell) {
                 return in_lattice(size, cell, [](bool column, bool row) {
                     return Isometry{{}, row, column};
                 });
             }},
            [](Size size, Point cell) -> std::optional<Point> {
                if (is_off(cell.x, size.width) && is_off(cell.y, size.height)) return nearest(size, cell);
                return wrapped(size, is_off(cell.y, size.height) ? Point{size.width - 1 - cell.x, cell.y}
                                                                 : Point{cell.x, size.height - 1 - cell.y});
            }},
    Surface{
        {Boundary::torus, "sphere", "", 'S', true, true,
         [](Size size, Point cell) {
             return in_lattice(size, cell, [](bool column, bool row) {
                 return Isometry{{}, column, row, column != row};
             });
         }},
        [](Size size, Point cell) -> std::optional<Point> {
            const Point edge = nearest(size, cell);
            return is_off(cell.x, size.width) && is_off(cell.y, size.height) ? edge : Point{edge.y, edge.x};
        }},
};

std::vector<std::uint8_t> stepped_on(const Surface& surface, Size size, std::vector<std::uint8_t> cells,
                                     int generations) {
    const auto [width, height] = size;
    Board framed(width + 2, height + 2, Boundary::dead);
    framed.write_cells({1, 1, width, height}, cells);
    NaiveLife life(framed, Rule());
    for (; generations > 0; --generations, life.advance(1)) {
        for (std::int64_t y = -1; y <= height; ++y) {
            for (std::int64_t x = -1; x <= width; x += is_off(y, height) ? 1 : width + 1) {
                const std::optional<Point> cell = surface.beyond(size, {x, y});
                life.set(x + 1, y + 1, cell && life.get(cell->x + 1, cell->y + 1));
            }
        }
    }
    life.board().read_cells({1, 1, width, height}, cells);
    return cells;
}

class Surfaces : public testing::TestWithParam<Surface> {};

TEST_P(Surfaces, StepAndWakeAsTheirEdgesAreJoined) {
    std::mt19937_64 random(seed_or(26));
    for (int round = 0; round < 12; ++round) {
        const auto side = [&] {
            return static_cast<std::int64_t>(round % 2 == 0 ? 1 + random() % 90 : 150 + random() % 200);
        };
        Size size{side(), side()};
        if (GetParam().gluing.golly_letter == 'S') size.height = size.width;
        const detail::Topology topology(size, GetParam().gluing);
        // On a large board, ships cross the edges and wake what sleeps beyond them.
        Board start =
            Board::random(size.width, size.height, Boundary::torus, {round % 2 == 0 ? 0.4 : 0, random()});
        for (int i = 0; i < 6; ++i) {
            draw(start, size.width - 8 - random() % 30, random() % size.height, glider);
            draw(start, random() % size.width, size.height - 8 - random() % 30, glider);
            draw(start, random() % size.width, random() % size.height, {"OO", "OO"});
        }
        std::vector<std::uint8_t> expected(size.width * size.height);
        start.read_cells(topology.area(), expected);
        Board board = detail::empty_board(topology);
        board.write_cells(topology.area(), expected);
        SteppedSimulation simulation(std::move(board), Rule(), detail::find_kernel(""), {.threads = 2},
                                     {{.sparse = round % 4 < 2}, true, true});
        std::vector<int> calls{60, 120, 7, 60};
        calls.insert(calls.end(), 20, 1);
        for (const int generations : calls) {
            simulation.advance(generations);
            expected = stepped_on(GetParam(), size, expected, generations);
            std::vector<std::uint8_t> cells(expected.size());
            simulation.read_cells(topology.area(), cells);
            ASSERT_TRUE(cells == expected) << fmt::format("{}x{} in round {}, at generation {}", size.width,
                                                          size.height, round, simulation.generation());
        }
    }
}

INSTANTIATE_TEST_SUITE_P(Topology, Surfaces, testing::ValuesIn(surfaces),
                         [](const auto& test) { return std::string(test.param.gluing.name); });

}  // namespace
}  // namespace life_hpc::test
