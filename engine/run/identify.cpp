#include <numeric>

#include "engine/analysis/fate.hpp"
#include "engine/base/format.hpp"
#include "engine/io/patterns/layout.hpp"
#include "engine/run/run_state.hpp"

namespace life_hpc {
namespace detail {
namespace {

/// HashLife may have carried it beyond the tiles.
Board near_middle(Board board) {
    if (const Quadtree* tree = tree_of(board)) hold_at(board, *tree, Point{});
    return board;
}

Board cut_open(const Board& board) {
    Board plane = Board::open_plane();
    const Rect place = topology_of(plane).centre(topology_of(board).size());
    tiles_of(board).for_each_tile([&](TilePos pos, const Tile& tile) {
        tiles_of(plane).paste({place.x + pos.left(), place.y + pos.top()}, tile);
    });
    return plane;
}

/// Whether it goes through a period on its own finite board as it does on the plane.
bool repeats_alike(const Board& board, const Rule& rule, const Options& options, const Identity& identity) {
    if (!identity.repeats() || !topology_of(board).is_torus_or_dead()) return false;
    Simulation run(board, rule, {options.threads, options.kernel});
    run.advance(identity.period);
    return run.population() == board.population() && std::ranges::all_of(board.live_cells(), [&](Point cell) {
               return run.board().get(wrap(cell.x + identity.shift.x, board.width()),
                                      wrap(cell.y + identity.shift.y, board.height()));
           });
}

}  // namespace
}  // namespace detail

std::string Identity::kind_name() const {
    return std::array{"still life", "oscillator", "spaceship", "dies", "settles",
                      "unknown",    "gun",        "puffer",    "rake"}[static_cast<int>(kind)];
}

std::string Identity::speed() const {
    const auto [less, more] = std::minmax<std::uint64_t>(
        {static_cast<std::uint64_t>(std::abs(shift.x)), static_cast<std::uint64_t>(std::abs(shift.y))});
    if (more == 0) return "";
    if (less != 0 && less != more) return fmt::format("({},{})c/{} oblique", more, less, period);
    const std::uint64_t common = std::gcd(more, period);
    return fmt::format("{}c{} {}", more == common ? "" : std::to_string(more / common),
                       period == common ? "" : fmt::format("/{}", period / common),
                       less == 0 ? "orthogonal" : "diagonal");
}

Identity identify(const Board& board, const Rule& rule, std::uint64_t cap, const Options& options,
                  const std::function<bool(std::uint64_t)>& cancelled) {
    using namespace detail;
    check_options(options);
    check_census({rule});
    check_has_states(board, rule);
    const bool is_open = board.boundary() == Boundary::open;
    const Board plane = is_open ? near_middle(board) : cut_open(board);
    Identity identity =
        find_fate(plane, {model_of(plane, rule), options},
                  static_cast<std::int64_t>(std::min<std::uint64_t>(cap, INT64_MAX / 2)), cancelled);
    if (!is_open && !repeats_alike(board, rule, options, identity))
        refuse(
            "this is a {}x{} board, whose edges may change its fate: add `boundary=open` to cut it open and "
            "identify it on the plane",
            board.width(), board.height());
    return identity;
}

}  // namespace life_hpc
