#include "engine/algorithms/tiles/canvas.hpp"

namespace life_hpc::detail {

using kernels::hop_columns;

void Canvas::open(Grid& grid, const Rect& tiles) {
    grid_ = &grid;
    tiles_ = tiles;
    columns_ = static_cast<int>(divide_up(tiles.width + 2 * (deep_depth - hop_depth), hop_columns));
    constexpr int cache_line = 8;  // an odd number of them spreads the columns over the cache
    stride_ = (divide_up(tiles.height, tile_side) + 2) * tile_side + cache_line;
    if (std::ssize(words_) < (columns_ + 2) * stride_) words_.resize((columns_ + 2) * stride_);
    fetched_ = touched_ = {};
}

void Canvas::fetch_new(int column, Blocks blocks) {
    fetched_[column + 1] |= blocks;
    // Cells further out are not needed, and other threads may be writing them.
    const Rect readable = grown(tiles_, deep_depth);
    for_each_bit(blocks, [&](int block) {
        const Rect cells = intersect(readable, {left(column), top() + block * tile_side, 64, tile_side});
        reader_.read(*grid_, cells.x, cells.y, static_cast<int>(cells.width), cells.height,
                     writable(column) + (cells.y - top()));
    });
    for (const int neighbour : {column - 1, column + 1}) {
        for_each_bit(blocks & touched_[column + 1] & fetched_[neighbour + 1],
                     [&](int block) { copy_margin(column, neighbour, block); });
    }
}

void Canvas::copy_margin(int column, int neighbour, int block) {
    constexpr Word left_margin = low_bits(hop_depth);
    constexpr Word right_margin = ~low_bits(64 - hop_depth);
    Word* __restrict to = writable(column) + block * tile_side;
    const Word* __restrict from = rows(neighbour) + block * tile_side;
    if (neighbour < column) {
        for (int y = 0; y < tile_side; ++y) to[y] ^= (to[y] ^ from[y] >> hop_columns) & left_margin;
    } else {
        for (int y = 0; y < tile_side; ++y) to[y] ^= (to[y] ^ from[y] << hop_columns) & right_margin;
    }
}

void Canvas::store(TileWriter& writer, const Rect& unshared) {
    const Blocks inside = blocks_of(tile_side, tile_side + static_cast<int>(tiles_.height));
    for (int x = 0; x < tiles_.width; x += tile_side) {
        // A tile begins in one column's word, and ends in the next one's.
        const int column = (deep_depth + x) / hop_columns;
        const int shift = (deep_depth + x) % hop_columns;
        const bool has_next = column + 1 < columns_;
        const Blocks blocks = (touched_[column + 1] | touched_[column + 2]) & inside;
        fetch(column, blocks);
        if (has_next) fetch(column + 1, blocks);
        for_each_bit(blocks, [&](int block) {
            const Word* first = rows(column) + block * tile_side;
            Tile tile;
            functions_.join(first, shift, has_next ? first + stride_ : empty_tile.rows.data(),
                            hop_columns - shift, tile_side, tile.rows.data());
            writer.write(*grid_, unshared, TilePos::of_cell(tiles_.x + x, top() + block * tile_side),
                         tile.rows.data());
        });
    }
}

}  // namespace life_hpc::detail
