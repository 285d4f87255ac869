#include "engine/algorithms/tiles/stepper.hpp"

#include <limits>
#include <utility>

#include "engine/algorithms/tiles/live_places.hpp"
#include "engine/base/format.hpp"
#include "engine/base/memory.hpp"
#include "engine/base/threads.hpp"
#include "engine/board/measure.hpp"
#include "life_hpc/error.hpp"

namespace life_hpc::detail {
namespace {

bool fills_empty_space(const Rule& rule) { return rule.next_state(false, 0); }

void check_memory_for_births(const Rect& cells, const Rule& rule, const Grid& grid) {
    if (!fills_empty_space(rule)) return;
    require_memory_for_tiles(
        static_cast<double>(tiles_in(cells) - grid.tile_count()),
        fmt::format("{} fills the whole {}x{} board, which", rule.to_string(), grid.width(), grid.height()));
}

}  // namespace

const kernels::Kernel& find_kernel(std::string_view name) {
    std::string names;
    for (const kernels::Kernel* kernel : kernels::supported_kernels()) {
        if (name.empty() || name == kernel->name) return *kernel;
        names += fmt::format("{}{}", names.empty() ? "" : ", ", kernel->name);
    }
    throw InputError(fmt::format("no kernel '{}' on this processor, which can run: {}", name, names));
}

void check_rule(const Rule& rule, Boundary boundary) {
    if (boundary == Boundary::open && fills_empty_space(rule)) {
        throw InputError(fmt::format(
            "the B0 rule {} would fill the open plane: give the board a size and a torus or dead boundary",
            rule.to_string()));
    }
}

Stepper::Stepper(Board board, const Rule& rule, const kernels::Kernel& kernel, const Options& options,
                 std::uint64_t generation)
    : board_(std::move(board)),
      context_{.kernel = kernel,
               .blocking = Blocking(kernel),
               .rule = rule,
               .note_changes = options.tracking,
               .tile_counts = &tile_counts_},
      threads_(resolve_threads(options.threads)),
      governor_(threads_),
      generation_(generation),
      zones_{Zone(grid().area())} {
    check_rule(rule, board_.boundary());
    context_.ghosts.owned = grid().area();
}

Stepper Stepper::twin(Board board) const {
    return {std::move(board), rule(), kernel(), {.threads = threads_, .tracking = tracking()}, 0};
}

Board Stepper::replace_board(Board board, std::uint64_t generation) {
    generation_ = generation;
    zones_ = {Zone(grid().area())};
    last_depth_ = 0;
    asleep_ = false;
    digest_.reset();
    return std::exchange(board_, std::move(board));
}

void Stepper::share_with(Partners& partners) {
    partners_ = &partners;
    context_.ghosts = partners.ghosts();
    const Rect& own = context_.ghosts.owned;
    const std::int64_t end = own.y + own.height;
    const std::int64_t top = std::min(own.y + tile_side, end);
    const std::int64_t bottom = std::max(top, (end - deep_depth) / tile_side * tile_side);
    zones_ = {Zone({0, top, own.width, bottom - top}), Zone({0, own.y, own.width, top - own.y}),
              Zone({0, bottom, own.width, end - bottom})};
}

const Board& Stepper::board() const {
    if (broken_) throw Error("the board was lost when an earlier step failed");
    return board_;
}

void Stepper::advance(std::uint64_t generations, SampleLog* log) {
    board();
    if (log) log->sampling.next_after(generation_);  // refuses a bad sampling while the board is whole
    if (generations > std::numeric_limits<std::uint64_t>::max() - generation_) {
        throw InputError(
            fmt::format("cannot advance {} generations from generation {}: the count would pass 2^64",
                        generations, generation_));
    }
    if (last_depth_ == 0 && generations > 0) {
        check_memory_for_births(context_.ghosts.owned, rule(), grid());
        Activity activity = expected_activity(grid());
        if (partners_) partners_->add_up(activity);
        policy_.start(activity, log != nullptr);
    }
    broken_ = true;
    try {
        while (generations > 0) {
            std::uint64_t done = sleep_through(generations, log);
            if (done == 0) {
                const int depth = next_depth(generations);
                pass(depth, log);
                done = depth;
            }
            generation_ += done;
            generations -= done;
        }
    } catch (const std::bad_alloc&) {
        throw ResourceError(fmt::format("out of memory at generation {}", generation_));
    }
    near_open_edge();
    broken_ = false;
}

/// How many of the generations need no computing at all, because the whole board sleeps.
std::uint64_t Stepper::sleep_through(std::uint64_t generations, SampleLog* log) {
    if (!asleep_ || (log && !phase_totals_)) return 0;
    generations -= generations % last_depth_;
    for (std::uint64_t at = generation_; log && at < generation_ + generations;) {
        at = log->sampling.next_after(at);
        if (at <= generation_ + generations)
            log->samples.push_back({at, (*phase_totals_)[(at - generation_ - 1) % shallow_depth]});
    }
    return generations;
}

int Stepper::next_depth(std::uint64_t generations) {
    if (near_open_edge()) return 1;
    // The way back from the deepest passes wakes everything. Partners exchange edges for deep ones only.
    const bool deepest = tactics_.deepest || (!partners_ && (policy_.busy_all_over() || !tracking()) &&
                                              gains_from_deepest(zones_[0].schedule()));
    return static_cast<int>(std::min<std::uint64_t>(generations, deepest ? deepest_depth : policy_.depth()));
}

/// Whether life that changes is so close to the open plane's edge that it could touch it unseen within a
/// pass.
bool Stepper::near_open_edge() {
    if (board_.boundary() != Boundary::open || reached_edge_) return false;
    const auto within = [](const Rect& cells, std::int64_t distance) {
        const std::int64_t inner = Board::max_side - 2 * distance;
        return cells.width != 0 && intersect(cells, {distance, distance, inner, inner}) != cells;
    };
    const std::vector<Rect> all_life =
        last_depth_ == 0 || !tracking() ? live_places(grid()) : std::vector<Rect>();
    const auto close = [&](const Rect& cells) { return within(cells, 2 * deepest_depth); };
    if (std::none_of(changes_.begin(), changes_.end(), close) &&
        std::none_of(all_life.begin(), all_life.end(), close)) {
        return false;
    }
    reached_edge_ = within(live_box_of(grid()), 1);
    return !reached_edge_;
}

void Stepper::pass(int depth, SampleLog* log) {
    // Counts by tile must be kept up between samples, or each sample would wake the board.
    const bool by_tile = log && tracking() && depth == shallow_depth && policy_.depth() == shallow_depth;
    context_.count = by_tile || (log && log->sampling.next_after(generation_) <= generation_ + depth);
    const bool changes_known = tracking() && last_depth_ != 0;
    const bool wake_all =
        !changes_known || depth % last_depth_ != 0 || (context_.count && !(by_tile && phase_totals_));
    if (!by_tile || wake_all) {
        tile_counts_.clear();
        phase_totals_.reset();
    }
    if (partners_) partners_->send_edges(grid(), changes_, !changes_known);

    wake_maps_[0].clear();
    if (wake_all) changes_ = places_that_can_change();
    wake_around(changes_, depth);
    for (Worker& worker : workers_) worker.findings.clear();
    compute(zones_[0], depth, by_tile);
    if (partners_) {
        const std::vector<Rect> foreign_changes = partners_->receive_edges();
        wake_around(wake_all ? live_places(*context_.ghosts.grid) : foreign_changes, depth);
        compute(zones_[1], depth, by_tile);
        compute(zones_[2], depth, by_tile);
    }
    finish_pass(depth, by_tile, log);
}

std::vector<Rect> Stepper::places_that_can_change() {
    if (!fills_empty_space(rule())) return live_places(grid());
    return context_.ghosts.owned.height == 0 ? std::vector<Rect>() : std::vector{context_.ghosts.owned};
}

void Stepper::wake_around(std::span<const Rect> places, int depth) {
    const std::size_t places_worth_a_thread = tactics_.all_threads ? 1 : 2048;
    const std::size_t parts =
        std::clamp<std::size_t>(places.size() / places_worth_a_thread, 1, governor_.allowed(0, work_));
    if (wake_maps_.size() < parts) wake_maps_.resize(parts);
    governor_.run(parts, threads_, [&](std::size_t part, int) {
        if (part > 0) wake_maps_[part].clear();
        for (std::size_t i = places.size() * part / parts; i < places.size() * (part + 1) / parts; ++i) {
            wake_maps_[part].wake_around(grid(), places[i], depth);
        }
    });
    for (std::size_t part = 1; part < parts; ++part) wake_maps_[0].merge(wake_maps_[part]);
}

void Stepper::compute(Zone& zone, int depth, bool by_tile) {
    std::vector<AwakeSector> awake = wake_maps_[0].within(zone.rows());
    const int allowed =
        governor_.allowed(static_cast<double>(count_awake(awake)) * tile_side * tile_side * depth, work_);
    const bool can_go_whole = !partners_ && !context_.count && kernel().run_whole != nullptr;
    zone.plan(grid(), std::move(awake),
              {depth, allowed, tactics_.all_threads, by_tile, can_go_whole ? tactics_.whole : false},
              context_.blocking);
    if (zone.schedule().whole) grid().add_all_sectors();
    for (const AwakeSector& sector : zone.awake()) {
        grid().sectors().try_emplace(sector.key());
        if (by_tile) tile_counts_.try_emplace(sector.key());
    }
    const Schedule& schedule = zone.schedule();
    work_ += schedule.cost;
    if (std::ssize(workers_) < schedule.threads) workers_.resize(schedule.threads);
    governor_.run(schedule.strips.size(), schedule.threads, [&](std::size_t strip, int thread) {
        workers_[thread].run(context_, schedule, schedule.strips[strip]);
    });
}

void Stepper::finish_pass(int depth, bool by_tile, SampleLog* log) {
    int threads = 1;
    Activity activity;
    for (const Zone& zone : zones_) {
        threads = std::max(threads, zone.schedule().threads);
        activity.nearby += static_cast<double>(zone.awake().size()) * tiles_in_sector(grid());
    }
    governor_.run(threads, threads, [&](std::size_t worker, int) { workers_[worker].commit(context_); });
    drop_empty_sectors();

    std::array<std::uint64_t, deepest_depth> totals{};
    if (phase_totals_) std::copy(phase_totals_->begin(), phase_totals_->end(), totals.begin());
    changes_.clear();
    for (const Worker& worker : workers_) {
        const Findings& findings = worker.findings;
        changes_.insert(changes_.end(), findings.changes.begin(), findings.changes.end());
        activity.clustered += static_cast<double>(findings.clustered_tiles);
        activity.scattered += static_cast<double>(findings.scattered_tiles);
        if (digest_) *digest_ += findings.digest_change;
        for (int i = 0; context_.count && i < depth; ++i) totals[i] += findings.populations[i];
    }
    if (by_tile) std::copy_n(totals.begin(), shallow_depth, phase_totals_.emplace().begin());
    for (int i = 0; context_.count && i < depth; ++i) {
        if (log->sampling.next_after(generation_ + i) == generation_ + i + 1)
            log->samples.push_back({generation_ + i + 1, totals[i]});
    }
    last_depth_ = depth;
    if (!tracking()) return;

    activity.stored = static_cast<double>(grid().sectors().size()) * tiles_in_sector(grid());
    if (partners_) partners_->add_up(activity);
    asleep_ = activity.clustered + activity.scattered == 0;
    // After other depths even blinkers have changed, which says nothing about the passes to come.
    if (depth % shallow_depth == 0) policy_.observe(activity, depth, log != nullptr);
}

void Stepper::drop_empty_sectors() {
    if (zones_[0].schedule().whole) return grid().drop_empty_sectors();
    for (const Zone& zone : zones_) {
        for (const AwakeSector& awake : zone.awake()) {
            const auto sector = grid().sectors().find(awake.key());
            if (sector == grid().sectors().end() || !sector->second.empty()) continue;
            grid().sectors().erase(sector);
            // A tile that is empty between passes may still have life, and counts, during them.
            const auto counts = tile_counts_.find(awake.key());
            if (counts != tile_counts_.end() && counts->second == TileCounts::mapped_type{})
                tile_counts_.erase(counts);
        }
    }
}

void Stepper::set(std::int64_t x, std::int64_t y, bool alive) {
    if (board().get(x, y) == alive) return;
    board_.set(x, y, alive);
    changes_.push_back(to_grid({x, y, 1, 1}, board_.boundary()));
    asleep_ = false;
    digest_.reset();
    context_.note_digest = false;
}

std::uint64_t Stepper::digest() {
    if (!digest_) digest_ = measure(grid_of(board()), threads_).digest;
    context_.note_digest = true;
    return *digest_;
}

PassReport Stepper::last_pass() const {
    PassReport report{last_depth_, zones_[0].schedule().whole, zones_[0].schedule().by_tile};
    for (const Worker& worker : workers_) {
        report.strips += worker.findings.strips;
        report.threads += worker.findings.strips > 0 ? 1 : 0;
    }
    return report;
}

std::uint64_t Stepper::awake_tiles() const {
    if (last_depth_ == 0) return tiles_in(context_.ghosts.owned);
    std::uint64_t tiles = 0;
    for (const Zone& zone : zones_) tiles += count_awake(zone.awake());
    return asleep_ ? 0 : tiles;
}

double Stepper::share_of(std::uint64_t tiles) const {
    return static_cast<double>(tiles) / static_cast<double>(tiles_in(grid_of(board_).area()));
}

}  // namespace life_hpc::detail
