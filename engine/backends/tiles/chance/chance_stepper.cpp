#include "engine/backends/tiles/chance/chance_stepper.hpp"

#include <cmath>

#include "engine/backends/kernel_counts.hpp"
#include "engine/backends/tiles/plan/live_places.hpp"
#include "engine/base/memory.hpp"
#include "engine/board/cells.hpp"

namespace life_hpc::detail {
namespace {

kernels::Coins coins_for(const Randomness& randomness) {
    using kernels::Coin;
    kernels::Coins coins{randomness.seed};
    for (const bool alive : {false, true}) {
        for (int neighbours = 0; neighbours <= 8; ++neighbours) {
            if (const auto chance =
                    (alive ? randomness.chance.survival : randomness.chance.birth)[neighbours])
                coins.cases.push_back({alive, neighbours, {*chance, Coin::stream_for(alive, neighbours)}});
        }
    }
    if (randomness.synchrony != 1) coins.synchrony.emplace(randomness.synchrony, Coin::synchrony_stream);
    if (randomness.noise != 0) coins.noise.emplace(randomness.noise, Coin::noise_stream);
    return coins;
}

/// So that both generations fit the second cache.
int side_for(const Blocking& blocking) {
    const auto fitting =
        static_cast<int>(std::sqrt(blocking.l2_bytes * tuning::window_share_of_l2 / (2 * sizeof(Tile)))) - 2;
    return std::clamp(fitting, tuning::least_window_side, tuning::most_window_side);
}

}  // namespace

ChanceStepper::ChanceStepper(TileMap& map, const Setup& setup, const kernels::Kernel& kernel,
                             const WindowTactics& tactics)
    : map_(map.as_own_tiles()),
      halo_(map.ranks().size() == 1 ? std::nullopt : std::optional<Halo>(std::in_place, map, setup.model)),
      context_(setup.model, kernel),
      workers_(context_, setup.options.threads, setup.threads_are_default),
      coins_(coins_for(setup.model.randomness)),
      fills_board_(setup.model.fills_board()),
      sleeps_(setup.options.tracking),
      most_side_(tactics.most_side != 0 ? tactics.most_side : side_for(context_.blocking)),
      awake_share_(
          halo_ ? 1 : static_cast<double>(map.tile_count()) / static_cast<double>(tiles_in(map.area()))) {
    context_.ghosts = halo_ ? halo_->ghosts() : Ghosts{map.area()};
    if (tactics.all_threads) workers_.governor().insist();
}

void ChanceStepper::advance(std::uint64_t& generation, std::uint64_t goal, SampleLog* log) {
    for (const std::uint64_t first = generation; generation < goal;) {
        if (is_frozen_ && sleeps_) return stay_frozen(generation, goal, log);
        // Turnover is known only at the end of a call.
        if (short_of_memory_ && (generation == first || !log || !log->counts_turnover)) give_up(generation);
        pass(generation, goal, log, false);
    }
}

bool ChanceStepper::advance_until_frozen(std::uint64_t& generation, std::uint64_t goal, SampleLog* log) {
    for (const std::uint64_t first = generation; generation < goal;) {
        if (short_of_memory_ && (generation == first || !log || !log->counts_turnover)) give_up(generation);
        pass(generation, goal, log, true);
        if (is_frozen_) return true;
    }
    return false;
}

void ChanceStepper::give_up(std::uint64_t generation) {
    short_of_memory_ = false;
    workers_.dismiss();
    throw MemoryRanShort(
        fmt::format("out of memory at generation {}: the board is still growing", generation));
}

/// Lists all that may be restless, for a pass that cannot go by the last.
void ChanceStepper::wake_all() {
    const Rect& band = context_.ghosts.owned;
    if (fills_board_ && !restless_) {
        const auto missing = static_cast<double>(tiles_in(band) - map_.tile_count());
        require_memory(missing * sizeof(Tile), fmt::format("life can be born all over the {}x{} board, which",
                                                           map_.width(), map_.height()));
    }
    restless_.emplace();
    if (fills_board_) return restless_->push_back(band);
    for (const SectorChange& place : live_places(map_, context_.rule, band))
        restless_->push_back(place.cells);
}

void ChanceStepper::pass(std::uint64_t& generation, std::uint64_t goal, SampleLog* log,
                         bool ends_when_frozen) {
    if (!restless_ || !sleeps_) wake_all();
    int steps = context_.depth = static_cast<int>(std::min<std::uint64_t>(goal - generation, deep_depth));
    // Any generation may turn out to be the last, whose turnover is wanted.
    const bool logs_all = log && log->counts_turnover && ends_when_frozen;
    const bool has_sample = logs_all || (log && log->next_after(generation) <= generation + steps);
    context_.measures = has_sample ? measures_of(*log) : 0;
    if (has_sample && !population_) population_ = totals().population;

    // A ghost may be restless without having changed, so all life near the band counts as such.
    if (halo_) std::ranges::copy(halo_->exchange(map_, nullptr), std::back_inserter(*restless_));
    double cells = 0;
    for (const Rect& box : *restless_)
        cells += static_cast<double>(box.width) * static_cast<double>(box.height);
    const double cost = cells * steps * tuning::chance_cell_cost;
    std::vector<WindowTask> tasks =
        plan_windows(map_.topology(), context_.ghosts.owned, *restless_, context_.reach() + 1, most_side_,
                     workers_.threads_for(cost));
    // So that the windows' inner tiles can be written at once, and do not wait in a copy.
    const bool makes_slots = fills_board_ && map_.tile_count() < tiles_in(context_.ghosts.owned) / 2;
    if (makes_slots) map_.make_slots(context_.ghosts.owned);
    workers_.compute_each(std::span(tasks), cost, [&](std::span<WindowTask> some, Worker& worker) {
        for (WindowTask& task : some) run_window(task, map_, context_, coins_, generation, sleeps_, worker);
    });
    const Findings& findings = workers_.commit();
    if (makes_slots) map_.prune();

    const int restless_steps = conclude(tasks);
    is_frozen_ = restless_steps < steps;
    if (is_frozen_ && ends_when_frozen) steps = restless_steps + 1;
    if (has_sample) log_pass(*log, generation, steps, logs_all, findings.strip_counts);
    population_ = has_sample
                      ? std::optional(*population_ + findings.strip_counts[(steps - 1) * context_.measures])
                      : std::nullopt;
    generation += steps;
    if (map_.is_mostly_free()) {
        workers_.dismiss();
        map_.shrink();
    }
}

/// Returns the steps up to the last in which any band was restless.
int ChanceStepper::conclude(std::span<const WindowTask> tasks) {
    restless_->clear();
    std::uint64_t computed = 0;
    std::array<std::uint64_t, 2> most{0, map_.runs_short(tiles_in(context_.ghosts.owned))};
    for (const WindowTask& task : tasks) {
        if (task.restless.width != 0) restless_->push_back(task.restless);
        most[0] = std::max<std::uint64_t>(most[0], task.restless_steps);
        computed += task.computed;
    }
    map_.ranks().maximise(most);
    map_.ranks().add_up({&computed, 1});
    short_of_memory_ = most[1] != 0;
    awake_share_ = static_cast<double>(computed) / static_cast<double>(tiles_in(map_.area()));
    return static_cast<int>(most[0]);
}

void ChanceStepper::log_pass(SampleLog& log, std::uint64_t generation, int steps, bool logs_all,
                             std::span<const std::uint64_t> counts) const {
    for (int step = 0; step < steps; ++step) {
        const std::uint64_t next = generation + step + 1;
        if (!logs_all && log.next_after(next - 1) != next) continue;
        const auto own = counts.subspan(step * context_.measures);
        log_sample(log, {next, *population_ + own[kernels::alive]}, own);
    }
}

void ChanceStepper::stay_frozen(std::uint64_t& generation, std::uint64_t goal, SampleLog* log) {
    while (log && generation < goal && (generation = log->next_after(generation)) <= goal) {
        if (!population_) population_ = totals().population;
        log->samples.push_back({generation, *population_});
        if (log->counts_turnover) log->turnover.emplace_back();
    }
    generation = goal;
}

void ChanceStepper::read(const Rect& cells, std::span<std::uint8_t> into, CellPacking packing) {
    read_cells(map_, cells, into, packing, workers_.threads());
}

void ChanceStepper::write(const Rect& cells, std::span<const std::uint8_t> from, CellPacking packing) {
    write_cells(map_, cells, from, packing);
    // Past so many edits, starting afresh costs less than keeping track.
    if (restless_ && restless_->size() > tuning::most_paired_edits) restless_.reset();
    if (restless_) restless_->push_back(cells);
    population_.reset();
    is_frozen_ = false;
}

Status ChanceStepper::status() const {
    const bool is_asleep = is_frozen_ && sleeps_;
    return {.kernel = context_.kernel.name,
            .threads_used = workers_.most_used(),
            .awake_share = is_asleep ? 0 : awake_share_,
            .work = workers_.work(),
            .period = is_asleep ? 1U : 0U};
}

Workload ChanceStepper::workload() const {
    const std::size_t tiles = fills_board_ ? tiles_in(context_.ghosts.owned) : map_.tile_count();
    const double tosses = 1 + static_cast<double>(coins_.cases.size()) / 2;
    return {static_cast<double>(tiles) * tile_side * tile_side * tuning::chance_cell_cost * tosses, 1,
            deep_depth, deep_depth};
}

}  // namespace life_hpc::detail
