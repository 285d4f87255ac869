#include "engine/board/states.hpp"

#include <utility>

#include "engine/base/format.hpp"
#include "engine/board/measure.hpp"

namespace life_hpc::detail {
namespace {

/// Splits these cells of one tile by its planes, from `plane` down to 1. plane_at(i) gives that tile in each.
template <class PlaneAt>
void count_by_state(const Tile& cells, int plane, int state, const PlaneAt& plane_at, Population times,
                    std::vector<Population>& counts) {
    if (cells.empty()) return;
    if (plane == 0) return void(counts[state] += times * population_of(cells));
    Tile with = plane_at(plane), without = cells;
    for (int y = 0; y < tile_side; ++y) without.rows[y] ^= with.rows[y] &= cells.rows[y];
    count_by_state(without, plane - 1, state, plane_at, times, counts);
    count_by_state(with, plane - 1, state + weight_of_plane(plane), plane_at, times, counts);
}

/// How often each occurs.
std::unordered_map<Square, Population> tiles_of_tree(const Quadtree& tree) {
    std::unordered_map<Square, Population> squares{{tree.root, 1}};
    for (int level = tree.level; level > tile_level; --level) {
        for (const auto& [square, times] : std::exchange(squares, {})) {
            for (const Square part : tree.squares->quarters(square)) squares[part] += times;
        }
    }
    return squares;
}

}  // namespace

std::vector<Population> count_states(const TileMap& map) {
    std::vector<Population> counts(Rule::most_states + 1);
    const auto count = [&](const auto& plane_at, Population times) {
        count_by_state(plane_at(0), map.planes() - 1, 1, plane_at, times, counts);
    };
    if (const Quadtree* tree = map.tree()) {
        for (const auto& entry : tiles_of_tree(*tree))
            count([&](int plane) { return tree->squares->tile(entry.first, plane); }, entry.second);
    } else {
        map.for_each_tile(
            [&](TilePos pos, const Tile&) { count([&](int plane) { return map.plane(plane).at(pos); }, 1); });
    }
    counts.resize(map.states());
    return counts;
}

void refuse_state(std::int64_t state, int states) {
    refuse("cell state {} is not one of the rule's {} states, 0 to {}", state, states, states - 1);
}

}  // namespace life_hpc::detail
