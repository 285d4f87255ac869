// The kernel contract, fulfilled one cell at a time.
#include <algorithm>
#include <bit>

#include "kernels/chance/reference_window.hpp"
#include "kernels/planes/reference_states.hpp"
#include "kernels/row_functions.hpp"

namespace life_hpc::kernels {
namespace {

/// The strip's input for one output block.
class Window {
public:
    Window(const StripTask& task, const std::vector<Word>& marks, std::int64_t first_column, int width)
        : task_(task),
          marks_(marks),
          first_column_(first_column),
          range_(task.reach() / task.generations),
          rows_(static_cast<int>(marks.size())),
          columns_(width + 2 * task.reach()),
          cells_(columns_, rows_),
          earlier_(cells_) {}

    void fill(const std::vector<Planes>& blocks) {
        for (int x = 0; x < columns_; ++x) {
            const std::int64_t column = first_column_ + task_.margin() - task_.reach() + x;
            for (int y = 0; y < rows_; ++y)
                cells_.take(x, y, blocks[column / 64], static_cast<int>(column % 64));
        }
    }

    void step(int generation) {
        States next(columns_, rows_);
        for (int x = generation * range_; x < columns_ - generation * range_; ++x) {
            const Word walls = wall_bits(first_column_ + x - task_.reach());
            const bool counted = !task_.counts.empty() && x >= task_.reach() && x < columns_ - task_.reach();
            for (int y = range_; y < rows_ - range_; ++y) {
                if ((marks_[y] & walls) == 0) next.at(x, y) = next_state(generation, x, y);
                if (!counted || (marks_[y] >> counted_row_bit & 1) == 0) continue;
                const std::array<std::uint8_t, all_measures> others{0, cells_.at(x, y), earlier_.at(x, y)};
                for (int measure = 0; measure < task_.measures; ++measure)
                    task_.counts[(generation - 1) * task_.measures + measure] +=
                        next.at(x, y) != others[measure];
            }
        }
        earlier_ = std::exchange(cells_, std::move(next));
    }

    std::vector<Word> output(int plane) const {
        const States& cells = task_.measures == 1 ? cells_ : earlier_;
        std::vector<Word> rows(rows_);
        for (int x = 0; x < columns_ - 2 * task_.reach(); ++x) {
            for (int y = 0; y < rows_; ++y) rows[y] |= cells.bit_in(plane, x + task_.reach(), y) << x;
        }
        return rows;
    }

private:
    std::uint8_t next_state(int generation, int x, int y) const {
        const Automaton* const automaton = task_.automaton;
        if (!automaton) return cells_.next_by_table(task_.rule.table, 2, x, y);
        return automaton->range_rule ? cells_.next_in_range(*automaton->range_rule, automaton->states, x, y)
                                     : cells_.next_by_table(automaton->rules[(generation - 1) % 2]->table,
                                                            automaton->states, x, y);
    }

    Word wall_bits(std::int64_t column) const {
        Word bits = Word{1} << wall_row_bit;
        for (std::size_t i = 0; i < task_.wall_columns.size(); ++i) {
            const std::int64_t wall = task_.wall_columns[i];
            if (const std::int64_t depth = wall < 0 ? wall - column : column - wall;
                depth >= 0 && depth < range_)
                bits |= Word{1} << (first_wall_column_bit + i);
        }
        return bits;
    }

