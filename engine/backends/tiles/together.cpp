#include "engine/backends/tiles/together.hpp"

#include "engine/backends/tiles/worker.hpp"

namespace life_hpc::detail {
namespace {

int cheapest_depth(const Rect& area) {
    int best = 1;
    for (int depth = 2; depth <= deep_depth; ++depth) {
        if (cost_of(area.width, area.height, depth) / depth < cost_of(area.width, area.height, best) / best)
            best = depth;
    }
    return best;
}

}  // namespace

void advance_together(std::span<Board> boards, const Rule& rule, const kernels::Kernel& kernel,
                      std::uint64_t generations) {
    if (boards.empty()) return;
    const Rect area = tiles_of(boards.front()).area();
    std::vector<Piece> pieces;
    for (Board& board : boards) {
        pieces.push_back({&tiles_of(board), area});
        tiles_of(board).make_slots(area);
    }
    PassContext context(model_of(boards.front(), rule), kernel);
    const int usual_depth = cheapest_depth(area);
    Worker worker(context);
    Schedule schedule;
    Flanks no_flanks;
    for (; generations > 0; generations -= schedule.depth) {
        context.depth = static_cast<int>(std::min<std::uint64_t>(generations, usual_depth));
        if (context.depth != schedule.depth)
            schedule = make_schedule(pieces, context.depth, 1, context.blocking);
        for (std::size_t i = 0; i < schedule.strips.size(); ++i)
            worker.strips.run(schedule, schedule.all_of(i), no_flanks);
        worker.writer.commit();
    }
    for (Board& board : boards) tiles_of(board).prune();
}

}  // namespace life_hpc::detail
