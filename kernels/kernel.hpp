// The contract between the engine and its kernels.
//
// A kernel advances a strip of cells several generations while moving through it once
// from left to right. The strip is `folds * 64 * lanes` rows tall and `width + 2 * generations` columns
// wide. Whatever lies outside is unknown, so every generation spoils one more cell along each side:
//
//     input     |<-- g -->|<-------- width -------->|<-- g -->|
//                 \                                         /      one generation after another
//     output              |<-------- width -------->|
//
// The kernel returns the middle `width` columns. The top and bottom g rows of those are rubbish, and the
// caller ignores them. By the same token the caller may stack unrelated rectangles in one strip, each with g
// rows of margin above and below. That is how one kernel serves a huge soup and many small boards.
//
// Strips are transposed, which pays only over many generations and columns. For small active regions a kernel
// also takes sparse steps: it advances rows of 64 cells as they lie, by a few generations. And it may offer
// to advance a small board whole, or many side by side, which saves the margins. chance/window.hpp has the
// contract for models with chance, and planes/automaton.hpp that for more states and a longer range.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "kernels/chance/window.hpp"
#include "kernels/compiled_rule.hpp"
#include "kernels/planes/automaton.hpp"

namespace life_hpc::kernels {

inline constexpr int max_generations = 181;
inline constexpr int max_folds = 120;

/// What can be counted in a generation: its live cells, and those that differ from one and two generations
/// before.
enum Measure { alive, flipped, active, all_measures };

/// A block where it lies: each run of 64 rows begins at `first_bit`, from 0 to 63, of one tile and goes on in
/// another.
struct LentBlock {
    const Word* const* left = nullptr;
    const Word* const* right = nullptr;
    int first_bit = 0;
};

/// Moves cells in and out in blocks of 64 columns, as one word for each row of the strip, leftmost cell in
/// bit 0. Blocks come in order, and output block i is stored only after the input blocks that it overlaps
/// were loaded.
class StripIo {
public:
    virtual void load(std::int64_t block, int plane, Word* rows) = 0;
    /// In place of a load, which saves a copy. Without tiles if the block does not lie so.
    virtual LentBlock lend(std::int64_t block, int plane) = 0;
    virtual void store(std::int64_t block, int plane, const Word* rows) = 0;
    /// Fills in StripTask's marks, a word for each row.
    virtual void mark(Word* rows) = 0;
    /// Asked before each load: the strip's width from now on. It may shrink, so that another thread can take
    /// the rest, but only to a multiple of 64 that is no less than the columns loaded so far.
    virtual std::int64_t width_before(std::int64_t block) = 0;
    /// The runs of 64 rows that loading one block and storing another will touch, for the kernel to fetch
    /// into the cache meanwhile. Either may be -1, for none.
    virtual std::span<const Word* const> tiles_for(std::int64_t loading, std::int64_t storing) = 0;

protected:
    ~StripIo() = default;
};

/// Spares strips that lie side by side the margin between them. A strip's flank is its two leftmost columns
/// in each generation, which it computes first. With those, its left neighbour needs no columns past its
/// `width`:
///
///     input     |<------- width ------->|<------- width ------->|
///                 \                       \ <- flank
///     output        |<------- width ------->|<------- width ------->|
///
/// The strips must have the same rows, rule and generations, and count nothing. A kernel may ignore flanks.
class FlankExchange {
public:
    virtual bool is_wanted() const = 0;
    /// If so, this comes before any store. The flank lies in the scratch.
    virtual void give(const Word* flank) = 0;
    /// Asked once all `width` columns are loaded: the next strip's flank, or null if the margin must be
    /// loaded after all. It may wait, so any own flank must have been given.
    virtual const Word* take(std::int64_t width) = 0;

protected:
    ~FlankExchange() = default;
};

/// The bits of a row's mark.
inline constexpr int wall_row_bit = 0;           ///< the whole row dies in every generation
inline constexpr int counted_row_bit = 1;        ///< the row's output columns are counted
inline constexpr int first_wall_column_bit = 2;  ///< plus i: its cell in wall_columns[i] dies likewise
inline constexpr int max_wall_columns = 64 - first_wall_column_bit;

struct StripTask {
    const CompiledRule& rule;
    int generations = 1;     ///< 1 to max_generations
    int folds = 1;           ///< 1 to max_folds
    std::int64_t width = 1;  ///< output columns
    int batch = 16;          ///< a hint: this many columns, an even number, fit the cache

