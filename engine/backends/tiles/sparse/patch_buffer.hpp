// A thread's own copy of a patch and its surroundings, in the form that sparse steps need.
//
// It has columns of 56 cells. A word holds a row of one, and the 4 cells on either side of it again:
//
//     column 0   | 4 |      56      | 4 |
//     column 1                  | 4 |      56      | 4 |
//
// So any run of words can be advanced 4 generations by itself. Groups of rows are numbered down the
// columns. The first column begins deep_depth cells left of the patch, or 8 more for a look ahead, and 64
// above it, and a spare one lies at either side. Cells are fetched from the tile map in blocks of 64 rows,
// when they are first needed.
#pragma once

#include "engine/backends/tiles/tile_writer.hpp"

namespace life_hpc::detail {

using kernels::group_rows;
using kernels::sparse_columns;

class PatchBuffer {
public:
    static constexpr int groups_a_block = tile_side / group_rows;
    static constexpr int widest_margin = deep_depth + 2 * sparse_depth;
    static constexpr int most_groups =
        (divide_up(sector_cells + 2 * (widest_margin - sparse_depth), sparse_columns) + 2) *
        (sector_side + 2) * groups_a_block;
    /// A bit for each row group, and a spare word.
    using Bits = std::array<Word, most_groups / 64 + 2>;

    PatchBuffer(const PassContext& context, TileReader& reader) : context_(context), reader_(reader) {}

    /// Starts afresh on these tiles.
    void open(TileMap& map, const Rect& tiles);

    int words_of_bits() const { return static_cast<int>(divide_up((columns_ + 2) * stride_, 64)); }
    /// The row group of a column that has a row of the board.
    int group_at(int column, std::int64_t y) const {
        return (column + 1) * stride_ + static_cast<int>((y - top()) / group_rows);
    }
    /// Where on the board a row group's first word begins.
    Point corner_of(int group) const {
        return {left(group / stride_ - 1), top() + group % stride_ * group_rows};
    }
    /// Sets the bits of the row groups whose words have any of these cells of the board.
    void mark(const Rect& cells, Bits& bits) const;
    /// Clears those that the cells no longer reach once they have shrunk by sparse_depth on each side.
    void unmark_rim(const Rect& cells, Bits& bits) const;

    /// With the buffer's arrays filled in.
    kernels::SparseStep sparse_step();
    /// Notes which of the groups in one word of Bits are missing. fetch() then gets all that were asked for.
    void ask_for(int word, Word groups) {
        if ((groups & ~fetched_[word]) != 0) list_missing(word, groups);
    }
    void fetch();
    /// After a sparse step: adds the row groups that it has changed, whether or not they had been fetched.
    void take_marks(Bits& bits);
    /// Writes the tiles that may have changed.
    void store(TileWriter& writer);

private:
    struct Array {
        kernels::Scratch memory;
        Word* words = nullptr;

        Word* block(int index) const { return words + index * tile_side; }
    };

    struct Missing {
        int block;
        Point corner{};
        Rect cells{};
        // The tiles that have them, unless they pass an edge of the board.
        const Tile* left = nullptr;
        const Tile* right = nullptr;
    };

    static constexpr Word bits_of(int block) {
        return low_bits(groups_a_block) << block % 4 * groups_a_block;
    }
    static bool has(const Bits& bits, int block) { return (bits[block / 4] & bits_of(block)) != 0; }

    std::int64_t left(int column) const { return tiles_.x - margin_ + column * sparse_columns; }
    std::int64_t top() const { return tiles_.y - tile_side; }
    void list_missing(int word, Word groups);
    void locate(Missing& missing, const Rect& readable);
    void fetch(const Missing& missing);
    void fill_masks(int block, Point corner);
    void copy_margins(int block);

    const PassContext& context_;
    TileReader& reader_;
    TileMap* map_ = nullptr;
    Rect tiles_;
    int margin_ = 0;
    bool has_walls_ = false;
    int columns_ = 0;
    int stride_ = 0;  // the row groups in a column
    Array cells_, on_board_, counted_, counts_, earlier_;
    Bits fetched_;
    Bits changed_;
    std::vector<Missing> missing_;
    std::vector<std::uint8_t> marks_;  // all 0 between sparse steps
};

}  // namespace life_hpc::detail
