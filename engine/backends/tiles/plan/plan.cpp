#include "engine/backends/tiles/plan/plan.hpp"

#include <algorithm>
#include <tuple>
#include <utility>

#include "engine/backends/tiles/sparse/sparse_stepper.hpp"
#include "engine/base/prefetch.hpp"

namespace life_hpc::detail {
namespace {

/// A box that fills its sector usually joins others, unless they are leaving for sparse steps. Any other is
/// likely to need a strip of its own width.
double cost_in_strips(const SectorNotes& notes, const PassContext& context, double fraying) {
    const double cost = cost_of(notes.awake.width, notes.awake.height, context.depth * context.rule.range());
    const bool fills_sector = notes.awake == intersect(cells_of(notes.key), context.ghosts.owned);
    return fills_sector ? cost * (tuning::share_left_by_joining + tuning::cost_of_fraying * fraying)
                        : cost + tuning::cost_of_another_width;
}

/// It may stop short once it is past `enough`.
double cost_if_sparse(const SectorNotes& notes, const PassContext& context, const TileMap& map,
                      double enough) {
    const double active_rows = std::max(
        notes.sparse_rows, static_cast<double>(notes.changed_rows) * tuning::sparse_rows_a_changed_row);
    const double row_cost = context.blocking.has_wide_vectors() && notes.awake == cells_of(notes.key)
                                ? tuning::sparse_row_cost_with_wide_vectors
                                : tuning::sparse_row_cost;
    const int thorough_steps = steps_over_all_life(context);
    const auto steps = static_cast<double>(divide_up(context.depth, sparse_depth));
    const double cost = (steps - thorough_steps) * active_rows * row_cost + steps * tuning::sparse_step_cost;
    if (thorough_steps == 0 || cost > enough) return cost;

    std::uint64_t live_tiles = 0;
    if (fills_empty_space(context.rule)) {
        live_tiles = tiles_in(notes.awake);
    } else if (const Sector* sector = map.find_sector(notes.key)) {
        sector->for_each_tile(notes.awake, [&](TilePos, const Tile&) { ++live_tiles; });
    }
    return cost +
           thorough_steps * static_cast<double>(live_tiles) * tuning::sparse_rows_a_live_tile * row_cost;
}

/// Joins rectangles that continue each other downwards; with the members swapped, to the right.
template <auto across, auto breadth, auto along, auto length>
void join(std::vector<Rect>& rects) {
    std::sort(rects.begin(), rects.end(), [](const Rect& a, const Rect& b) {
        return std::tie(a.*across, a.*along) < std::tie(b.*across, b.*along);
    });
    std::vector<Rect> joined;
    for (const Rect& rect : rects) {
        Rect* last = joined.empty() ? nullptr : &joined.back();
        if (last && last->*across == rect.*across && last->*breadth == rect.*breadth &&
            last->*along + last->*length == rect.*along) {
            last->*length += rect.*length;
        } else {
            joined.push_back(rect);
        }
    }
    rects = std::move(joined);
}

}  // namespace

void Plan::make(const PassContext& context, TileMap& map, ChangeMap& change_map,
                const std::function<int(double)>& threads_for) {
    patches.clear();
    busy_.clear();
    with_new_slots.clear();
    boxes_.clear();
    sparse_cost = 0;
    const bool can_be_sparse = context.can_be_sparse();
    double strips_cost = 0;
    double nearly_busy = 0;
    double all_in_strips = 0;
    double all_if_sparse = 0;
    double saving_in_sight = 0;  // from sparse steps, soon
    for_each_scattered(change_map.awake(), [&](SectorNotes& notes) {
        // Counts are kept by whole sectors.
        if (context.counts() && can_be_sparse)
            notes.awake = intersect(cells_of(notes.key), context.ghosts.owned);
        const double in_strips = cost_in_strips(notes, context, fraying_);
        const double if_sparse =
            context.has_only_strips() ? INFINITY : cost_if_sparse(notes, context, map, 2 * in_strips);
        all_in_strips += in_strips;
        all_if_sparse += if_sparse;
        saving_in_sight += std::max(0.0, in_strips - tuning::sparse_in_sight * if_sparse);
        if (can_be_sparse && preferences_.sparse.value_or(if_sparse < in_strips)) {
            patches.push_back({notes.awake, {&notes}});
            sparse_cost += if_sparse;
            if (2 * if_sparse > in_strips) nearly_busy += in_strips;
        } else {
            boxes_.push_back(busy_.emplace_back(&notes)->awake);
            strips_cost += in_strips;
        }
    });
    fraying_ = nearly_busy / (nearly_busy + strips_cost + 1);
    schedule_strips(context, map, threads_for(strips_cost));
    if (goes_whole(context, map, threads_for(sparse_cost))) {
        change_map.wake_around(map.area(), 0);
        busy_.assign(change_map.awake().begin(), change_map.awake().end());
        patches.clear();
        sparse_cost = 0;
    }
    if (!context.counts()) join_patches(patches);
    const bool sparse_in_sight = schedule.whole
                                     ? tuning::sparse_in_sight * all_if_sparse < schedule.cost
                                     : saving_in_sight >= tuning::gain_from_deepest * all_in_strips;
    calls_for_deepest_ = !sparse_in_sight && 2 * busy_.size() > map.sectors().size() &&
                         gains_from_depth(schedule, context.depth_when_busy);

    for (SectorNotes* notes : busy_) {
        // Without them, new tiles are added by one thread.
        if (4 * notes->changed_rows < static_cast<std::int64_t>(tiles_in(notes->awake)) * tile_side ||
            fills_empty_space(context.rule) || map.planes() > 1) {
            map.make_slots(notes->awake);
            with_new_slots.push_back(notes->key);
        }
        notes->keep_sleeping_boxes();
        notes->next_active.push_back(SmallRect::of(notes->awake));  // a strip does not tell
        notes->sparse_rows *= tuning::fading_of_sparse_rows;
    }
}

void Plan::schedule_strips(const PassContext& context, TileMap& map, int threads) {
    if (schedule.whole) schedule = std::move(spare_.value());
    const Flanking flanking = context.counts() || context.has_only_strips() ? Flanking::never
                              : preferences_.flanks                         ? Flanking::wherever_possible
                                                                            : Flanking::if_quicker;
    if (boxes_ == scheduled_boxes_ && flanking == scheduled_flanking_ && schedule.depth == context.reach() &&
        schedule.threads == threads)
        return;
    scheduled_boxes_ = boxes_;
    scheduled_flanking_ = flanking;
    join<&Rect::x, &Rect::width, &Rect::y, &Rect::height>(boxes_);
    join<&Rect::y, &Rect::height, &Rect::x, &Rect::width>(boxes_);
    std::vector<Piece> pieces;
    pieces.reserve(boxes_.size());
    for (const Rect& cells : boxes_) pieces.push_back({&map, cells});
    schedule = make_schedule(pieces, context.reach(), threads, context.blocking, flanking);
}

bool Plan::goes_whole(const PassContext& context, TileMap& map, int sparse_threads) {
    if (context.ghosts.map || context.counts() || context.has_only_strips() || !context.kernel.run_whole ||
        preferences_.whole == false)
        return false;
    std::optional<Schedule> whole = make_schedule_whole(map, context.depth, context.blocking);
    if (!whole) return false;
    const double otherwise =
        duration_of(schedule, context.blocking) + sparse_cost / speed_up_of(sparse_threads);
    if (!preferences_.whole.value_or(whole->cost < otherwise)) return false;
    spare_ = std::exchange(schedule, std::move(*whole));
    return true;
}

}  // namespace life_hpc::detail
