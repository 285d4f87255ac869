// A simulation's cells at a list of places. They go a tile at a time, however far apart they are.
#include <algorithm>
#include <numeric>

#include "engine/base/format.hpp"
#include "engine/board/tile.hpp"
#include "life_hpc/simulation.hpp"

namespace life_hpc {
namespace detail {
namespace {

class PointsByTile {
public:
    PointsByTile(std::span<const Point> points, std::size_t values) : points_(points), order_(points.size()) {
        if (values != points.size())
            refuse("there are {} points, but {} cells for them", points.size(), values);
        std::iota(order_.begin(), order_.end(), 0);
        std::ranges::stable_sort(order_, {}, [this](std::size_t i) { return tile_of(i); });
    }

    /// Calls visit(box, its cells, the numbers of its points) for each tile's, in the order that they came.
    template <class Visit>
    void for_each_box(const Simulation& simulation, const Visit& visit) const {
        std::vector<std::uint8_t> cells;
        for (auto first = order_.begin(), end = first; first != order_.end(); first = end) {
            Rect box{points_[*first].x, points_[*first].y, 1, 1};
            simulation.read_cells(box,
                                  {&cells.emplace_back(), 1});  // refuses one that is too far out to add to
            for (; end != order_.end() && tile_of(*end) == tile_of(*first); ++end)
                box = enclose(box, {points_[*end].x, points_[*end].y, 1, 1});
            cells.resize(box.width * box.height);
            simulation.read_cells(box, cells);
            visit(box, std::span(cells), std::span(first, end));
        }
    }

    std::size_t place_in(const Rect& box, std::size_t i) const {
        return (points_[i].y - box.y) * box.width + points_[i].x - box.x;
    }

private:
    std::pair<std::int64_t, std::int64_t> tile_of(std::size_t i) const {
        return {points_[i].y & -tile_side, points_[i].x & -tile_side};
    }

    std::span<const Point> points_;
    std::vector<std::size_t> order_;
};

}  // namespace
}  // namespace detail

void Simulation::read_points(std::span<const Point> points, std::span<std::uint8_t> into) const {
    const detail::PointsByTile tiles(points, into.size());
    tiles.for_each_box(*this, [&](const Rect& box, auto cells, auto numbers) {
        for (const std::size_t i : numbers) into[i] = cells[tiles.place_in(box, i)];
    });
}

void Simulation::write_points(std::span<const Point> points, std::span<const std::uint8_t> from) {
    const detail::PointsByTile tiles(points, from.size());
    tiles.for_each_box(*this, [](auto&&...) {});  // so that a bad point changes nothing
    tiles.for_each_box(*this, [&](const Rect& box, auto cells, auto numbers) {
        for (const std::size_t i : numbers) cells[tiles.place_in(box, i)] = from[i];
        write_cells(box, cells);
    });
}

}  // namespace life_hpc
