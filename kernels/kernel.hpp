// The contract between the engine and its kernels.
//
// A kernel advances a strip of cells several generations while moving through it once
// from left to right. The strip is `sheets * 64 * lanes` rows tall and `width + 2 * generations` columns
// wide. Whatever lies outside is unknown, so every generation spoils one more cell along each side:
//
//     input     |<-- g -->|<-------- width -------->|<-- g -->|
//                 \                                         /      one generation after another
//     output              |<-------- width -------->|
//
// The kernel returns the middle `width` columns. The top and bottom g rows of those are rubbish, and the
// caller ignores them. By the same token the caller may stack unrelated rectangles in one strip, each with g
// rows of margin above and below. That is how one kernel serves a huge soup, scattered tiles and many small
// boards.
//
// A kernel may also offer to advance a small board whole, which saves the margins.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

namespace life_hpc::kernels {

using Word = std::uint64_t;

inline constexpr int max_generations = 120;
inline constexpr int max_sheets = 120;

/// Moves cells in and out in blocks of 64 columns, as one word for each row of the strip, leftmost cell in
/// bit 0. Blocks come in order, and output block i is stored only after the input blocks that it overlaps
/// were loaded.
class StripIo {
public:
    virtual void load(std::int64_t block, Word* rows) = 0;
    virtual void store(std::int64_t block, const Word* rows) = 0;
    /// Fills in StripTask's marks, a word for each row.
    virtual void mark(Word* rows) = 0;

protected:
    ~StripIo() = default;
};

/// The bits of a row's mark.
inline constexpr int wall_row_bit = 0;           ///< the whole row dies in every generation
inline constexpr int counted_row_bit = 1;        ///< the row's output columns are counted
inline constexpr int first_wall_column_bit = 2;  ///< plus i: its cell in wall_columns[i] dies likewise
inline constexpr int max_wall_columns = 64 - first_wall_column_bit;

/// Bit n: with n live neighbours.
struct RuleMasks {
    unsigned birth = 0;
    unsigned survival = 0;
};

struct StripTask {
    RuleMasks rule;
    int generations = 1;     ///< 1 to max_generations
    int sheets = 1;          ///< 1 to max_sheets
    std::int64_t width = 1;  ///< output columns
    int batch = 16;          ///< a hint: this many columns, an even number, fit the cache

    bool has_walls = false;                        ///< whether any row has a wall mark
    std::span<const std::int64_t> wall_columns{};  ///< counted from the first output column

    /// If not empty, `generations` x `8 * lanes` counters, to which each generation's counted cells are
    /// added. A generation's counters sum to its count. If `count_by_bin`, counter i covers just the i-th
    /// bin of `8 * sheets` rows, and in return the caller must keep each rectangle, with margins, within one
    /// bin.
    std::span<std::uint64_t> counts{};
    bool count_by_bin = false;
};

/// A board to be advanced in one piece, with no margins. All its blocks are loaded before any is stored, and
/// have just `height` rows.
struct WholeBoard {
    RuleMasks rule;
    int generations = 1;
    int width = 1;
    int height = 1;
    bool wraps = false;  ///< else the edges are dead

    /// The vectors that a column takes, with a row to spare at either end.
    static constexpr int sheets_for(int rows) { return rows < 64 ? 2 : (rows + 2 + 63) / 64; }
};

/// A kernel's working memory, which one thread reuses from strip to strip.
class Scratch {
public:
    /// At least this many words, aligned to 64 bytes, with arbitrary contents.
    Word* words(std::size_t count);

private:
    std::vector<Word> memory_;
};

/// What the engine does to every tile on its way into and out of a strip.
struct RowFunctions {
    /// out[i] = left[i] >> down | right[i] << up
    void (*join)(const Word* left, int down, const Word* right, int up, int count, Word* out);
    /// The columns in which two sets of 64 rows differ.
    Word (*changed_columns)(const Word* before, const Word* after);
    /// Copies 64 rows, and returns their columns with life.
    Word (*copy)(const Word* from, Word* to);
};

struct Kernel {
    std::string_view name;
    int lanes;  ///< words in a vector
    bool (*supported)();
    void (*run)(const StripTask& task, StripIo& io, Scratch& scratch);
    void (*run_whole)(const WholeBoard& board, StripIo& io, Scratch& scratch);  ///< may be null
    RowFunctions rows;

    int rows_per_sheet() const { return 64 * lanes; }
};

/// The kernels that this processor can run, best first.
std::vector<const Kernel*> supported_kernels();

#ifdef __x86_64__
extern const Kernel avx512_kernel;
extern const Kernel avx2_kernel;
#endif
extern const Kernel portable_kernel;
extern const Kernel reference_kernel;

}  // namespace life_hpc::kernels
