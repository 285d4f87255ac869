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
    std::optional<Size> size{};          ///< default: the file's grid
    std::optional<Boundary> boundary{};  ///< default: the file's; else torus with a size; else open
    std::optional<Rule> rule{};          ///< default: the file's; else B3/S23
    /// The pattern's top left. Default: where the file says; else centred.
    std::optional<Point> at{};
};

struct Pattern {
    Board board;
    Rule rule{};
    std::uint64_t generation = 0;
    std::string format{};  ///< "RLE", "plaintext", "Life 1.05", "Life 1.06", "macrocell" or "apgcode"
    std::vector<std::string> warnings{};
};

/// Reads a file or pipe, gzipped or not, an apgcode, or "-" for standard input. The content decides the
/// format. Throws InputError, naming the file and line, rather than guess or drop a cell.
LIFE_HPC_API Pattern read_pattern(const std::string& source, const Placement& placement = {});
/// Likewise; `name` stands for the stream in messages.
LIFE_HPC_API Pattern read_pattern(std::istream& stream, const std::string& name,
                                  const Placement& placement = {});

/// Writes .rle, .rle.gz or .cells, by the extension. The file ends up complete or untouched.
/// Throws InputError or ResourceError.
LIFE_HPC_API void write_pattern(const std::filesystem::path& path, const Board& board, const Rule& rule = {},
                                std::uint64_t generation = 0);

/// Prints rows of '.' and 'O': the whole board, or on the open plane the live cells' box.
/// Throws InputError for more than 2^32 cells, and ResourceError if the stream fails.
LIFE_HPC_API void print_rows(std::ostream& stream, const Board& board);

}  // namespace life_hpc
