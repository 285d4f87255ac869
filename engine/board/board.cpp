#include "life_hpc/board.hpp"

#include <bit>

#include "engine/base/format.hpp"
#include "engine/base/memory.hpp"
#include "engine/board/cells.hpp"
#include "engine/board/expansion.hpp"
#include "engine/board/soup.hpp"
#include "engine/board/states.hpp"

namespace life_hpc {

using detail::Tile;
using detail::tile_side;
using detail::TilePos;
using detail::tiles_of;
using detail::tree_of;

static_assert(Board::max_side == detail::max_side);

Board::Board(std::int64_t width, std::int64_t height, Boundary boundary)
    : map_(std::make_unique<detail::TileMap>(detail::Topology({width, height}, boundary))) {}

Board::Board(std::unique_ptr<detail::TileMap> map) : map_(std::move(map)) {}

Board Board::open_plane() { return {max_side, max_side, Boundary::open}; }

Board Board::random(std::int64_t width, std::int64_t height, Boundary boundary, const Soup& soup,
                    int threads) {
    Board board = detail::empty_board(detail::Topology::around({width, height}, boundary));
    detail::seed_soup(tiles_of(board), {width, height}, soup, threads);
    return board;
}

Board::Board(const Board& other) : map_(other.map_->current().clone()) {}
Board::Board(Board&& other) noexcept = default;
Board& Board::operator=(const Board& other) { return *this = Board(other); }
Board& Board::operator=(Board&& other) noexcept = default;
Board::~Board() = default;

std::int64_t Board::width() const { return map_->width(); }
std::int64_t Board::height() const { return map_->height(); }
Boundary Board::boundary() const { return map_->topology().boundary(); }
Rect Board::area() const { return map_->topology().to_user(map_->area()); }

int Board::states() const { return map_->states(); }
void Board::set_states(int states) { map_->current().set_states(states); }

int Board::state(std::int64_t x, std::int64_t y) const {
    std::uint8_t cell = 0;
    read_cells({x, y, 1, 1}, {&cell, 1});
    return cell;
}

bool Board::get(std::int64_t x, std::int64_t y) const {
    if (tree_of(*this)) return state(x, y) != 0;
    const Rect cell = map_->topology().locate({x, y, 1, 1});
    const Tile& tile = tiles_of(*this).at(TilePos::of_cell(cell.x, cell.y));
    return (tile.rows[cell.y % tile_side] >> cell.x % tile_side & 1) != 0;
}

void Board::set(std::int64_t x, std::int64_t y, bool alive) {
    const Rect cell = map_->topology().locate({x, y, 1, 1});
    const TilePos pos = TilePos::of_cell(cell.x, cell.y);
    map_->as_own_tiles();
    if (alive) map_->set_bits(cell.x, cell.y, 1);
    for (int plane = alive ? 1 : 0; plane < map_->planes(); ++plane) {
        Tile tile = map_->plane(plane).at(pos);
        tile.rows[cell.y % tile_side] &= ~(detail::Word{1} << cell.x % tile_side);
        map_->plane(plane).put(pos, tile);
    }
}

void Board::read_cells(const Rect& cells, std::span<std::uint8_t> into, CellPacking packing) const {
    const detail::Quadtree* tree = tree_of(*this);
    const Rect located = detail::locate_buffer(map_->topology(), tree, cells, into.size(), packing);
    tree ? detail::read_cells(*tree, states(), located, into, packing)
         : detail::read_cells(*map_, located, into, packing);
}

void Board::write_cells(const Rect& cells, std::span<const std::uint8_t> from, CellPacking packing) {
    detail::write_cells(tiles_of(*this),
                        detail::locate_buffer(map_->topology(), nullptr, cells, from.size(), packing), from,
                        packing);
}

std::vector<Point> Board::live_cells() const {
    const std::uint64_t count = population();
    detail::require_memory(static_cast<double>(count) * sizeof(Point),
                           fmt::format("a list of {} cells", count));
    std::vector<Point> cells;
    cells.reserve(count);
    // The tiles come in reading order, and each row of them is listed once it is complete.
    std::vector<std::pair<Point, Tile>> row;
    const auto list_row = [&] {
        for (int y = 0; y < tile_side; ++y) {
            for (const auto& [corner, tile] : row) {
                for (detail::Word bits = tile.rows[y]; bits != 0; bits &= bits - 1)
                    cells.push_back({corner.x + std::countr_zero(bits), corner.y + y});
            }
        }
        row.clear();
    };
    const auto add = [&](Point corner, const Tile& tile) {
        if (!row.empty() && row[0].first.y != corner.y) list_row();
        row.emplace_back(corner, tile);
    };
    if (const detail::Quadtree* tree = tree_of(*this)) {
        detail::rect_of(tree->live_box());  // refuses cells that have no coordinates
        tree->for_each_tile_by_rows(
            [&](Point corner, detail::Square node) { add(corner, tree->squares->tile(node, 0)); });
    } else {
        const Point zero = map_->topology().zero();
        for (const auto& [pos, tile] : tiles_of(*this).tiles_in_reading_order())
            add({pos.left() - zero.x, pos.top() - zero.y}, *tile);
    }
    list_row();
    return cells;
}

std::uint64_t Board::population() const {
    if (const auto* tree = tree_of(*this)) return detail::narrowed(tree->population());
    std::uint64_t sum = 0;
    tiles_of(*this).for_each_tile([&](TilePos, const Tile& tile) { sum += detail::population_of(tile); });
    return sum;
}

std::uint64_t Board::digest() const {
    if (const auto* tree = tree_of(*this)) return detail::required(tree->digest());
    std::uint64_t sum = 0;
    for (int plane = 0; plane < map_->planes(); ++plane)
        tiles_of(*this).plane(plane).for_each_tile(
            [&](TilePos pos, const Tile& tile) { sum += detail::digest_of(pos, tile, plane); });
    return sum;
}

std::vector<std::uint64_t> Board::state_counts() const {
    std::vector<std::uint64_t> counts;
    for (const detail::Population count : detail::count_states(map_->current()))
        counts.push_back(detail::narrowed(count));
    counts.erase(counts.begin());
    return counts;
}

Rect Board::live_box() const {
    if (const auto* tree = tree_of(*this)) return detail::rect_of(tree->live_box());
    return map_->topology().to_user(detail::live_box_of(tiles_of(*this)));
}

bool Board::operator==(const Board& other) const {
    if (!tree_of(*this) && !tree_of(other)) return tiles_of(*this) == tiles_of(other);
    if (boundary() != other.boundary()) return false;
    // Equal squares of one store have one number.
    detail::Quadtree first;
    detail::Quadtree second = first;
    first.assign(*map_);
    second.assign(other.map_->current());
    return first.root == second.root && first.level == second.level;
}

}  // namespace life_hpc
