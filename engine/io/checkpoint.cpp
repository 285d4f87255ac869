#include "life_hpc/checkpoint.hpp"

#include <fstream>

#include "engine/io/checkpoint_file.hpp"
#include "life_hpc/error.hpp"

namespace life_hpc {

namespace fs = std::filesystem;

void detail::save_checkpoint_with(const fs::path& path, const Board& board, const Rule& rule,
                                  std::uint64_t generation, const Origin& origin, const NamedArrays& arrays,
                                  const Board* first_board, int threads) {
    if (first_board != nullptr && grid_of(*first_board).area() != grid_of(board).area()) {
        throw InputError("a checkpoint's two boards must have the same size");
    }
    CheckpointWriter writer(path, board.width(), board.height());
    const auto write = [&](const Board& source, Layer layer) {
        return pack_chunks(grid_of(source), {}, threads,
                           [&](const ChunkEntry& entry, auto bytes) { writer.add(entry, bytes, layer); });
    };
    CheckpointHeader header{board.width(), board.height(), board.boundary(), rule, generation, origin};
    header.totals = write(board, Layer::cells);
    if (first_board != nullptr) header.first_totals = write(*first_board, Layer::first_cells);
    writer.commit(header, arrays);
}

namespace {

Checkpoint read_checkpoint(const detail::CheckpointReader& reader, int threads) {
    const detail::CheckpointHeader& header = reader.header();
    return {reader.board(threads), header.rule, header.generation, header.origin};
}

}  // namespace

detail::FullCheckpoint detail::load_full_checkpoint(const fs::path& path, int threads) {
    const CheckpointReader reader(path);
    FullCheckpoint full{read_checkpoint(reader, threads), reader.arrays(), std::nullopt};
    if (reader.header().first_totals) full.first_board = reader.board(threads, Layer::first_cells);
    return full;
}

void save_checkpoint(const fs::path& path, const Board& board, const Rule& rule, std::uint64_t generation,
                     const Origin& origin, int threads) {
    detail::save_checkpoint_with(path, board, rule, generation, origin, {}, nullptr, threads);
}

Checkpoint load_checkpoint(const fs::path& path, int threads) {
    return read_checkpoint(detail::CheckpointReader(path), threads);
}

bool is_checkpoint(const fs::path& path) {
    constexpr std::string_view signature = "\x89HDF\r\n\x1a\n";
    std::error_code ignored;
    if (!fs::is_regular_file(path, ignored)) return false;
    std::string start(signature.size(), '\0');
    std::ifstream(path, std::ios::binary).read(start.data(), signature.size());
    return start == signature;
}

}  // namespace life_hpc
