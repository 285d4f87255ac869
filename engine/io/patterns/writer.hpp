#pragma once

#include <cstdint>
#include <filesystem>
#include <iosfwd>

#include "engine/base/team.hpp"
#include "engine/board/grid.hpp"

namespace life_hpc::detail {

/// write_pattern() and print_rows() for a board that a team may share, of which no process ever holds more
/// than its band. `cancelled` may be empty; if it returns true, they throw CancelledError.
void write_pattern(const std::filesystem::path& path, const Board& band, const Rule& rule,
                   std::uint64_t generation, Team& team, const std::function<bool()>& cancelled);
void print_rows(std::ostream& stream, const Board& band, Team& team, const std::function<bool()>& cancelled);

enum class PatternFile { none, rle, gzipped_rle, cells };
/// By the extension, in either case.
PatternFile pattern_file_kind(const std::filesystem::path& path);

/// Throws InputError if rows of '.' and 'O' for this area would pass the limit of 2^32 cells.
void require_printable(std::int64_t width, std::int64_t height);

}  // namespace life_hpc::detail
