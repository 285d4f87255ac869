#include "engine/backends/tiles/stepper.hpp"

#include <utility>

#include "engine/backends/kernel_counts.hpp"
#include "engine/backends/tiles/dense/abreast.hpp"
#include "engine/backends/tiles/plan/live_places.hpp"
#include "engine/base/format.hpp"
#include "engine/base/memory.hpp"
#include "engine/board/band.hpp"
#include "engine/board/cells.hpp"

namespace life_hpc::detail {
namespace {

/// Logs the samples after `generation`, up to `end`, while the board goes round a pass with these counts.
void log_samples(SampleLog& log, std::uint64_t generation, std::uint64_t end, int depth,
                 std::span<const std::uint64_t> counts) {
    for (std::uint64_t at = generation; at < end && (at = log.next_after(at)) <= end;) {
        const auto own = counts.subspan((at - generation - 1) % depth * measures_of(log));
        log_sample(log, {at, own[kernels::alive]}, own);
    }
}

}  // namespace

TileStepper::TileStepper(TileMap& map, const Setup& setup, const kernels::Kernel& kernel,
                         const Tactics& tactics)
    : map_(map.as_own_tiles()),
      halo_(map.ranks().size() == 1 ? std::nullopt : std::optional<Halo>(std::in_place, map, setup.model)),
      context_(setup.model, kernel),
      workers_(context_, setup.options.threads, setup.threads_are_default),
      change_map_(map.topology(), own_band(map)),
      plan_(tactics.plan),
      reached_edge_(setup.reached_edge),
      awake_share_(halo_ ? 1
                         : static_cast<double>(map.tile_count()) / static_cast<double>(tiles_in(map.area()))),
      always_paired_(tactics.always_paired),
      goes_deepest_(tactics.plan.deepest) {
    context_.ghosts = halo_ ? halo_->ghosts() : Ghosts{map.area()};
    context_.depth_when_busy = context_.usual_depth < deep_depth
                                   ? context_.usual_depth
                                   : depth_when_busy(map, setup.options.threads, context_.blocking);
    context_.note_changes = setup.options.tracking;
    context_.change_map = &change_map_;
    if (tactics.all_threads) workers_.governor().insist();
    workers_.governor().rehearse(tactics.rehearsal);
    workers_.flanks().on_absence = tactics.on_absent_flank;
}

void TileStepper::advance(std::uint64_t& generation, std::uint64_t goal, SampleLog* log) {
    if (last_.depth == 0 && generation < goal) prepare();
    const std::uint64_t first = generation;
    while ((generation = skip(generation, goal, log)) < goal) {
        // Turnover is known only at the end of a call.
        if (short_of_memory_ && (generation == first || !log || !log->counts_turnover)) give_up(generation);
        const int depth = next_depth(std::min(goal, recurrence_.next_stop()) - generation);
        if (!step_paired(generation, depth, log)) pass(generation, depth, log);
        generation += depth;
    }
    near_open_edge();
}

void TileStepper::prepare() {
    if (!fills_empty_space(context_.rule)) return;
    require_memory(static_cast<double>(tiles_in(context_.ghosts.owned) * map_.planes()) * sizeof(Tile) -
                       map_.tile_bytes(),
                   fmt::format("{} fills the whole {}x{} board, which", context_.rule.to_string(),
                               map_.width(), map_.height()));
}

bool TileStepper::runs_short() { return map_.runs_short(tiles_in(context_.ghosts.owned)); }

void TileStepper::give_up(std::uint64_t generation) {
    short_of_memory_ = false;
    paired_.reset();
    give_back_memory();
    throw MemoryRanShort(
        fmt::format("out of memory at generation {}: the board is still growing", generation));
}

/// The generation that is reached with no computing at all, because the board sleeps or goes round a cycle.
std::uint64_t TileStepper::skip(std::uint64_t generation, std::uint64_t goal, SampleLog* log) const {
    const std::uint64_t period = asleep_ ? last_.depth : recurrence_.period();
    if (period == 0) return generation;
    const bool can_log = log && asleep_ && context_.measures == measures_of(*log);
    if (log && !can_log && generation < goal) goal = std::min(goal, log->next_after(generation) - 1);
    const std::uint64_t end = goal - (goal - generation) % period;
    if (can_log) log_samples(*log, generation, end, last_.depth, counts_);
    return end;
}

int TileStepper::next_depth(std::uint64_t generations) {
    if (near_open_edge()) return 1;
    return static_cast<int>(std::min<std::uint64_t>(
        generations, goes_deepest_ ? context_.depth_when_busy : context_.usual_depth));
}

/// Whether life that changes is so close to the open plane's edge that it could touch it unseen within a
/// pass.
bool TileStepper::near_open_edge() {
    const Topology& topology = map_.topology();
    if (!topology.endless() || reached_edge_) return false;
    bool close = false;
    const auto look_at = [&](const Rect& cells) {
        close = close || topology.near_edge(cells, 2 * deeper_depth * context_.rule.range());
    };
    if (paired_) {
        for (const Rect& cells : paired_->changes()) look_at(cells);
    } else if (changes_known()) {
        look_at(change_map_.changed_box());
    } else {
        for (const SectorChange& place : live_places(map_, context_.rule, map_.area())) look_at(place.cells);
    }
    if (!close) return false;
    reached_edge_ = topology.near_edge(live_box_of(map_), context_.rule.range());
    return !reached_edge_;
}

/// Hands a row of single steps to a SingleStepper, for as long as that is quicker. Returns whether it
/// stepped.
bool TileStepper::step_paired(std::uint64_t generation, int depth, SampleLog* log) {
    if (depth != 1 || halo_ || context_.has_only_strips() || !tracking() || (log && log->counts_turnover)) {
        paired_.reset();
        single_steps_ = 0;
        return false;
    }
    const auto too_busy = [&] {
        const double cost = static_cast<double>(paired_->tiles()) * tuning::single_step_tile_cost;
        return paired_->steps() > 2 && cost > plan_.schedule.cost + plan_.sparse_cost;
    };
    if (paired_ && ((too_busy() && !always_paired_) || map_.is_mostly_free())) {
        paired_.reset();
        single_steps_before_pairing_ =
            std::min(8 * single_steps_before_pairing_, tuning::most_single_steps_between_tries);
    } else if (!paired_ && ++single_steps_ > single_steps_before_pairing_) {
        single_steps_ = 0;
        if (map_.can_be_copied()) paired_.emplace(context_, map_, workers_);
    }
    if (!paired_) return false;

    context_.measures = 0;
    context_.note_digest = asleep_ = false;
    if (recurrence_.period() == 0) recurrence_.forget();
    paired_->step();
    last_ = {.depth = 1, .paired = true};
    short_of_memory_ = runs_short();
    awake_share_ = static_cast<double>(paired_->tiles()) / static_cast<double>(tiles_in(map_.area()));
    if (log && log->sampling.next_after(generation) == generation + 1)
        log->samples.push_back({generation + 1, paired_->totals().population});
    return true;
}

void TileStepper::pass(std::uint64_t generation, int depth, SampleLog* log) {
    context_.depth = depth;
    context_.automaton = context_.compiled.automaton_from(generation);
    const bool has_sample =
        log && log->next_after(generation) - generation <= static_cast<std::uint64_t>(depth);
    context_.measures = has_sample ? measures_of(*log) : 0;
    context_.activity_known = changes_known() && last_.depth >= sparse_depth;
    if (wake()) change_map_.forget_sleepers();
    plan_.make(context_, map_, change_map_, [this](double cost) { return workers_.threads_for(cost); });
    recurrence_.before_pass(map_, change_map_.awake());
    workers_.compute(map_, plan_);
    const Findings& findings = workers_.commit();
    count(findings);
    if (context_.counts()) log_samples(*log, generation, generation + depth, depth, counts_);
    conclude(findings, generation + depth);
    if (map_.is_mostly_free()) give_back_memory();
}

/// Returns whether it woke all life.
bool TileStepper::wake() {
    const int depth = context_.depth;
    const bool can_sleep = changes_known() && repeats_rule(last_.depth) && depth % last_.depth == 0 &&
                           (context_.activity_known || depth < sparse_depth) &&
                           (!context_.counts() || (sector_counts_.depth() == depth &&
                                                   sector_counts_.measures() == context_.measures));
    // Counts that are kept through a pass that does not count must still lose what has changed in its reach.
    const int reach = context_.rule.range() *
                      generations_counted(depth, std::max(context_.measures, sector_counts_.measures()));
    if (halo_) {
        for (const Rect& cells : halo_->exchange(map_, can_sleep ? &change_map_ : nullptr))
            change_map_.wake_around(cells, reach);
    }
    if (!can_sleep) {
        change_map_.forget_changes();
        for (SectorChange& place : live_places(map_, context_.rule, context_.ghosts.owned)) {
            if (last_.depth != 0 && tracking()) place.rows = 0;  // the change map knows better
            change_map_.note_change(place);
        }
    }
    change_map_.wake_around_changes(reach);

    if (!context_.counts()) {
        if (!can_sleep || sector_counts_.depth() != depth) sector_counts_.forget();
    } else {
        if (!can_sleep) sector_counts_.start(context_.can_be_sparse() ? depth : 0, context_.measures);
        for (const SectorKey key : sector_counts_.uncounted())
            change_map_.wake_around(intersect(cells_of(key), map_.area()), 0);
    }
    return !can_sleep;
}

void TileStepper::count(const Findings& findings) {
    if (sector_counts_.depth() != 0) {
        for (const SectorNotes* notes : change_map_.awake()) sector_counts_.strike(notes->key);
        for (const auto& [key, counts] : findings.sector_counts) sector_counts_.record(key, counts);
    }
    if (!context_.counts()) return;
    counts_ = findings.strip_counts;
    for (std::size_t i = 0; i < sector_counts_.totals().size(); ++i) counts_[i] += sector_counts_.totals()[i];
}

void TileStepper::conclude(const Findings& findings, std::uint64_t generation) {
    const int depth = context_.depth;
    for (const SectorKey key : plan_.with_new_slots) map_.prune(key);
    // After an odd depth even blinkers have changed, which says nothing about the passes to come.
    change_map_.close_pass(findings.changes, depth % 2 == 0 || !tracking());
    digest_ += findings.digest_change;
    last_ = {depth,
             plan_.schedule.whole,
             false,
             findings.strips,
             findings.split_strips,
             findings.sparse_patches,
             findings.island_patches,
             static_cast<int>(std::ranges::count(plan_.schedule.strips, true, &Strip::is_ring)),
             findings.flanks};

    const bool gains = plan_.calls_for_deepest();
    std::array<std::uint64_t, 7> sums{findings.changes.size(),
                                      findings.signature,
                                      static_cast<std::uint64_t>(findings.cells),
                                      sector_counts_.uncounted().size() > 2 * map_.sectors().size(),
                                      runs_short(),
                                      gains,
                                      !gains && findings.cells > 0};
    map_.ranks().add_up(sums);
    const auto [changes, signature, cells, long_uncounted, short_ranks, gaining_ranks, losing_ranks] = sums;
    goes_deepest_ = gaining_ranks != 0 && losing_ranks == 0;
    short_of_memory_ = short_ranks != 0;
    asleep_ = tracking() && changes == 0 && repeats_rule(depth);
    awake_share_ = std::min(1.0, density_of(cells, map_.topology().size()));
    if (long_uncounted != 0) sector_counts_.forget();  // ships leave a trail of sectors between samples
    if (asleep_ && recurrence_.period() == 0) {
        recurrence_.forget();
    } else if (tracking() && !map_.topology().endless()) {
        recurrence_.observe(map_, generation, signature);
    }
}

void TileStepper::give_back_memory() {
    workers_.dismiss();
    change_map_.shrink();
    map_.shrink();
    trim_heap();
}

std::uint64_t TileStepper::running_digest() {
    if (paired_) return paired_->totals().digest;
    if (!std::exchange(context_.note_digest, true)) digest_ = totals().digest;
    return digest_;
}

void TileStepper::read(const Rect& cells, std::span<std::uint8_t> into, CellPacking packing) {
    read_cells(map_, cells, into, packing, workers_.threads());
}

void TileStepper::write(const Rect& cells, std::span<const std::uint8_t> from, CellPacking packing) {
    const auto write = [&] { write_cells(map_, cells, from, packing); };
    // Past so many edits, starting afresh costs less than keeping track.
    if (paired_ && paired_->pending_edits() > tuning::most_paired_edits) paired_.reset();
    paired_ ? paired_->edit(cells, write) : write();
    if (changes_known()) change_map_.note_edit(cells);
    asleep_ = context_.note_digest = false;
    recurrence_.forget();
}

Status TileStepper::status() const {
    return {context_.kernel.name, workers_.most_used(), asleep_ ? 0 : awake_share_,
            workers_.work(),      reached_edge_,        recurrence_.period()};
}

Workload TileStepper::workload() const {
    const auto usual = static_cast<std::uint64_t>(context_.usual_depth);
    return {map_.tile_bytes() * 8 * context_.rule.range(), std::min<std::uint64_t>(usual, 3 * sparse_depth),
            usual, static_cast<std::uint64_t>(context_.depth_when_busy)};
}

}  // namespace life_hpc::detail
