#include "engine/job/motion.hpp"

#include <numeric>

#include "engine/run/run_state.hpp"

namespace life_hpc::detail {
namespace {

// Together these keep the search to a fraction of a second.
constexpr std::uint64_t most_moving_cells = 100'000;
constexpr std::uint64_t most_stepped_cells = 20'000'000;
constexpr std::int64_t widest_motion = 1 << 20;

/// Live cells in row order, from the top left of their box.
struct Shape {
    std::vector<Point> cells;
    std::vector<std::uint8_t> states;

    bool operator==(const Shape&) const = default;
};

/// Every process gets those of all the bands.
std::vector<Point> all_live_cells(const Board& band) {
    std::vector<Point> cells = band.live_cells();
    Communicator& ranks = ranks_of(band);
    if (ranks.size() == 1) return cells;
    std::vector<std::uint64_t> counts(ranks.size());
    counts[ranks.rank()] = 2 * cells.size();
    ranks.add_up(counts);
    std::vector<std::uint64_t> coordinates(std::reduce(counts.begin(), counts.end()));
    std::size_t next = std::reduce(counts.begin(), counts.begin() + ranks.rank());
    for (const auto [x, y] : cells) {
        coordinates[next++] = x;
        coordinates[next++] = y;
    }
    ranks.add_up(coordinates);
    cells.clear();
    for (std::size_t i = 0; i < coordinates.size(); i += 2)
        cells.push_back(
            {static_cast<std::int64_t>(coordinates[i]), static_cast<std::int64_t>(coordinates[i + 1])});
    return cells;
}

std::vector<Point> shifted(std::vector<Point> cells, Point by) {
    for (Point& cell : cells) cell = {cell.x + by.x, cell.y + by.y};
    return cells;
}

/// Also gives their box.
Shape shape_of(const Simulation& simulation, Rect& box) {
    const std::vector<Point> cells = all_live_cells(simulation.board());
    std::vector<std::uint8_t> states(cells.size(), 1);
    if (simulation.rule().states() > 2) simulation.read_points(cells, states);
    box = {};
    for (const auto [x, y] : cells) box = enclose(box, {x, y, 1, 1});
    return {shifted(cells, {-box.x, -box.y}), states};
}

/// Where the copy starts: in the middle of each axis along which all places are alike, so far from any seam.
Point start_of_copy(const Topology& topology, const Rect& box) {
    if (topology.is_twisted()) return {box.x, box.y};
    const Rect middle = topology.to_user(topology.centre({box.width, box.height}));
    return {topology.gluing().sides == Edges::dead ? box.x : middle.x,
            topology.gluing().ends == Edges::dead ? box.y : middle.y};
}

Rect envelope_of(std::span<const Rect> phases, Point shift) {
    Rect envelope;
    const std::int64_t period = std::ssize(phases);
    for (std::int64_t age = 0; age < period; ++age)
        envelope = enclose(envelope, moved(phases[age], {-age * shift.x / period, -age * shift.y / period}));
    return shift == Point{} ? envelope : grown(envelope, 1);
}

}  // namespace

Motion find_motion(const Simulation& simulation) {
    const Universe& universe = state_of(simulation).universe;
    const Model& model = universe.setup().model;
    const Topology& topology = model.topology;
    const Population population = universe.population();
    const bool may_flood = model.fills_board() && tiles_in(topology.area()) * tile_side >
                                                      static_cast<std::int64_t>(most_moving_cells);
    if (population == 0 || population > most_moving_cells || may_flood || !model.randomness.is_none())
        return {};
    if (const Quadtree* tree = tree_of(simulation.board()); tree && !has_rect(tree->live_box())) return {};
    Rect first;
    const Shape shape = shape_of(simulation, first);
    if (std::max(first.width, first.height) > widest_motion) return {};

    Simulation copy(empty_board(topology), model.rule, {.threads = 1, .algorithm = "tiles"},
                    simulation.generation());
    const Point start = start_of_copy(topology, first);
    copy.write_points(shifted(shape.cells, start), shape.states);
    std::vector<Rect> phases{{start.x, start.y, first.width, first.height}};
    for (std::uint64_t stepped = 0; phases.size() <= longest_loop && stepped < most_stepped_cells;) {
        copy.advance(1);
        Rect box = copy.board().live_box();
        if (box.width == 0) break;
        if (copy.population() == population && box.width == first.width && box.height == first.height &&
            copy.is_inverted() == simulation.is_inverted() && shape_of(copy, box) == shape) {
            const Point shift{box.x - start.x, box.y - start.y};
            return {
                phases.size(), shift,
                topology.to_map(moved(envelope_of(phases, shift), {first.x - start.x, first.y - start.y}))};
        }
        phases.push_back(box);
        // A lone cell costs a good part of a tile.
        stepped +=
            std::max<std::uint64_t>(copy.population(), tiles_of(copy.board()).tile_count() * tile_side);
    }
    return {};
}

}  // namespace life_hpc::detail
