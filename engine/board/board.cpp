#include "life_hpc/board.hpp"

#include "engine/base/format.hpp"
#include "engine/base/threads.hpp"
#include "engine/board/grid.hpp"
#include "engine/board/measure.hpp"
#include "engine/board/soup.hpp"
#include "life_hpc/error.hpp"

namespace life_hpc {

using detail::Tile;
using detail::tile_side;
using detail::TilePos;

namespace {

Rect cell_on_grid(const Board& board, std::int64_t x, std::int64_t y) {
    const Rect area = board.area();
    if (x < area.x || y < area.y || x >= area.x + area.width || y >= area.y + area.height) {
        throw InputError(
            fmt::format("cell {},{} is off the {}x{} board", x, y, board.width(), board.height()));
    }
    return detail::to_grid({x, y, 1, 1}, board.boundary());
}

}  // namespace

Boundary parse_boundary(std::string_view name) {
    if (name == "torus" || name == "toroidal") return Boundary::torus;
    if (name == "dead" || name == "bounded") return Boundary::dead;
    if (name == "open") return Boundary::open;
    throw InputError(fmt::format("unknown boundary '{}': use torus, dead or open", name));
}

std::string_view to_string(Boundary boundary) {
    return boundary == Boundary::torus ? "torus" : boundary == Boundary::dead ? "dead" : "open";
}

Board::Board(std::int64_t width, std::int64_t height, Boundary boundary)
    : grid_(std::make_unique<detail::Grid>(width, height, boundary)) {}

Board Board::open_plane() { return {max_side, max_side, Boundary::open}; }

Board Board::random(std::int64_t width, std::int64_t height, Boundary boundary, const Soup& soup,
                    int threads) {
    auto placed = detail::board_for_soup(width, height, boundary);
    detail::fill_soup(*placed.first.grid_, placed.second, placed.second, soup,
                      detail::resolve_threads(threads));
    return std::move(placed.first);
}

Board::Board(const Board& other) : grid_(std::make_unique<detail::Grid>(*other.grid_)) {}
Board::Board(Board&& other) noexcept = default;
Board& Board::operator=(const Board& other) { return *this = Board(other); }
Board& Board::operator=(Board&& other) noexcept = default;
Board::~Board() = default;

std::int64_t Board::width() const { return grid_->width(); }
std::int64_t Board::height() const { return grid_->height(); }
Boundary Board::boundary() const { return grid_->boundary(); }
Rect Board::area() const { return detail::to_user(grid_->area(), boundary()); }

bool Board::get(std::int64_t x, std::int64_t y) const {
    const Rect cell = cell_on_grid(*this, x, y);
    const Tile* tile = grid_->find(TilePos::of_cell(cell.x, cell.y));
    return tile != nullptr && (tile->rows[cell.y % tile_side] >> cell.x % tile_side & 1) != 0;
}

void Board::set(std::int64_t x, std::int64_t y, bool alive) {
    const Rect cell = cell_on_grid(*this, x, y);
    const TilePos pos = TilePos::of_cell(cell.x, cell.y);
    if (alive) {
        grid_->set_bits(cell.x, cell.y, 1);
    } else if (const Tile* old = grid_->find(pos)) {
        Tile tile = *old;
        tile.rows[cell.y % tile_side] &= ~(detail::Word{1} << cell.x % tile_side);
        grid_->put(pos, tile);
    }
}

std::uint64_t Board::population() const {
    std::uint64_t sum = 0;
    grid_->for_each_tile([&](TilePos, const Tile& tile) { sum += detail::population_of(tile); });
    return sum;
}

std::uint64_t Board::digest() const {
    std::uint64_t sum = 0;
    grid_->for_each_tile([&](TilePos pos, const Tile& tile) { sum += detail::digest_of(pos, tile); });
    return sum;
}

Rect Board::live_box() const { return detail::to_user(detail::live_box_of(*grid_), boundary()); }

bool Board::operator==(const Board& other) const {
    bool same = grid_->area() == other.grid_->area() && boundary() == other.boundary() &&
                grid_->tile_count() == other.grid_->tile_count();
    grid_->for_each_tile([&](TilePos pos, const Tile& tile) {
        if (!same) return;
        const Tile* twin = other.grid_->find(pos);
        same = twin != nullptr && *twin == tile;
    });
    return same;
}

}  // namespace life_hpc
