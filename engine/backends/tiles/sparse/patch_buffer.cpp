#include "engine/backends/tiles/sparse/patch_buffer.hpp"

namespace life_hpc::detail {

void PatchBuffer::open(TileMap& map, const Rect& tiles) {
    map_ = &map;
    tiles_ = tiles;
    margin_ = context_.looks_ahead() ? widest_margin : deep_depth;
    has_walls_ = !contains(map.topology().bounds(), grown(tiles, margin_));
    columns_ = static_cast<int>(divide_up(tiles.width + 2 * (margin_ - sparse_depth), sparse_columns));
    stride_ = static_cast<int>(divide_up(tiles.height, tile_side) + 2) * groups_a_block;
    std::fill_n(fetched_.begin(), words_of_bits(), 0);
    std::fill_n(changed_.begin(), words_of_bits(), 0);

    marks_.resize(std::max<std::size_t>(marks_.size(), 64 * words_of_bits()));

    const auto make_room = [this](Array& array, int words_a_group) {
        array.words = array.memory.words((columns_ + 2) * stride_ * words_a_group);
    };
    make_room(cells_, group_rows);
    if (has_walls_) make_room(on_board_, group_rows);
    if (context_.counts()) {
        make_room(counted_, group_rows);
        make_room(counts_, context_.measures);
    }
    if (context_.looks_ahead()) make_room(earlier_, group_rows);
}

void PatchBuffer::mark(const Rect& cells, Bits& bits) const {
    const auto count = static_cast<int>((cells.y + cells.height - 1 - top()) / group_rows -
                                        (cells.y - top()) / group_rows + 1);
    int column =
        static_cast<int>(std::max<std::int64_t>(cells.x - left(0) - 2 * sparse_depth, 0)) / sparse_columns;
    for (; column < columns_ && left(column) < cells.x + cells.width; ++column) {
        for (int done = 0; done < count; done += 64) {
            const auto first = static_cast<unsigned>(group_at(column, cells.y) + done);
            bits[first / 64] |= low_bits(count - done) << first % 64;
            bits[first / 64 + 1] |= low_bits(count - done) >> 1 >> (63 - first % 64);
        }
    }
}

void PatchBuffer::unmark_rim(const Rect& cells, Bits& bits) const {
    const auto clear = [&](unsigned group) { bits[group / 64] &= ~(Word{1} << group % 64); };
    for (const std::int64_t y : {cells.y, cells.y + cells.height - 1}) {
        for (int group = group_at(0, y), end = group_at(columns_, y); group < end; group += stride_)
            clear(group);
    }
    const Rect kept = grown(cells, -sparse_depth);
    for (const int column : {0, columns_ - 1}) {
        const Rect own{left(column) + sparse_depth, cells.y, sparse_columns, cells.height};
        if (intersect(own, kept).width != 0 || intersect(own, cells).width == 0) continue;
        for (int block = (column + 1) * stride_ / groups_a_block;
             block < (column + 2) * stride_ / groups_a_block; ++block)
            bits[block / 4] &= ~bits_of(block);
    }
}

kernels::SparseStep PatchBuffer::sparse_step() {
    return {.rule = *context_.compiled.rule,
            .cells = cells_.words,
            .stride = stride_,
            .marks = marks_.data(),
            .on_board = has_walls_ ? on_board_.words : nullptr,
            .counted = context_.counts() ? counted_.words : nullptr,
            .counts = counts_.words,
            .earlier = context_.looks_ahead() ? earlier_.words : nullptr};
}

void PatchBuffer::take_marks(Bits& bits) {
    const int words = words_of_bits();
    Bits taken;
    context_.kernel.rows.take_marks(marks_.data(), words, taken.data());
    for (int word = 0; word < words; ++word) {
        changed_[word] |= taken[word];
        bits[word] |= taken[word];
    }
}

void PatchBuffer::list_missing(int word, Word groups) {
    for (groups &= ~fetched_[word]; groups != 0; groups &= ~bits_of(missing_.back().block))
        missing_.push_back({(64 * word + std::countr_zero(groups)) / groups_a_block});
}

void PatchBuffer::fetch() {
    if (missing_.empty()) return;
    // Cells further out are not needed, and other threads may be writing them.
    const Rect readable = grown(tiles_, std::min(margin_, tile_side));
    constexpr std::size_t lead = 4;
    for (std::size_t i = 0; i < missing_.size() + lead; ++i) {
        if (i < missing_.size()) locate(missing_[i], readable);
        if (i >= lead) fetch(missing_[i - lead]);
    }
    missing_.clear();
}

void PatchBuffer::locate(Missing& missing, const Rect& readable) {
    missing.corner = corner_of(missing.block * groups_a_block);
    missing.cells = intersect(readable, {missing.corner.x, missing.corner.y, 64, tile_side});
    if (!contains(map_->area(), missing.cells) || missing.cells.x != missing.corner.x) return;
    missing.left = &reader_.tile_at(*map_, TilePos::of_cell(missing.cells.x, missing.cells.y));
    missing.right =
        &reader_.tile_at(*map_, TilePos::of_cell(missing.cells.x + missing.cells.width - 1, missing.cells.y));
    prefetch(missing.left);
    prefetch(missing.right);
}

void PatchBuffer::fetch(const Missing& missing) {
    const auto& [block, corner, cells, left, right] = missing;
    fetched_[block / 4] |= bits_of(block);
    if (left != nullptr) {
        const auto shift = static_cast<int>(cells.x % tile_side);  // never 0
        context_.kernel.rows.join(left->rows.data(), shift, right->rows.data(), tile_side - shift, tile_side,
                                  cells_.block(block));
    } else {
        reader_.read(*map_, cells.x, cells.y, static_cast<int>(cells.width), cells.height,
                     cells_.block(block) + (cells.y - corner.y));
        for (int y = 0; cells.x > corner.x && y < tile_side; ++y)
            cells_.block(block)[y] <<= cells.x - corner.x;
    }
    if (has(changed_, block)) copy_margins(block);
    if (has_walls_ || context_.counts()) fill_masks(block, corner);
}

/// Neighbours have changed a block that was not there yet.
void PatchBuffer::copy_margins(int block) {
    constexpr Word left_margin = low_bits(sparse_depth);
    constexpr Word right_margin = ~low_bits(64 - sparse_depth);
    Word* __restrict to = cells_.block(block);
    if (const int left = block - stride_ / groups_a_block; has(fetched_, left)) {
        const Word* __restrict from = cells_.block(left);
        for (int y = 0; y < tile_side; ++y) to[y] ^= (to[y] ^ from[y] >> sparse_columns) & left_margin;
    }
    if (const int right = block + stride_ / groups_a_block; has(fetched_, right)) {
        const Word* __restrict from = cells_.block(right);
        for (int y = 0; y < tile_side; ++y) to[y] ^= (to[y] ^ from[y] << sparse_columns) & right_margin;
    }
}

void PatchBuffer::fill_masks(int block, Point corner) {
    const auto fill = [&](Word* rows, const Rect& cells, Word bits) {
        bits &= low_bits(cells.x + cells.width - corner.x) & ~low_bits(cells.x - corner.x);
        const auto row = [&](std::int64_t y) { return std::clamp<std::int64_t>(y - corner.y, 0, tile_side); };
        std::fill(rows, rows + row(cells.y), 0);
        std::fill(rows + row(cells.y), rows + row(cells.y + cells.height), bits);
        std::fill(rows + row(cells.y + cells.height), rows + tile_side, 0);
    };
    if (has_walls_) fill(on_board_.block(block), map_->topology().bounds(), ~Word{0});
    if (!context_.counts()) return;
    fill(counted_.block(block), tiles_, kernels::sparse_inside);
    std::fill_n(counts_.words + block * groups_a_block * context_.measures,
                groups_a_block * context_.measures, 0);
    if (context_.looks_ahead()) std::fill_n(earlier_.block(block), tile_side, 0);
}

void PatchBuffer::store(TileWriter& writer) {
    const int blocks_a_column = stride_ / groups_a_block;
    for (int word = 0; word < words_of_bits(); ++word) changed_[word] &= fetched_[word];
    for (int x = 0; x < tiles_.width; x += tile_side) {
        // A tile begins among one column's own cells, and ends among the next one's.
        static_assert(deep_depth % 8 == sparse_depth && widest_margin % 8 == sparse_depth &&
                      sparse_columns == tile_side - 8);
        const int shift = (margin_ + x) % sparse_columns;
        const int first = group_at((margin_ + x) / sparse_columns, tiles_.y) / groups_a_block;
        unsigned rows = 0;
        for (int row = 0; row < blocks_a_column - 2; ++row)
            rows |= (unsigned{has(changed_, first + row)} |
                     unsigned{has(changed_, first + row + blocks_a_column)})
                    << row;
        for_each_bit(rows, [&](int row) {
            const TilePos pos = TilePos::of_cell(tiles_.x + x, tiles_.y + row * tile_side);
            const Word* old = reader_.tile_at(*map_, pos).rows.data();
            const auto source = [&](int block, int by) {
                return has(changed_, block) ? std::pair<const Word*, int>(cells_.block(block), by)
                                            : std::pair(old, 0);
            };
            const auto [left, down] = source(first + row, shift);
            const auto [right, up] = source(first + row + blocks_a_column, sparse_columns - shift);
            Tile tile;
            context_.kernel.rows.splice(left, down, right, up, sparse_depth + sparse_columns - shift,
                                        tile.rows.data());
            writer.write(*map_, pos, tile.rows.data());
        });
    }
}

}  // namespace life_hpc::detail
