#include "apps/cli/commands.hpp"
#include "apps/cli/console.hpp"
#include "apps/cli/summary.hpp"
#include "engine/base/threads.hpp"
#include "engine/io/checkpoint/file.hpp"

namespace life_hpc::cli {
namespace {

Summary describe_checkpoint(const std::string& path) {
    const detail::CheckpointReader reader(path);
    const detail::CheckpointHeader& header = reader.header();
    return {header.width,      header.height,
            header.boundary,   header.rule,
            header.generation, header.totals,
            std::nullopt,      FileFacts{"checkpoint", detail::to_user(reader.verify(0), header.boundary)}};
}

Summary describe_pattern(const std::string& source) {
    const Pattern pattern = read_pattern(source);
    for (const std::string& warning : pattern.warnings) warn(warning);
    const Board& board = pattern.board;
    return {board.width(),      board.height(),
            board.boundary(),   pattern.rule,
            pattern.generation, detail::measure(detail::grid_of(board), detail::resolve_threads(0)),
            std::nullopt,       FileFacts{pattern.format, board.live_box()}};
}

}  // namespace

int info(const InfoRequest& request) {
    const Summary summary =
        is_checkpoint(request.input) ? describe_checkpoint(request.input) : describe_pattern(request.input);
    print(request.json ? to_json(summary) : to_text(summary));
    return 0;
}

}  // namespace life_hpc::cli
