#include "engine/algorithms/tiles/canvas.hpp"

namespace life_hpc::detail {

void Canvas::open(Grid& grid, const Rect& tiles) {
    grid_ = &grid;
    tiles_ = tiles;
    has_walls_ = !grid.topology().wraps() && !contains(grid.area(), grown(tiles, deep_depth));
    columns_ = static_cast<int>(divide_up(tiles.width + 2 * (deep_depth - hop_depth), hop_columns));
    constexpr int cache_line = 2;  // an odd number of them spreads the columns over the cache
    quads_a_column_ = static_cast<int>(divide_up(tiles.height, tile_side) + 2) * quads_a_block + cache_line;
    fetched_ = touched_ = {};

    const auto make_room = [this](Words& words) { words.first = words.memory.words(quads() * quad_rows); };
    make_room(cells_);
    if (has_walls_) make_room(on_board_);
    if (context_.count) {
        make_room(counted_);
        make_room(counts_);
    }
}

kernels::RowStack Canvas::stack() const {
    return {.rule = context_.masks(),
            .cells = cells_.first,
            .on_board = has_walls_ ? on_board_.first : nullptr,
            .counted = context_.count ? counted_.first : nullptr};
}

void Canvas::fetch_missing(int column, Blocks blocks) {
    fetched_[column + 1] |= blocks;
    // Cells further out are not needed, and other threads may be writing them.
    const Rect readable = grown(tiles_, deep_depth);
    for_each_bit(blocks, [&](int block) {
        const Rect cells = intersect(readable, {left(column), top() + block * tile_side, 64, tile_side});
        reader_.read(*grid_, cells.x, cells.y, static_cast<int>(cells.width), cells.height,
                     &cells_[row_of(column, 0) + (cells.y - top())]);
        if (has_walls_ || context_.count) fill_masks(column, block);
    });
    for (const int neighbour : {column - 1, column + 1}) {
        for_each_bit(blocks & touched_[column + 1] & fetched_[neighbour + 1],
                     [&](int block) { copy_margin(column, neighbour, block); });
    }
}

void Canvas::fill_masks(int column, int block) {
    const auto fill = [&](const Words& words, const Rect& cells, Word bits) {
        bits &= low_bits(cells.x + cells.width - left(column)) & ~low_bits(cells.x - left(column));
        const auto row = [&](std::int64_t y) { return std::clamp<std::int64_t>(y - top() - block * tile_side, 0, tile_side); };
        Word* const rows = &words[row_of(column, block)];
        std::fill_n(rows, tile_side, 0);
        std::fill(rows + row(cells.y), rows + row(cells.y + cells.height), bits);
    };
    if (has_walls_) fill(on_board_, grid_->area(), ~Word{0});
    if (!context_.count) return;
    fill(counted_, tiles_, kernels::hop_inside);
    std::fill_n(&counts_[row_of(column, block)], tile_side, 0);
}

/// A neighbour's changes have been painted on a block that was not there yet.
void Canvas::copy_margin(int column, int neighbour, int block) {
    constexpr Word left_margin = low_bits(hop_depth);
    constexpr Word right_margin = ~low_bits(64 - hop_depth);
    Word* __restrict to = &cells_[row_of(column, block)];
    const Word* __restrict from = &cells_[row_of(neighbour, block)];
    if (neighbour < column) {
        for (int y = 0; y < tile_side; ++y) to[y] ^= (to[y] ^ from[y] >> hop_columns) & left_margin;
    } else {
        for (int y = 0; y < tile_side; ++y) to[y] ^= (to[y] ^ from[y] << hop_columns) & right_margin;
    }
}

void Canvas::store(TileWriter& writer) {
    const Blocks inside = blocks_of({0, quads_a_block, static_cast<int>(divide_up(tiles_.height, quad_rows))});
    for (int x = 0; x < tiles_.width; x += tile_side) {
        // A tile begins in one column's word, and ends in the next one's.
        const int column = (deep_depth + x) / hop_columns;
        const int shift = (deep_depth + x) % hop_columns;
        const bool has_next = column + 1 < columns_;
        const Blocks blocks = (touched_[column + 1] | touched_[column + 2]) & inside;
        fetch(column, blocks);
        if (has_next) fetch(column + 1, blocks);
        for_each_bit(blocks, [&](int block) {
            Tile tile;
            context_.kernel.rows.join(&cells_[row_of(column, block)], shift,
                                      has_next ? &cells_[row_of(column + 1, block)] : empty_tile.rows.data(),
                                      hop_columns - shift, tile_side, tile.rows.data());
            writer.write(*grid_, TilePos::of_cell(tiles_.x + x, top() + block * tile_side), tile.rows.data());
        });
    }
}

}  // namespace life_hpc::detail