    bool has_walls = false;                        ///< whether any row has a wall mark
    std::span<const std::int64_t> wall_columns{};  ///< counted from the first output column

    /// If not empty, the counted cells are added to these: `measures` for each generation in turn.
    std::span<std::uint64_t> counts{};
    /// 1 or all. With all, the last generation is only counted, and the counted rows of the one before it are
    /// stored. The first generation has no count of `active`.
    int measures = 1;

    FlankExchange* flanks = nullptr;

    /// If not null, it stands for the rule. A generation then spoils as many cells as the range, and a wall
    /// column is as thick. The live cells are counted with the dying ones, and all measures need two states.
    const Automaton* automaton = nullptr;

    int reach() const { return automaton ? generations * automaton->range() : generations; }
    /// The input's columns on either side of the output's.
    int margin() const { return margin_for(reach(), automaton != nullptr); }
    static constexpr int margin_for(int reach, bool is_automaton) {
        return is_automaton ? (reach + 63) / 64 * 64 : reach;
    }
};

/// The most generations in a sparse step, and so the margin at each side of a word.
inline constexpr int sparse_depth = 4;
inline constexpr int sparse_columns = 64 - 2 * sparse_depth;
inline constexpr Word sparse_inside = ((Word{1} << sparse_columns) - 1) << sparse_depth;
/// A row group is four rows that follow each other in memory: as many as a sparse step needs above and below.
inline constexpr int group_rows = sparse_depth;

struct GroupChange {
    std::size_t group;
    Word columns;
};

/// Advances some row groups of an array in place. Each word is a row of 64 cells, and sparse_inside is its
/// own. The words `stride` row groups before and after it go on to the left and the right, overlapping it by
/// both margins, and the kernel changes their margins to match.
struct SparseStep {
    const CompiledRule& rule;
    int generations = 1;  ///< 1 to sparse_depth
    /// In rising order, from 1. Those whose two neighbours are listed too are advanced.
    std::span<const std::uint16_t> groups{};
    Word* cells = nullptr;
    std::ptrdiff_t stride = 0;
    std::uint8_t* marks =
        nullptr;  ///< a byte for each row group, which is set to 0xff if any of its words changes

    // These may be null.
    GroupChange* changes = nullptr;  ///< lists those whose own cells have changed, in order
    const Word* on_board = nullptr;  ///< like `cells`; the others die in every generation
    const Word* counted = nullptr;   ///< likewise; the cells to count
    /// Then a word for each row group and measure, in which an advanced row group gets its counts: 16 bits a
    /// generation, from the lowest.
    Word* counts = nullptr;
    /// Like `cells`, of the generation before, and advanced with them. With these all measures are counted.
    Word* earlier = nullptr;
    bool only_counts = false;  ///< and changes no cell

    int measures() const { return earlier ? all_measures : 1; }
};

struct SparseResult {
    using Counts = std::array<std::array<std::int64_t, sparse_depth>, all_measures>;

    std::size_t changes = 0;  ///< that were listed
    /// Of the sums of `counts`. The first of `active` is against the kept third: a row group that is left out
    /// repeats its last sparse step, and that pairs the same two generations.
    Counts gains{};

    void note_count(int measure, Word kept, Word fresh) {
        if (measure == active) kept = kept >> 16 << 16 | (kept >> 32 & 0xffff);
        for (int i = 0; i < sparse_depth; ++i)
            gains[measure][i] +=
                static_cast<int>(fresh >> 16 * i & 0xffff) - static_cast<int>(kept >> 16 * i & 0xffff);
    }
};

/// A board to be advanced in one piece, with no margins. All its blocks are loaded before any is stored, and
/// have just `height` rows.
struct WholeBoard {
    const CompiledRule& rule;
    int generations = 1;
    int width = 1;
    int height = 1;
    bool wraps = false;  ///< else the edges are dead

