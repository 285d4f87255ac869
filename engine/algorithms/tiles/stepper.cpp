#include "engine/algorithms/tiles/stepper.hpp"

#include <utility>

#include "engine/algorithms/tiles/live_places.hpp"
#include "engine/base/format.hpp"
#include "engine/base/memory.hpp"
#include "engine/board/cells.hpp"

namespace life_hpc::detail {
namespace {

/// Logs the samples after `generation`, up to `end`, while the population goes round these values.
void log_samples(SampleLog& log, std::uint64_t generation, std::uint64_t end,
                 std::span<const std::uint64_t> populations) {
    for (std::uint64_t at = generation; at < end;) {
        at = log.sampling.next_after(at);
        if (at <= end) log.samples.push_back({at, populations[(at - generation - 1) % populations.size()]});
    }
}

}  // namespace

const kernels::Kernel& find_kernel(std::string_view name) {
    std::string names;
    for (const kernels::Kernel* kernel : kernels::supported_kernels()) {
        if (name.empty() || name == kernel->name) return *kernel;
        names += fmt::format("{}{}", names.empty() ? "" : ", ", kernel->name);
    }
    refuse("no kernel '{}' on this processor, which can run: {}", name, names);
}

TileStepper::TileStepper(Grid& grid, const Setup& setup, const kernels::Kernel& kernel,
                         const Tactics& tactics)
    : grid_(grid),
      context_{.kernel = kernel,
               .blocking = Blocking(kernel),
               .rule = setup.rule,
               .ghosts = {grid.area()},
               .note_changes = setup.options.tracking,
               .tally = &tally_},
      crew_(setup.options.threads),
      zones_{Zone(grid.area())},
      tactics_(tactics),
      reached_edge_(setup.reached_edge) {
    if (tactics.all_threads) crew_.insist();
    if (setup.team->size() == 1) return;
    context_.ghosts = halo_.emplace(*setup.team, grid.topology()).ghosts();
    const Rect& own = context_.ghosts.owned;
    const std::int64_t end = own.y + own.height;
    const std::int64_t top = std::min(own.y + tile_side, end);
    const std::int64_t bottom = std::max(top, (end - deep_depth) / tile_side * tile_side);
    zones_ = {Zone({0, top, own.width, bottom - top}), Zone({0, own.y, own.width, top - own.y}),
              Zone({0, bottom, own.width, end - bottom})};
}

void TileStepper::advance(std::uint64_t& generation, std::uint64_t goal, SampleLog* log) {
    if (last_.depth == 0 && generation < goal) prepare(log != nullptr);
    while ((generation = sleep_through(generation, goal, log)) < goal) {
        const int depth = next_depth(goal - generation);
        pass(generation, depth, log);
        generation += depth;
    }
    near_open_edge();
}

void TileStepper::prepare(bool counting) {
    if (fills_empty_space(context_.rule)) {
        require_memory(
            static_cast<double>(tiles_in(context_.ghosts.owned) - grid_.tile_count()) * sizeof(Tile),
            fmt::format("{} fills the whole {}x{} board, which", context_.rule.to_string(), grid_.width(),
                        grid_.height()));
    }
    Activity activity = expected_activity(grid_);
    if (halo_) halo_->add_up(activity);
    policy_.start(activity, counting);
}

/// The generation that is reached with no computing at all, because the whole board sleeps.
std::uint64_t TileStepper::sleep_through(std::uint64_t generation, std::uint64_t goal, SampleLog* log) const {
    if (!last_.asleep || (log && !tally_.current())) return generation;
    const std::uint64_t end = goal - (goal - generation) % last_.depth;
    if (log) log_samples(*log, generation, end, tally_.totals());
    return end;
}

int TileStepper::next_depth(std::uint64_t generations) {
    if (near_open_edge()) return 1;
    // The way back from the deepest passes wakes everything. A halo is wide enough for deep ones only.
    const bool deepest = !halo_ && (tactics_.deepest || ((policy_.busy_all_over() || !tracking()) &&
                                                         gains_from_deepest(zones_[0].schedule())));
    return static_cast<int>(std::min<std::uint64_t>(generations, deepest ? deepest_depth : policy_.depth()));
}

/// Whether life that changes is so close to the open plane's edge that it could touch it unseen within a
/// pass.
bool TileStepper::near_open_edge() {
    const Topology& topology = grid_.topology();
    if (!topology.endless() || reached_edge_) return false;
    const auto any_close = [&](const std::vector<Rect>& places) {
        return std::any_of(places.begin(), places.end(),
                           [&](const Rect& cells) { return topology.near_edge(cells, 2 * deepest_depth); });
    };
    const bool changes_known = tracking() && last_.depth != 0;
    if (!(changes_known ? any_close(last_.findings.changes) : any_close(live_places(grid_)))) return false;
    reached_edge_ = topology.near_edge(live_box_of(grid_), 1);
    return !reached_edge_;
}

void TileStepper::pass(std::uint64_t generation, int depth, SampleLog* log) {
    // The tally must be kept up between samples, or each sample would wake the board.
    const bool by_tile = log && tracking() && depth == shallow_depth && policy_.depth() == shallow_depth;
    context_.count = by_tile || (log && log->sampling.next_after(generation) <= generation + depth);
    const bool changes_known = tracking() && last_.depth != 0;
    const bool wake_all =
        !changes_known || depth % last_.depth != 0 || (context_.count && !(by_tile && tally_.current()));
    if (!by_tile || wake_all) tally_.forget();

    Findings& findings = last_.findings;
    if (halo_) halo_->send(grid_, findings.changes, !changes_known);
    if (wake_all) findings.changes = places_that_can_change();
    crew_.begin();
    crew_.wake_around(grid_.topology(), findings.changes, depth);
    double awake = compute(zones_[0], depth, by_tile);
    if (halo_) {
        const std::vector<Rect> foreign_changes = halo_->receive();
        crew_.wake_around(grid_.topology(), wake_all ? live_places(*context_.ghosts.grid) : foreign_changes,
                          depth);
        awake += compute(zones_[1], depth, by_tile);
        awake += compute(zones_[2], depth, by_tile);
    }
    crew_.commit(context_, depth, findings);
    drop_empty_sectors();

    last_.depth = depth;
    digest_ += findings.digest_change;
    if (by_tile) tally_.add(std::span(findings.populations).first<shallow_depth>());
    if (context_.count)
        log_samples(*log, generation, generation + depth, by_tile ? tally_.totals() : findings.populations);
    judge_activity(awake, log != nullptr);
}

std::vector<Rect> TileStepper::places_that_can_change() const {
    if (!fills_empty_space(context_.rule)) return live_places(grid_);
    return context_.ghosts.owned.height == 0 ? std::vector<Rect>() : std::vector{context_.ghosts.owned};
}

/// Returns the tiles that were awake.
double TileStepper::compute(Zone& zone, int depth, bool by_tile) {
    std::vector<AwakeSector> awake = crew_.awake().within(zone.rows());
    const auto tiles = static_cast<double>(count_awake(awake));
    const int threads = crew_.allowed(tiles * tile_side * tile_side * depth);
    const bool can_go_whole = !halo_ && !context_.count && context_.kernel.run_whole != nullptr;
    zone.plan(grid_, std::move(awake),
              {depth, threads, tactics_.all_threads, by_tile, can_go_whole ? tactics_.whole : false},
              context_.blocking);
    if (zone.schedule().whole) grid_.add_all_sectors();
    for (const AwakeSector& sector : zone.awake()) {
        grid_.sectors().try_emplace(sector.key());
        if (by_tile) tally_.make_room(sector.key());
    }
    crew_.compute(context_, zone.schedule());
    return tiles;
}

void TileStepper::drop_empty_sectors() {
    if (zones_[0].schedule().whole) return grid_.drop_empty_sectors();
    for (const Zone& zone : zones_) {
        for (const AwakeSector& awake : zone.awake()) {
            const auto sector = grid_.sectors().find(awake.key());
            if (sector == grid_.sectors().end() || !sector->second.empty()) continue;
            grid_.sectors().erase(sector);
            tally_.drop_if_unused(awake.key());
        }
    }
}

void TileStepper::judge_activity(double awake, bool counting) {
    const double tiles_a_sector = tiles_in_sector(grid_);
    Activity activity{.clustered = static_cast<double>(last_.findings.clustered_tiles),
                      .scattered = static_cast<double>(last_.findings.scattered_tiles),
                      .stored = static_cast<double>(grid_.sectors().size()) * tiles_a_sector,
                      .awake = awake};
    for (const Zone& zone : zones_)
        activity.nearby += static_cast<double>(zone.awake().size()) * tiles_a_sector;
    if (halo_) halo_->add_up(activity);
    last_.asleep = tracking() && activity.clustered + activity.scattered == 0;
    last_.awake_share = activity.awake / static_cast<double>(tiles_in(grid_.area()));
    // After other depths even blinkers have changed, which says nothing about the passes to come.
    if (tracking() && last_.depth % shallow_depth == 0) policy_.observe(activity, last_.depth, counting);
}

std::uint64_t TileStepper::running_digest() {
    if (!std::exchange(context_.note_digest, true)) digest_ = totals().digest;
    return digest_;
}

void TileStepper::read(const Rect& cells, std::span<std::uint8_t> into, CellPacking packing) {
    read_cells(grid_, cells, into, packing);
}

void TileStepper::write(const Rect& cells, std::span<const std::uint8_t> from, CellPacking packing) {
    write_cells(grid_, cells, from, packing);
    if (last_.depth != 0) last_.findings.changes.push_back(cells);
    last_.asleep = context_.note_digest = false;
}

Status TileStepper::status() const {
    return {context_.kernel.name, crew_.most_used(), last_.asleep ? 0 : last_.awake_share, crew_.work(),
            reached_edge_};
}

Workload TileStepper::workload() const {
    return {static_cast<double>(grid_.tile_count()) * tile_side * tile_side, shallow_depth, deep_depth,
            deepest_depth};
}

PassReport TileStepper::last_pass() const {
    const Schedule& schedule = zones_[0].schedule();
    return {last_.depth, schedule.whole, schedule.by_tile, last_.findings.strips, crew_.last_used()};
}

}  // namespace life_hpc::detail
