#include "engine/backends/tiles/chance/windows.hpp"

#include <map>

namespace life_hpc::detail {
namespace {

using kernels::WindowAxis;

/// The `length` cells from `first` on, of a board's `side`, and the tiles within `reach` of them.
WindowAxis axis_around(std::int64_t first, std::int64_t length, std::int64_t side, bool wraps, int reach) {
    const std::int64_t tiles = divide_up(side, tile_side);
    const auto cells_in = [&](std::int64_t tile) {
        return static_cast<int>(std::min<std::int64_t>(tile_side, side - wrap(tile, tiles) * tile_side));
    };
    const std::int64_t own_begin = first / tile_side;
    const std::int64_t own_end = divide_up(first + length, tile_side);
    std::int64_t begin = own_begin;
    std::int64_t end = own_end;
    for (int margin = 0; margin < reach && (wraps || begin > 0);) margin += cells_in(--begin);
    for (int margin = 0; margin < reach && (wraps || end < tiles);) margin += cells_in(end++);
    WindowAxis axis;
    axis.joins_ends = wraps && end - begin >= tiles;
    if (axis.joins_ends) std::tie(begin, end) = std::pair(0, tiles);
    for (std::int64_t tile = begin; tile < end; ++tile, ++axis.lines) {
        axis.places[axis.lines] = wrap(tile, tiles);
        axis.cells[axis.lines] = cells_in(tile);
        axis.own |= Word{tile >= own_begin && tile < own_end} << axis.lines;
    }
    return axis;
}

class WindowTiles final : public kernels::WindowIo {
public:
    WindowTiles(TileMap& map, const kernels::ChanceWindow& window, const Rect& own, Worker& worker)
        : map_(map), window_(window), unshared_(grown(own, -tile_side)), worker_(worker) {}

    const Word* load(int column, int row) override {
        return worker_.reader.tile_at(map_, at(column, row)).rows.data();
    }
    void store(int column, int row, const Word* rows) override {
        worker_.writer.write(map_, unshared_, at(column, row), rows);
    }

    TilePos at(int column, int row) const {
        return {static_cast<std::int32_t>(window_.columns.places[column]),
                static_cast<std::int32_t>(window_.rows.places[row])};
    }

private:
    TileMap& map_;
    const kernels::ChanceWindow& window_;
    Rect unshared_;
    Worker& worker_;
};

/// A band, cut into so many nearly equal blocks of tiles.
struct Blocks {
    Rect band;
    std::int64_t across;
    std::int64_t down;

    std::int64_t columns() const { return divide_up(band.width, tile_side); }
    std::int64_t rows() const { return divide_up(band.height, tile_side); }

    /// For each, the box of its awake tiles.
    std::vector<WindowTask> windows(std::span<const Rect> awake) const {
        const auto start = [](std::int64_t block, std::int64_t tiles, std::int64_t blocks) {
            return divide_up(block * tiles, blocks) * tile_side;
        };
        std::map<std::pair<std::int64_t, std::int64_t>, Rect> boxes;
        for (const Rect& cells : awake) {
            for (auto x = cells.x / tile_side * across / columns();
                 start(x, columns(), across) < cells.x + cells.width; ++x) {
                for (auto y = (cells.y - band.y) / tile_side * down / rows();
                     band.y + start(y, rows(), down) < cells.y + cells.height; ++y) {
                    const Point corner{start(x, columns(), across), start(y, rows(), down)};
                    const Rect block{corner.x, band.y + corner.y, start(x + 1, columns(), across) - corner.x,
                                     start(y + 1, rows(), down) - corner.y};
                    Rect& box = boxes[{x, y}];
                    box = enclose(box, intersect(block, cells));
                }
            }
        }
        std::vector<WindowTask> tasks;
        for (const auto& entry : boxes) tasks.push_back({entry.second});
        return tasks;
    }
};

/// In tiles with their margins, on the busiest thread.
double time_for(std::span<const WindowTask> tasks, const Topology& topology, int threads) {
    double total = 0;
    for (const WindowTask& task : tasks)
        total += static_cast<double>(
            tiles_in({0, 0, std::min(task.own.width + 2 * tile_side, topology.size().width),
                      std::min(task.own.height + 2 * tile_side, topology.size().height)}));
    return total / static_cast<double>(tasks.size()) *
           static_cast<double>(divide_up(std::ssize(tasks), threads));
}

}  // namespace

std::vector<WindowTask> plan_windows(const Topology& topology, const Rect& band, std::span<const Rect> cells,
                                     int reach, int most_side, int threads) {
    std::vector<Rect> awake;
    for (const Rect& box : cells) {
        topology.for_each_part(grown(box, reach), [&](const Rect& part) {
            if (const Rect own = intersect(rounded_out(part, tile_side), band); own.width != 0)
                awake.push_back(own);
        });
    }
    if (awake.empty()) return {};
    Blocks blocks{band, divide_up(band.width, most_side * tile_side),
                  divide_up(band.height, most_side * tile_side)};
    std::vector<WindowTask> best = blocks.windows(awake);
    // Smaller windows have more margins, but may share the work out better.
    std::vector<WindowTask> tasks = best;
    for (int tries = 0; threads > 1 && tries < tuning::most_window_cuts &&
                        std::ssize(tasks) < tuning::windows_a_thread * threads;
         ++tries) {
        // A window keeps its height for as long as it can, since each of its columns has some fixed work.
        const bool is_flat = 2 * blocks.columns() * blocks.down > blocks.rows() * blocks.across;
        const bool cuts_across =
            (is_flat || blocks.down == blocks.rows()) && blocks.across < blocks.columns();
        std::int64_t& count = cuts_across ? blocks.across : blocks.down;
        const std::int64_t most = cuts_across ? blocks.columns() : blocks.rows();
        if (count == most) break;
        count = std::min(count + 1 + count / 8, most);
        tasks = blocks.windows(awake);
        if (time_for(tasks, topology, threads) < time_for(best, topology, threads)) best = tasks;
    }
    return best;
}

void run_window(WindowTask& task, TileMap& map, const PassContext& context, const kernels::Coins& coins,
                std::uint64_t generation, bool sleeps, Worker& worker) {
    const Gluing& gluing = map.topology().gluing();
    const WindowAxis columns =
        axis_around(task.own.x, task.own.width, map.width(), gluing.joins_sides(), context.reach());
    const WindowAxis rows =
        axis_around(task.own.y, task.own.height, map.height(), gluing.joins_ends(), context.reach());
    const kernels::ChanceWindow window{
        *context.compiled.rule,       coins,           columns, rows, generation, context.depth, sleeps,
        worker.findings.strip_counts, context.measures};
    WindowTiles tiles(map, window, task.own, worker);
    const kernels::WindowResult result = context.kernel.run_window(window, tiles, worker.scratch);
    task.restless_steps = result.restless_steps;
    task.computed = result.computed;
    for (int column = 0; column < columns.lines; ++column) {
        const Word found = result.restless[column];
        if (found == 0) continue;
        for (const int row : {std::countr_zero(found), 63 - std::countl_zero(found)})
            task.restless = enclose(task.restless, intersect(cells_of(tiles.at(column, row)), map.area()));
    }
}

}  // namespace life_hpc::detail
