// The vector kernel for a board that fits in the cache, where margins would be a large part of the work.
//
// Each lane holds a panel of the board's columns, and its bits and folds all the rows. Around each panel
// lies one line of cells that is filled in anew before every generation:
//
//     ghost column | panel | ghost column | spare columns         in each lane; rows likewise
//
// As in a strip, each generation lands one slot to the left of the last.
#pragma once

#include "kernels/row_functions.hpp"
#include "kernels/vector/rule_runner.hpp"

namespace life_hpc::kernels {

template <class Isa>
class WholeBoardRun {
    using V = Vec<Isa>;
    static constexpr int L = lanes<Isa>;

public:
    WholeBoardRun(const WholeBoard& board, StripIo& io, Scratch& scratch)
        : rule_(board.rule),
          layout_(WholeBoard::folds_for(board.height), rule_.spare_folds(), true),
          board_(board),
          io_(io),
          panel_width_((board.width + L - 1) / L),
          blocks_((board.width + 63) / 64) {
        const int column_vectors =
            (board.generations + 1 + (panel_width_ + 63) / 64 * 64 + 1) * layout_.stride;
        const int row_vectors = 64 * layout_.folds + 2;
        V* const memory = reinterpret_cast<V*>(
            scratch.words((column_vectors + row_vectors) * L + (blocks_ + 1) * board.height));
        first_ = memory + (board.generations + 1) * layout_.stride;
        rows_ = reinterpret_cast<Word*>(memory + column_vectors);
        bitmap_ = rows_ + row_vectors * L;
    }

    void run() {
        load();
        fill_ghost_rows(first_, panel_width_);
        for (int generation = 0; generation < board_.generations; ++generation) {
            fill_ghost_columns();
            first_ -= layout_.stride;
            rule_.begin_steps(layout_, first_);
            constexpr int batch = 16;  // so that the ghost rows are still in the L1 cache
            for (int done = 0; done < panel_width_; done += batch) {
                const int columns = std::min(batch, panel_width_ - done);
                Lookahead ahead{column(done + columns + 2)};
                rule_.step_columns(layout_, column(done), columns, {}, ahead);
                fill_ghost_rows(column(done), columns);
            }
        }
        store();
    }

private:
    V* column(int index) const { return first_ + index * layout_.stride; }
    int width_of(int lane) const { return std::min(panel_width_, board_.width - lane * panel_width_); }
    Word* block(int index) const { return bitmap_ + index * board_.height; }
    Word* rows_of(int lane) const { return rows_ + 64 * layout_.folds * lane + 1; }

    void load() {
        for (int i = 0; i < blocks_; ++i) io_.load(i, 0, block(i));
        for (int done = 0; done < panel_width_; done += 64) {
            for (int lane = 0; lane < L && done < width_of(lane); ++lane) {
                const int x = lane * panel_width_ + done;
                if (x % 64 == 0) {
                    std::memcpy(rows_of(lane), block(x / 64), board_.height * sizeof(Word));
                } else {
                    join_rows<Isa>(block(x / 64), x % 64, block(x / 64 + 1), 64 - x % 64, board_.height,
                                   rows_of(lane));
                }
            }
            layout_.import_block(rows_, column(done), std::min(64, panel_width_ - done));
        }
    }

    void store() {
        std::memset(bitmap_, 0, blocks_ * board_.height * sizeof(Word));
        for (int done = 0; done < panel_width_; done += 64) {
            layout_.export_block(column(done), rows_, std::min(64, panel_width_ - done));
            for (int lane = 0; lane < L && done < width_of(lane); ++lane)
                paint(rows_of(lane), lane * panel_width_ + done, std::min(64, width_of(lane) - done));
        }
        for (int i = 0; i < blocks_; ++i) io_.store(i, 0, block(i));
    }

    /// Adds the rows' first `columns` cells to the bitmap, from column x on.
    void paint(const Word* __restrict rows, int x, int columns) const {
        const Word wanted = ~Word{0} >> (64 - columns);
        const int shift = x % 64;
        const int height = board_.height;
        Word* __restrict out = block(x / 64);
        for (int y = 0; y < height; ++y) out[y] |= (rows[y] & wanted) << shift;
        if (shift + columns <= 64) return;
        for (int y = 0; y < height; ++y) out[height + y] |= (rows[y] & wanted) >> (64 - shift);
    }

    void fill_ghost_columns() const {
        for (int lane = 0; lane < L && width_of(lane) > 0; ++lane) {
            copy_column(lane * panel_width_ - 1, lane, -1);
            copy_column(lane * panel_width_ + width_of(lane), lane, width_of(lane));
        }
    }

    /// Puts the board's column x, which may be just beyond an edge, at an index of a lane.
    void copy_column(int x, int lane, int index) const {
        const int inside = x < 0 ? board_.width - 1 : x == board_.width ? 0 : x;
        const Word kept = board_.wraps || inside == x ? ~Word{0} : 0;
        const Word* from =
            reinterpret_cast<const Word*>(column(inside % panel_width_)) + inside / panel_width_;
        Word* to = reinterpret_cast<Word*>(column(index)) + lane;
        for (int i = 0; i < layout_.folds * L; i += L) to[i] = from[i] & kept;
    }

    /// The board's rows are 1 to `height`.
    void fill_ghost_rows(V* cells, int columns) const {
        const int folds = layout_.folds;
        const std::ptrdiff_t stride = layout_.stride;
        const int last_fold = board_.height % folds;
        const int last_bit = board_.height / folds;
        const int ghost_fold = (board_.height + 1) % folds;
        const int ghost_bit = (board_.height + 1) / folds;
        const V top = V{} + 1;
        const V bottom = top << ghost_bit;
        if (board_.wraps) {
            for (; columns > 0; --columns, cells += stride) {
                cells[0] ^= (cells[0] ^ cells[last_fold] >> last_bit) & top;
                cells[ghost_fold] ^= (cells[ghost_fold] ^ cells[1] << ghost_bit) & bottom;
            }
        } else {
            for (; columns > 0; --columns, cells += stride) {
                cells[0] &= ~top;
                cells[ghost_fold] &= ~bottom;
            }
        }
    }

    RuleRunner<Isa> rule_;
    const Layout<Isa> layout_;
    const WholeBoard board_;
    StripIo& io_;
    const int panel_width_;
    const int blocks_;
    V* first_;      // the panels' first column
    Word* rows_;    // a block of each panel, on its way to or from the columns
    Word* bitmap_;  // the board, block by block, and a spare block
};

}  // namespace life_hpc::kernels
