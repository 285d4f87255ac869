// write_pattern(), print_rle() and print_rows() heed a StopScope. Under MPI all processes call them, with
// their bands.
#pragma once

#include <cstdint>
#include <filesystem>

#include "engine/board/expansion.hpp"
#include "engine/io/text/text_output.hpp"
#include "life_hpc/patterns.hpp"

namespace life_hpc::detail {

/// The tree's 0,0 is the corner of the file's south-east quarter.
void write_macrocell(TextOutput& output, const Quadtree& tree, const Model& model, std::uint64_t generation,
                     const Notes& notes);

/// From `rle` on they are patterns, and from `cells` on they spell out every cell.
enum class BoardFile { none, checkpoint, picture, rle, macrocell, cells, npy, pbm, pgm };
/// By the extension, in either case. The second throws InputError for one that is not `least` or later.
BoardFile board_file_kind(const std::filesystem::path& path);
BoardFile require_kind(const std::filesystem::path& path, BoardFile least = BoardFile::checkpoint);

/// In an array or an image, and in each of a run's frames.
inline constexpr std::int64_t most_array_cells = std::int64_t{1} << 36;

/// Throws InputError if such a file cannot hold so many rows and columns.
void check_size_for(BoardFile kind, Size size, std::string_view better = ".rle, .mc, .h5 or .png");

/// These throw InputError if such a file, or print_rows(), would lose the states.
void check_holds_states(const std::filesystem::path& path, int states);
void check_can_print(const Board& board);

}  // namespace life_hpc::detail
