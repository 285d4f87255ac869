#pragma once

#include <utility>

#include "engine/board/tile.hpp"

namespace life_hpc::detail {

/// A cluster within a few rows of 64 cells.
template <int height>
class Flood {
public:
    Word* rows() { return &rows_[padding]; }
    int top() const { return top_; }
    int end() const { return end_; }

    void start(int row, Word seeds) {
        std::fill(rows() + top_, rows() + end_, 0);
        rows()[top_ = row] = seeds;
        end_ = row + 1;
    }
    void start(const Word* seeds) {
        std::copy_n(seeds, end_ = height, rows());
        top_ = 0;
    }

    /// Takes in what the seeds are joined to. Returns its box, counted from the first row.
    Rect fill(const Word* cells) {
        Word* const own = rows();
        Word columns = 0;
        for (Word gains = 1; std::exchange(gains, 0) != 0;) {
            for (int y = std::max(top_ - 2, 0); y < std::min(end_ + 2, height); ++y) {
                Word near = own[y - 2] | own[y - 1] | own[y] | own[y + 1] | own[y + 2];
                near |= near << 1 | near >> 1;
                near = (near | near << 1 | near >> 1) & cells[y];
                gains |= near ^ std::exchange(own[y], near);
                columns |= near;
                top_ = std::min(top_, near == 0 ? height : y);
                end_ = std::max(end_, near == 0 ? 0 : y + 1);
            }
        }
        Rect box = box_of_bits(0, top_, columns, 1);
        box.height = end_ - top_;
        return box;
    }

private:
    static constexpr int padding = 2;
    std::array<Word, height + 2 * padding> rows_{};
    int top_ = 0;
    int end_ = 0;
};

}  // namespace life_hpc::detail