    const StripTask& task_;
    const std::vector<Word>& marks_;
    std::int64_t first_column_;
    int range_;
    int rows_;
    int columns_;
    States cells_, earlier_;
};

void run(const StripTask& task, StripIo& io, Scratch& /*scratch*/) {
    const int planes = task.automaton ? task.automaton->planes() : 1;
    std::vector<Word> marks(64 * task.folds);
    io.mark(marks.data());
    std::vector<Planes> blocks;
    std::int64_t strip_width = task.width;
    for (std::int64_t block = 0; 64 * block < strip_width; ++block) {
        const int width = static_cast<int>(std::min<std::int64_t>(64, strip_width - 64 * block));
        while (64 * std::ssize(blocks) < 64 * block + width + task.margin() + task.reach()) {
            strip_width = io.width_before(std::ssize(blocks));
            blocks.emplace_back(planes, std::vector<Word>(marks.size()));
            for (int plane = 0; plane < planes; ++plane)
                io.load(std::ssize(blocks) - 1, plane, blocks.back()[plane].data());
        }
        Window window(task, marks, 64 * block, width);
        window.fill(blocks);
        blocks[block] = Planes();
        for (int generation = 1; generation <= task.generations; ++generation) window.step(generation);
        for (int plane = 0; plane < planes; ++plane) io.store(block, plane, window.output(plane).data());
    }
}

void step_planes(const Automaton& automaton, Word* planes, int generations) {
    Planes rows;
    for (int plane = 0; plane < automaton.planes(); ++plane)
        rows.emplace_back(planes + 64 * plane, planes + 64 * (plane + 1));
    States cells(64, 64);
    for (int i = 0; i < 64 * 64; ++i) cells.take(i / 64, i % 64, rows, i / 64);
    for (int generation = 0; generation < generations; ++generation) {
        const States before = cells;
        for (int x = 1; x < 63; ++x) {
            for (int y = 1; y < 63; ++y)
                cells.at(x, y) =
                    before.next_by_table(automaton.rules[generation % 2]->table, automaton.states, x, y);
        }
    }
    std::fill_n(planes, 64 * automaton.planes(), 0);
    for (int i = 0; i < 64 * automaton.planes(); ++i) {
        for (int x = 0; x < 64; ++x) planes[i] |= cells.bit_in(i / 64, x, i % 64) << x;
    }
}

Word next_row(const RuleTable& rule, Word above, Word row, Word below) {
    Word next = 0;
    for (int x = 1; x < 63; ++x) {
        const auto three = [x](Word cells) {
            return static_cast<unsigned>((cells >> (x - 1) & 1) << 2 | (cells >> x & 1) << 1 |
                                         (cells >> (x + 1) & 1));
        };
        next |= Word{rule[three(above) << 6 | three(row) << 3 | three(below)]} << x;
    }
    return next;
}

SparseResult sparse_step(const SparseStep& task, Scratch& /*scratch*/) {
    std::vector<std::size_t> places;
    for (const std::size_t group : task.groups) {
        for (std::size_t row = 0; row < group_rows; ++row) places.push_back(group * group_rows + row);
    }
    std::vector<Word> rows(places.size());
    std::vector<Word> earlier(places.size());
    std::vector<std::array<Word, all_measures>> counts(task.groups.size());
    for (std::size_t y = 0; y < rows.size(); ++y) {
        rows[y] = task.cells[places[y]];
        if (task.earlier) earlier[y] = task.earlier[places[y]];
    }
    for (int generation = 0; generation < task.generations && !rows.empty(); ++generation) {
        Word above = rows[0];
        for (std::size_t y = 1; y < rows.size() - 1; ++y) {
            above = std::exchange(rows[y], next_row(task.rule.table, above, rows[y], rows[y + 1]));
            if (task.on_board) rows[y] &= task.on_board[places[y]];
            const std::array<Word, all_measures> others{0, above, std::exchange(earlier[y], above)};
            for (int measure = 0; task.counted && measure < task.measures(); ++measure) {
                const Word count = std::popcount((rows[y] ^ others[measure]) & task.counted[places[y]]);
                counts[y / group_rows][measure] += count << 16 * generation;
            }
        }
    }

    SparseResult result;
    const auto flip = [&](std::size_t place, Word cells) {
        task.cells[place] ^= cells;
        if (cells != 0) task.marks[place / group_rows] = 0xff;
    };
    for (std::size_t i = 1; i + 1 < task.groups.size(); ++i) {
        if (task.groups[i + 1] - task.groups[i - 1] != 2) continue;
        for (int measure = 0; task.counted && measure < task.measures(); ++measure) {
            Word& kept = task.counts[task.groups[i] * task.measures() + measure];
            result.note_count(measure, std::exchange(kept, counts[i][measure]), counts[i][measure]);
        }
        Word columns = 0;
        for (std::size_t y = i * group_rows; y < (i + 1) * group_rows && !task.only_counts; ++y) {
            if (task.earlier) task.earlier[places[y]] = earlier[y];
            const Word changes = (rows[y] ^ task.cells[places[y]]) & sparse_inside;
            flip(places[y], changes);
            flip(places[y] - task.stride * group_rows, changes << sparse_columns);
            flip(places[y] + task.stride * group_rows, changes >> sparse_columns);
            columns |= changes;
        }
        if (task.changes && columns != 0) task.changes[result.changes++] = {task.groups[i], columns};
    }
    return result;
}

void step_square(const CompiledRule& rule, const std::array<const Leaf*, 4>& quarters, int generations,
                 Leaf& middle) {
    std::array<Word, 2 * leaf_side> rows;
    for (int y = 0; y < 2 * leaf_side; ++y) {
        const Leaf* const* pair = &quarters[y / leaf_side * 2];
        rows[y] = (*pair[0])[y % leaf_side] | Word{(*pair[1])[y % leaf_side]} << leaf_side;
    }
    for (; generations > 0; --generations) {
        Word above = rows[0];
        for (std::size_t y = 1; y + 1 < rows.size(); ++y)
            above = std::exchange(rows[y], next_row(rule.table, above, rows[y], rows[y + 1]));
    }
    for (int y = 0; y < leaf_side; ++y)
        middle[y] = static_cast<std::uint32_t>(rows[y + leaf_side / 2] >> leaf_side / 2);
}

struct TwoWords {
    using Vec = Word __attribute__((vector_size(16)));
    using Halves = std::uint32_t __attribute__((vector_size(16)));
};

}  // namespace

const Kernel reference_kernel{"reference",
                              1,
                              false,
                              Circuits::none,
                              [] { return true; },
                              run,
                              nullptr,
                              nullptr,
                              run_window_by_cells,
                              sparse_step,
                              step_square,
                              step_planes,
                              row_functions<TwoWords>};

}  // namespace life_hpc::kernels
