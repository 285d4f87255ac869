#include "life_hpc/board.hpp"

#include "engine/format.hpp"
#include "engine/grid.hpp"
#include "engine/measure.hpp"
#include "engine/parallel.hpp"
#include "engine/soup.hpp"
#include "life_hpc/error.hpp"

namespace life_hpc {

using detail::Tile;
using detail::tile_side;
using detail::TilePos;

namespace {

TilePos tile_of_cell(const Board& board, std::int64_t x, std::int64_t y) {
    if (x < 0 || y < 0 || x >= board.width() || y >= board.height()) {
        throw InputError(
            fmt::format("cell {},{} is off the {}x{} board", x, y, board.width(), board.height()));
    }
    return TilePos::of_cell(x, y);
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

bool Board::get(std::int64_t x, std::int64_t y) const {
    const Tile* tile = grid_->find(tile_of_cell(*this, x, y));
    return tile != nullptr && (tile->rows[y % tile_side] >> x % tile_side & 1) != 0;
}

void Board::set(std::int64_t x, std::int64_t y, bool alive) {
    const TilePos pos = tile_of_cell(*this, x, y);
    if (alive) {
        grid_->set_bits(x, y, 1);
    } else if (const Tile* old = grid_->find(pos)) {
        Tile tile = *old;
        tile.rows[y % tile_side] &= ~(detail::Word{1} << x % tile_side);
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

Rect Board::live_box() const {
    Rect box;
    grid_->for_each_tile(
        [&](TilePos pos, const Tile& tile) { box = detail::enclose(box, detail::live_box_of(pos, tile)); });
    return box;
}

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
