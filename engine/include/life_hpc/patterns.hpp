#pragma once

#include <cstdint>
#include <filesystem>
#include <iosfwd>
#include <optional>
#include <string>
#include <vector>

#include "life_hpc/board.hpp"
#include "life_hpc/rule.hpp"

namespace life_hpc {

/// Overrides what a pattern file says.
struct Placement {
    std::optional<Size> size{};          ///< default: the file's grid, or its rows and columns
    std::optional<Boundary> boundary{};  ///< default: the file's; else torus with a size; else open
    std::optional<Rule> rule{};          ///< default: the file's; else B3/S23
    /// The pattern's top left. Default: where the file says; else centred.
    std::optional<Point> at{};
    /// The live symbol of a drawing or value of a matrix; for an image "light", "dark" or a grey level.
    std::optional<std::string> alive{};
    /// A matrix, array or image that names no grid goes on the open plane, as other patterns do.
    bool as_pattern = false;
    /// The size is from a rule's suffix, so an input of that size is the whole board, wherever it says that
    /// it lies.
    bool names_grid = false;
};

/// Sets the rule, and from a suffix such as ":T100,80" or ":K100*,80" also the size and boundary.
/// Throws InputError, also if the placement has another size or boundary.
LIFE_HPC_API void set_rule_and_grid(Placement& placement, std::string_view text);

/// What a pattern's file says of it in words.
struct Notes {
    std::string name{};
    std::string author{};
    std::vector<std::string> comments{};  ///< a line each

    bool operator==(const Notes&) const = default;
};

struct Pattern {
    Board board;
    Rule rule{};
    std::uint64_t generation = 0;
    std::string format{};  ///< such as "RLE" or "matrix": docs/formats.md has the names
    std::vector<std::string> warnings{};
    Notes notes{};
};

/// Reads a file or pipe, gzipped or not, or "-" for standard input. The content decides the format. Where
/// there is no such file, the source may be RLE text, an apgcode or a common object's name. Throws
/// InputError, naming the file and line, rather than guess or drop a cell. `warn` gets the warnings too, with
/// the settings that they name.
LIFE_HPC_API Pattern read_pattern(const std::string& source, const Placement& placement = {},
                                  const WarningHook& warn = {});
/// Likewise; `name` stands for the stream in messages.
LIFE_HPC_API Pattern read_pattern(std::istream& stream, const std::string& name,
                                  const Placement& placement = {}, const WarningHook& warn = {});
/// Likewise from text in any format, or a name. It never looks for a file.
LIFE_HPC_API Pattern parse_pattern(const std::string& text, const Placement& placement = {},
                                   const WarningHook& warn = {});

/// Writes .rle, .rle.gz, .mc, .mc.gz, .cells, .npy, .pbm or .pgm, by the extension. The file ends up complete
/// or untouched. RLE, macrocell and .cells hold the notes. Throws InputError or ResourceError.
LIFE_HPC_API void write_pattern(const std::filesystem::path& path, const Board& board, const Rule& rule = {},
                                std::uint64_t generation = 0, const Notes& notes = {});
/// Prints what an .rle would hold, and throws likewise.
LIFE_HPC_API void print_rle(std::ostream& stream, const Board& board, const Rule& rule = {},
                            std::uint64_t generation = 0, const Notes& notes = {});

/// Prints rows of '.' and 'O': the whole board, or on the open plane the live cells' box. More states are
/// RLE's letters, from 'A' on. Throws InputError for more than 2^32 cells or 25 states, and ResourceError if
/// the stream fails.
LIFE_HPC_API void print_rows(std::ostream& stream, const Board& board);

}  // namespace life_hpc