    /// The vectors that a column takes, with a row to spare at either end.
    static constexpr int folds_for(int rows) { return rows < 64 ? 2 : (rows + 2 + 63) / 64; }
};

/// Small boards of one shape, as many as a vector has bits.
struct SideBySide {
    const CompiledRule& rule;
    /// If not empty, these stand for the rule, which must then be built in.
    std::span<const RuleMasks> rule_of_each{};
    std::uint64_t generations = 1;
    int width = 1;
    int height = 1;
    bool wraps = false;  ///< else the edges are dead

    /// For each block of 64 columns, every board's rows in turn, and then a vector to spare. Bits past the
    /// width are arbitrary, before and after.
    Word* rows = nullptr;
    std::ptrdiff_t block_words = 0;
};

/// HashLife's smallest square, leftmost cell in bit 0.
inline constexpr int leaf_side = 32;
using Leaf = std::array<std::uint32_t, leaf_side>;

/// A kernel's working memory, which one thread reuses from strip to strip.
class Scratch {
public:
    /// At least this many words, aligned to 64 bytes, with arbitrary contents.
    Word* words(std::size_t count);

private:
    struct Free {
        void operator()(Word* words) const { std::free(words); }
    };

    std::unique_ptr<Word, Free> memory_;
    std::size_t capacity_ = 0;
};

/// The columns and the rows in which something differs, a bit each.
struct Difference {
    Word columns;
    Word rows;
};

/// What the engine does to cells on their way into and out of a kernel.
struct RowFunctions {
    /// out[i] = left[i] >> down | right[i] << up
    void (*join)(const Word* left, int down, const Word* right, int up, int count, Word* out);
    /// Likewise for 64 rows, but with just the lowest `columns` from the left, and the others from the right.
    void (*splice)(const Word* left, int down, const Word* right, int up, int columns, Word* out);
    /// Of two sets of 64 rows.
    Difference (*compare)(const Word* before, const Word* after);
    /// Copies 64 rows, and returns their columns with life.
    Word (*copy)(const Word* from, Word* to);
    /// Turns a sparse step's marks into so many words of bits, and clears them.
    void (*take_marks)(std::uint8_t* marks, int words, Word* bits);
};

struct Kernel {
    std::string_view name;
    int lanes;        ///< words in a vector
    bool joins_ends;  ///< a strip's last row lies above its first, so a torus of that height needs no margin
                      ///< there
    Circuits circuits;
    bool (*supported)();
    void (*run)(const StripTask& task, StripIo& io, Scratch& scratch);
    void (*run_whole)(const WholeBoard& board, StripIo& io, Scratch& scratch);  ///< may be null
    void (*run_side_by_side)(const SideBySide& boards, Scratch& scratch);       ///< likewise
    WindowResult (*run_window)(const ChanceWindow& window, WindowIo& io, Scratch& scratch);
    SparseResult (*sparse_step)(const SparseStep& sparse, Scratch& scratch);
    /// The middle of the square that four leaves make in reading order, after 0 to leaf_side / 2 generations.
    void (*step_square)(const CompiledRule& rule, const std::array<const Leaf*, 4>& quarters, int generations,
                        Leaf& middle);
    /// Advances 64 rows in each plane by up to leaf_side / 2 generations, of range 1. Only the middle stays
    /// right.
    void (*step_planes)(const Automaton& automaton, Word* planes, int generations);
    RowFunctions rows;

    int rows_per_fold() const { return 64 * lanes; }
};

/// The kernels that this processor can run, best first.
std::vector<const Kernel*> supported_kernels();

/// Its twin that takes a Life-like rule as data, which is slower but costs no compiling.
const Kernel& without_compiler(const Kernel& kernel);

#ifdef __x86_64__
extern const Kernel avx512_kernel;
extern const Kernel avx2_kernel;
#endif
extern const Kernel portable_kernel;
extern const Kernel reference_kernel;

}  // namespace life_hpc::kernels
