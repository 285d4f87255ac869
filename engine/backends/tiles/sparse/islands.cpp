#include "engine/backends/tiles/sparse/islands.hpp"

namespace life_hpc::detail {
namespace {

bool is_small(const Rect& box) { return std::max(box.width, box.height) <= Shape::most_side; }

}  // namespace

bool Islands::run(TileMap& map, const Patch& patch) {
    if (context_.counts() || !context_.note_changes || fills_empty_space(context_.rule)) return false;
    const Rect surroundings = grown(patch.tiles, context_.depth);
    if (!contains(context_.ghosts.map ? context_.ghosts.owned : map.topology().bounds(), surroundings))
        return false;
    if (!find_islands(map, surroundings)) return false;

    join_neighbours();
    do {
        for (Island& island : islands_) {
            if (!island.outcome.stays_small && !find_outcome(map, island)) return false;
        }
    } while (join_neighbours());

    store(map, patch.tiles);
    patch.begin_notes();
    patch.note_sparse_rows(0);
    for (const Island& island : islands_) {
        patch.note_active(island.outcome.active);
        findings_.cells += static_cast<double>(island.outcome.path.width * island.outcome.path.height);
    }
    ++findings_.island_patches;
    return true;
}

/// One for each tile, to begin with.
bool Islands::find_islands(const TileMap& map, const Rect& surroundings) {
    islands_.clear();
    bool few_and_small = true;
    map.topology().for_each_image(surroundings, [&](const Rect& cells, const Isometry& copy) {
        for_each_sector_in(cells, [&](SectorKey key, const Rect& part) {
            const Sector* sector = few_and_small ? reader_.find_sector(map, key) : nullptr;
            if (sector == nullptr) return;
            sector->for_each_tile(part, [&](TilePos pos, const Tile& tile) {
                if (!few_and_small) return;
                const Rect box = intersect(part, live_box_by(context_.kernel, pos, tile));
                if (box.width == 0) return;
                islands_.emplace_back(copy(box));
                few_and_small = is_small(box) && islands_.size() <= tuning::most_islands;
            });
        });
    });
    return few_and_small;
}

bool Islands::join_neighbours() {
    const std::size_t before = islands_.size();
    for (std::size_t i = 0; i < islands_.size(); ++i) {
        for (std::size_t j = 0; j < i; ++j) {
            if (intersect(grown(islands_[i].outcome.path, 2), islands_[j].outcome.path).width == 0) continue;
            Island& joined = islands_[j];
            joined.box = joined.outcome.path = enclose(joined.box, islands_[i].box);
            joined.outcome.stays_small = false;
            islands_.erase(islands_.begin() + static_cast<std::ptrdiff_t>(i));
            i = 0;  // it may reach others now
            break;
        }
    }
    return islands_.size() < before;
}

bool Islands::find_outcome(const TileMap& map, Island& island) {
    const Rect& box = island.box;
    if (!is_small(box)) return false;
    std::array<Word, Shape::most_side> rows;
    reader_.read(map, box.x, box.y, static_cast<int>(box.width), box.height, rows.data());
    for (std::int64_t y = 0; y < box.height; ++y) rows[y] &= low_bits(box.width);
    Shape shape;
    shape.assign(box.x, box.y, std::span(rows).first(box.height));

    Outcome& outcome = island.outcome = cache_.of(shape);
    for (Rect* rect : {&outcome.last.box, &outcome.path, &outcome.active})
        *rect = moved(*rect, {shape.box.x, shape.box.y});
    outcome.path = enclose(outcome.path, box);  // so that no other island's box takes in its cells
    return outcome.stays_small;
}

void Islands::store(TileMap& map, const Rect& tiles) {
    tiles_.clear();
    for (const Island& island : islands_) {
        for (const Rect& box : {island.box, island.outcome.last.box}) {
            for_each_tile_in(intersect(box, tiles), [&](TilePos pos) {
                if (std::find(tiles_.begin(), tiles_.end(), pos) == tiles_.end()) tiles_.push_back(pos);
            });
        }
    }
    for (const TilePos pos : tiles_) {
        Tile tile;
        context_.kernel.rows.copy(empty_tile.rows.data(), tile.rows.data());  // much quicker than rep stos
        for (const Island& island : islands_) {
            const Shape& shape = island.outcome.last;
            const Rect cells = intersect(shape.box, cells_of(pos));
            for (std::int64_t y = cells.y; y < cells.y + cells.height; ++y)
                tile.rows[y - pos.top()] |=
                    Word{shape.rows[y - shape.box.y]} >> (cells.x - shape.box.x) << (cells.x - pos.left());
        }
        writer_.write(map, pos, tile.rows.data());
    }
}

}  // namespace life_hpc::detail
