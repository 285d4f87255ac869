#include "algorithms.hpp"

#include <array>
#include <chrono>
#include <forward_list>
#include <utility>

#include "life_hpc/simulation.hpp"

namespace classroom {
namespace {

struct Location {
    int row;
    int column;
};

/// The % operator wraps the grid round a torus, so that every cell has eight neighbours.
std::array<Location, 8> neighbours_of(Location cell, const Cells& grid) {
    const auto [row, column] = cell;
    const int above = (row + grid.rows() - 1) % grid.rows();
    const int below = (row + 1) % grid.rows();
    const int left = (column + grid.columns() - 1) % grid.columns();
    const int right = (column + 1) % grid.columns();
    // clang-format off
    return {{{above, left}, {above, column}, {above, right},
             {row,   left},                  {row,   right},
             {below, left}, {below, column}, {below, right}}};
    // clang-format on
}

bool will_live(bool occupied, int neighbours) { return neighbours == 3 || (occupied && neighbours == 2); }

/// The handout's original program: count the neighbours of every cell, occupied or not.
class FullScan : public Algorithm {
public:
    explicit FullScan(Cells start) : grid_(std::move(start)) {}

    void advance(std::uint64_t generations) override {
        for (; generations > 0; --generations) next_generation();
    }
    Cells cells() const override { return grid_; }

private:
    void next_generation() {
        // A second grid, because the cells still to come must see their neighbours as they were.
        Cells next_grid(grid_.rows(), grid_.columns());
        for (int row = 0; row < grid_.rows(); ++row) {
            for (int column = 0; column < grid_.columns(); ++column) {
                int neighbours = 0;
                for (const Location near : neighbours_of({row, column}, grid_)) {
                    neighbours += grid_.at(near.row, near.column);
                }
                next_grid.at(row, column) = will_live(grid_.at(row, column), neighbours);
            }
        }
        grid_ = std::move(next_grid);
    }

    Cells grid_;
};

/// The handout's revised program: visit only the occupied cells and their neighbours. The linked list
/// says which those are, and the info grid finds a location's node without searching the list.
///
/// The handout builds a new info grid for each generation, which takes as long as the board is large.
/// Here one grid is emptied node by node and used again, so that empty regions cost nothing.
class CellInfoList : public Algorithm {
public:
    explicit CellInfoList(const Cells& start) : grid_(start), info_grid_(start.rows(), start.columns()) {
        for (int row = 0; row < grid_.rows(); ++row) {
            for (int column = 0; column < grid_.columns(); ++column) {
                if (grid_.at(row, column)) info_list_.push_front({{row, column}, true, 0});
            }
        }
    }

    void advance(std::uint64_t generations) override {
        for (; generations > 0; --generations) next_generation();
    }
    Cells cells() const override { return grid_; }

private:
    struct CellInfo {
        Location location;
        bool occupied;
        int neighbours;
    };
    using InfoList = std::forward_list<CellInfo>;

    /// The location's node, which is added to `list` and the info grid if there is none yet.
    CellInfo& node_at(Location location, InfoList& list) {
        CellInfo*& node = info_grid_.at(location.row, location.column);
        if (node == nullptr) {
            list.push_front({location, false, 0});
            node = &list.front();
        }
        return *node;
    }

    void next_generation() {
        // List every cell that may be live next: the occupied ones and their neighbours.
        InfoList next_info_list;
        for (const CellInfo& cell : info_list_) {
            node_at(cell.location, next_info_list).occupied = true;
            for (const Location near : neighbours_of(cell.location, grid_)) {
                ++node_at(near, next_info_list).neighbours;
            }
        }
        // Decide each one, and keep only those that live.
        for (CellInfo& cell : next_info_list) {
            cell.occupied = will_live(cell.occupied, cell.neighbours);
            grid_.at(cell.location.row, cell.location.column) = cell.occupied;
            info_grid_.at(cell.location.row, cell.location.column) = nullptr;
        }
        next_info_list.remove_if([](const CellInfo& cell) { return !cell.occupied; });
        info_list_ = std::move(next_info_list);
    }

    Cells grid_;
    Grid<CellInfo*> info_grid_;
    InfoList info_list_;
};

// The library's boards take x, the column, before y, the row.

life_hpc::Board to_board(const Cells& cells, life_hpc::Boundary boundary, int border) {
    life_hpc::Board board(cells.columns() - 2 * border, cells.rows() - 2 * border, boundary);
    for (int y = 0; y < board.height(); ++y)
        board.write_cells({0, y, board.width(), 1},
                          {&cells.at(y + border, border), std::size_t(board.width())});
    return board;
}

Cells to_cells(const life_hpc::Board& board, int border) {
    Cells cells(board.height() + 2 * border, board.width() + 2 * border);
    for (int y = 0; y < board.height(); ++y)
        board.read_cells({0, y, board.width(), 1},
                         {&cells.at(y + border, border), std::size_t(board.width())});
    return cells;
}

/// The life-hpc library, on one thread like the other two.
class Engine : public Algorithm {
public:
    Engine(const Cells& start, life_hpc::Boundary boundary, int border)
        : simulation_(to_board(start, boundary, border), life_hpc::Rule(), {.threads = 1}), border_(border) {}

    void advance(std::uint64_t generations) override { simulation_.advance(generations); }
    Cells cells() const override { return to_cells(simulation_.board(), border_); }

private:
    life_hpc::Simulation simulation_;
    int border_;
};

}  // namespace

std::unique_ptr<Algorithm> make_torus(std::string_view algorithm, const Cells& start) {
    if (algorithm == "scan") return std::make_unique<FullScan>(start);
    if (algorithm == "cell-info") return std::make_unique<CellInfoList>(start);
    return std::make_unique<Engine>(start, life_hpc::Boundary::torus, 0);
}

double timed_advance(Algorithm& life, std::uint64_t generations) {
    const auto start = std::chrono::steady_clock::now();
    life.advance(generations);
    return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
}

std::unique_ptr<Algorithm> make_biosphere(std::string_view level, const Cells& start) {
    return std::make_unique<Engine>(start, life_hpc::Boundary::dead, border_of(level));
}

Cells random_cells(int side, double density, std::uint64_t seed) {
    return to_cells(life_hpc::Board::random(side, side, life_hpc::Boundary::dead, {density, seed}, 1), 0);
}

}  // namespace classroom
