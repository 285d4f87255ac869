// The kernel contract, fulfilled one cell at a time.
#include <algorithm>
#include <bit>

#include "kernels/row_functions.hpp"

namespace life_hpc::kernels {
namespace {

/// The strip's input for one output block, a byte a cell, column by column.
class Window {
public:
    Window(const StripTask& task, const std::vector<Word>& marks, std::int64_t first_column, int width)
        : task_(task),
          marks_(marks),
          first_column_(first_column),
          rows_(static_cast<int>(marks.size())),
          columns_(width + 2 * task.generations),
          cells_(static_cast<std::size_t>(rows_) * columns_) {}

    void fill(const std::vector<std::vector<Word>>& blocks, std::int64_t first_block) {
        for (int x = 0; x < columns_; ++x) {
            for (int y = 0; y < rows_; ++y)
                cells_[x * rows_ + y] = blocks[first_block + x / 64][y] >> x % 64 & 1;
        }
    }

    void step(int generation) {
        std::vector<std::uint8_t> next(cells_.size());
        for (int x = generation; x < columns_ - generation; ++x) {
            const Word walls = wall_bits(first_column_ + x - task_.generations);
            const bool counted =
                !task_.counts.empty() && x >= task_.generations && x < columns_ - task_.generations;
            for (int y = 1; y < rows_ - 1; ++y) {
                const std::uint8_t* cell = &cells_[x * rows_ + y];
                const int neighbours = cell[-rows_ - 1] + cell[-rows_] + cell[-rows_ + 1] + cell[-1] +
                                       cell[1] + cell[rows_ - 1] + cell[rows_] + cell[rows_ + 1];
                const unsigned rule = *cell ? task_.rule.survival : task_.rule.birth;
                if ((rule >> neighbours & 1) == 0 || (marks_[y] & walls) != 0) continue;
                next[x * rows_ + y] = 1;
                if (counted && (marks_[y] >> counted_row_bit & 1)) ++task_.counts[generation - 1];
            }
        }
        cells_ = std::move(next);
    }

    std::vector<Word> output() const {
        std::vector<Word> rows(rows_);
        for (int x = 0; x < columns_ - 2 * task_.generations; ++x) {
            for (int y = 0; y < rows_; ++y) rows[y] |= Word{cells_[(x + task_.generations) * rows_ + y]} << x;
        }
        return rows;
    }

private:
    Word wall_bits(std::int64_t column) const {
        Word bits = Word{1} << wall_row_bit;
        for (std::size_t i = 0; i < task_.wall_columns.size(); ++i) {
            if (task_.wall_columns[i] == column) bits |= Word{1} << (first_wall_column_bit + i);
        }
        return bits;
    }

    const StripTask& task_;
    const std::vector<Word>& marks_;
    std::int64_t first_column_;
    int rows_;
    int columns_;
    std::vector<std::uint8_t> cells_;
};

void run(const StripTask& task, StripIo& io, Scratch& /*scratch*/) {
    std::vector<Word> marks(64 * task.sheets);
    io.mark(marks.data());
    std::vector<std::vector<Word>> blocks;
    std::int64_t strip_width = task.width;
    for (std::int64_t block = 0; 64 * block < strip_width; ++block) {
        const int width = static_cast<int>(std::min<std::int64_t>(64, strip_width - 64 * block));
        while (64 * std::ssize(blocks) < 64 * block + width + 2 * task.generations) {
            strip_width = io.width_before(std::ssize(blocks));
            blocks.emplace_back(marks.size());
            io.load(std::ssize(blocks) - 1, blocks.back().data());
        }
        Window window(task, marks, 64 * block, width);
        window.fill(blocks, block);
        blocks[block] = std::vector<Word>();
        for (int generation = 1; generation <= task.generations; ++generation) window.step(generation);
        io.store(block, window.output().data());
    }
}

Word next_row(RuleMasks rule, Word above, Word row, Word below) {
    Word next = 0;
    for (int x = 1; x < 63; ++x) {
        const auto three = [x](Word cells) {
            return (cells >> (x - 1) & 1) + (cells >> x & 1) + (cells >> (x + 1) & 1);
        };
        const Word alive = row >> x & 1;
        const Word neighbours = three(above) + three(row) + three(below) - alive;
        next |= Word{(alive ? rule.survival : rule.birth) >> neighbours & 1} << x;
    }
    return next;
}

void run_rows(const RowStack& stack) {
    const std::size_t rows = stack.quads.size() * quad_rows;
    const auto at = [&](const Word* array, std::size_t y) { return array[stack.quads[y / quad_rows] * quad_rows + y % quad_rows]; };
    for (std::size_t y = 0; y < rows; ++y) stack.results[y] = at(stack.cells, y);
    if (stack.counted) std::fill_n(stack.counts, rows, 0);
    for (int generation = 0; generation < stack.generations; ++generation) {
        Word above = stack.results[0];
        for (std::size_t y = 1; y < rows - 1; ++y) {
            Word next = next_row(stack.rule, above, stack.results[y], stack.results[y + 1]);
            if (stack.on_board) next &= at(stack.on_board, y);
            if (stack.counted) stack.counts[y] |= static_cast<Word>(std::popcount(next & at(stack.counted, y))) << 16 * generation;
            above = std::exchange(stack.results[y], next);
        }
    }
}

struct TwoWords {
    using Vec = Word __attribute__((vector_size(16)));
};

}  // namespace

const Kernel reference_kernel{"reference", 1,        [] { return true; },   run,
                              nullptr,     run_rows, row_functions<TwoWords>};

}  // namespace life_hpc::kernels
