#pragma once

#include <cstdint>
#include <filesystem>
#include <iosfwd>
#include <memory>

#include "engine/board/tile.hpp"
#include "life_hpc/board.hpp"
#include "life_hpc/rule.hpp"

namespace life_hpc::detail {

/// Writes a board that arrives tile by tile, holding one row of tiles at a time.
class TileWriter {
public:
    virtual ~TileWriter() = default;
    /// Tiles must come in reading order, each once. They are copied.
    virtual void add(TilePos pos, const Tile& tile) = 0;
    /// Without this, a file is left untouched.
    virtual void finish() = 0;
};

/// The writers behind write_pattern() and print_rows(). `board` gives only the size and boundary, and may be
/// empty; `live_box` is that of all the tiles to come.
std::unique_ptr<TileWriter> pattern_writer(const std::filesystem::path& path, const Board& board,
                                           const Rect& live_box, const Rule& rule, std::uint64_t generation);
std::unique_ptr<TileWriter> row_printer(std::ostream& stream, const Board& board, const Rect& live_box);

enum class PatternFile { none, rle, gzipped_rle, cells };
/// By the extension, in either case.
PatternFile pattern_file_kind(const std::filesystem::path& path);

/// Throws InputError if rows of '.' and 'O' for this area would pass the limit of 2^32 cells.
void require_printable(std::int64_t width, std::int64_t height);

}  // namespace life_hpc::detail
