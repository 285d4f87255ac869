#include "life_hpc/checkpoint.hpp"

#include <fstream>

#include "engine/base/format.hpp"
#include "engine/base/leader_part.hpp"
#include "engine/io/checkpoint/stored_tree.hpp"
#include "life_hpc/error.hpp"

namespace life_hpc {

namespace fs = std::filesystem;

void detail::write_checkpoint(const fs::path& path, const CheckpointContents& contents, int threads) {
    const Board& board = contents.board;
    if (contents.first_board != nullptr &&
        topology_of(*contents.first_board).area() != topology_of(board).area()) {
        throw InputError("a checkpoint's two boards must have the same size");
    }
    std::optional<CheckpointWriter> writer;
    LeaderPart leader(ranks_of(board));
    leader.attempt([&] { writer.emplace(path, board.width(), board.height()); });
    const auto write = [&](const Board& source, Layer layer) {
        Totals totals;
        for (int plane = 0; plane < tiles_of(source).planes(); ++plane) {
            totals += gather_chunks(tiles_of(source).plane(plane), threads,
                                    [&](const ChunkEntry& entry, Communicator::Bytes bytes) {
                                        leader.attempt([&] { writer->add(entry, bytes, layer, plane); });
                                    });
        }
        return totals;
    };
    CheckpointHeader header{
        {contents.rule, topology_of(board), contents.randomness}, contents.generation, contents.origin};
    NamedArrays arrays = contents.arrays;
    const auto write_as_tree = [&](const Board& source, Layer layer) {
        const Quadtree* tree = tree_of(source);
        if (!tree || is_stored_as_tiles(*tree)) return false;
        add_tree(arrays, *tree, layer);
        return true;
    };
    if (write_as_tree(board, Layer::cells)) {
        header.tree_population = fmt::format("{}", tree_of(board)->population());
    } else {
        header.totals = write(board, Layer::cells);
    }
    if (contents.first_board != nullptr && !write_as_tree(*contents.first_board, Layer::first_cells))
        header.first_totals = write(*contents.first_board, Layer::first_cells);
    leader.conclude([&] { writer->commit(header, arrays); });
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
