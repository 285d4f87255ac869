#include "engine/algorithms/tiles/zone.hpp"

#include "engine/algorithms/tiles/cover.hpp"

namespace life_hpc::detail {

void Zone::plan(Grid& grid, std::vector<AwakeSector> awake, const PassTerms& terms,
                const Blocking& blocking) {
    if (terms == terms_ && awake == awake_) return;
    terms_ = terms;
    awake_ = std::move(awake);
    const std::vector<Rect> rects =
        terms.by_tile ? cover_tile_by_tile(grid, awake_) : cover(grid, awake_, terms.depth);
    std::vector<Piece> pieces;
    pieces.reserve(rects.size());
    for (const Rect& cells : rects) pieces.push_back({&grid, cells});
    schedule_ = make_schedule(std::move(pieces), terms, blocking);

    if (!terms.whole.value_or(true)) return;
    std::optional<Schedule> whole = make_schedule_whole(grid, terms.depth, blocking);
    if (whole &&
        (terms.whole.has_value() || duration_of(*whole, blocking) < duration_of(schedule_, blocking)))
        schedule_ = std::move(*whole);
}

}  // namespace life_hpc::detail
