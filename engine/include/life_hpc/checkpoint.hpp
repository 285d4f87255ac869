#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>

#include "life_hpc/board.hpp"
#include "life_hpc/rule.hpp"

namespace life_hpc {

/// How a run began: with a soup, or with an input.
struct Origin {
    std::optional<Soup> soup{};
    std::int64_t soup_width = 0;
    std::int64_t soup_height = 0;
    std::string input{};           ///< the input's name
    std::uint64_t generation = 0;  ///< of the run's first board
    std::uint64_t digest = 0;      ///< of the run's first board, or 0 if it was not taken

    bool operator==(const Origin&) const = default;
};

struct Checkpoint {
    Board board;
    Rule rule;
    std::uint64_t generation = 0;
    Origin origin;
};

/// Writes an HDF5 checkpoint. Whatever happens, `path` holds either its old content or the whole new one.
/// Zero threads means all. Throws InputError for a path that cannot be written and ResourceError for a full
/// disk, which includes a file size limit if the program ignores SIGXFSZ.
LIFE_HPC_API void save_checkpoint(const std::filesystem::path& path, const Board& board, const Rule& rule,
                                  std::uint64_t generation, const Origin& origin = {}, int threads = 0);

/// Throws InputError for a file that is damaged, foreign, of a newer format or too big for the memory.
LIFE_HPC_API Checkpoint load_checkpoint(const std::filesystem::path& path, int threads = 0);

/// Whether this is a regular file that begins as HDF5 files do. A pipe is not, and is left unopened.
LIFE_HPC_API bool is_checkpoint(const std::filesystem::path& path);

}  // namespace life_hpc
