// Adds one simulation's cells to another's. They go a tile at a time, however far apart they are.
#include "engine/base/format.hpp"
#include "engine/base/memory.hpp"
#include "engine/board/expansion.hpp"
#include "life_hpc/simulation.hpp"

namespace life_hpc {
namespace detail {
namespace {

Isometry turning(int degrees, Flip flip) {
    if (degrees < 0 || degrees > 270 || degrees % 90 != 0)
        refuse("`rotate` must be 0, 90, 180 or 270, not {}", degrees);
    Isometry turn{.negates_x = flip == Flip::x, .negates_y = flip == Flip::y};
    for (; degrees > 0; degrees -= 90) turn = {{}, !turn.negates_y, turn.negates_x, !turn.swaps};
    return turn;
}

/// In users' coordinates, and none larger than a tile. Together they hold all of the board's life.
std::vector<Rect> live_pieces(const Board& board) {
    std::vector<Rect> pieces;
    const auto add = [&](Point corner, const Tile& tile) {
        pieces.push_back(moved(live_box_of({}, tile), corner));
    };
    if (const Quadtree* tree = tree_of(board)) {
        require_memory(tree->count_squares() * sizeof(Tile), "the pattern to place");
        tree->for_each_tile(named_plane, add);
    } else {
        require_memory(tiles_of(board).tile_bytes(), "the pattern to place");
        const Point zero = topology_of(board).zero();
        tiles_of(board).for_each_tile([&](TilePos pos, const Tile& tile) {
            add({pos.left() - zero.x, pos.top() - zero.y}, tile);
        });
    }
    return pieces;
}

/// Which cells of the open plane can be named depends on how it is held, so this tries the corners.
void check_on_board(const Simulation& simulation, const Rect& box) {
    try {
        if (!WideBox::of(box).within(named_plane)) throw InputError("too far out");
        std::uint8_t cell = 0;
        simulation.read_cells({box.x, box.y, 1, 1}, {&cell, 1});
        simulation.read_cells({box.x + box.width - 1, box.y + box.height - 1, 1, 1}, {&cell, 1});
    } catch (const InputError&) {
        const Rect area = simulation.board().area();
        refuse("cannot place {}x{} cells at {},{}: the board's x runs from {} to {}, and its y from {} to {}",
               box.width, box.height, box.x, box.y, area.x, area.x + area.width - 1, area.y,
               area.y + area.height - 1);
    }
}

}  // namespace
}  // namespace detail

void Simulation::place(const Simulation& other, Point at, int rotate, Flip flip) {
    using namespace detail;
    const Isometry turn = turning(rotate, flip);
    if (other.is_inverted() != is_inverted())
        refuse(
            "cannot place the pattern: under B0, one of the two boards holds its dead cells and the other "
            "its live ones");
    const std::optional<Board> before = &other == this ? std::optional(board()) : std::nullopt;
    const Board& pattern = before ? *before : other.board();
    check_has_states(pattern, rule());
    const Rect live = pattern.live_box();
    if (live.width == 0) return;
    const Rect turned = turn({0, 0, live.width, live.height});
    check_on_board(*this, {at.x, at.y, turned.width, turned.height});

    std::vector<std::uint8_t> added;
    std::vector<std::uint8_t> cells;
    for (const Rect& piece : live_pieces(pattern)) {
        const Rect from = moved(piece, {-live.x, -live.y});
        const Rect image = turn(from);
        const Rect target = moved(moved(image, {-turned.x, -turned.y}), at);
        added.resize(piece.width * piece.height);
        cells.resize(added.size());
        pattern.read_cells(piece, added);
        read_cells(target, cells);
        for (std::int64_t i = 0; i < std::ssize(added); ++i) {
            if (added[i] == 0) continue;
            const Rect cell = turn({from.x + i % from.width, from.y + i / from.width, 1, 1});
            cells[(cell.y - image.y) * image.width + cell.x - image.x] = added[i];
        }
        write_cells(target, cells);
    }
}

}  // namespace life_hpc
