#include "engine/batch/division.hpp"

#include "engine/base/memory.hpp"
#include "engine/base/threads.hpp"
#include "engine/base/tuning.hpp"

namespace life_hpc::detail {
namespace {

/// Threads share a board well only if it is large, and boards that run at once must all fit in memory.
bool suit_a_thread_each(const BatchWork& work, int threads) {
    const std::int64_t cells = work.size.width * work.size.height;
    const double bytes = static_cast<double>(cells) / 8 * work.copies;
    return work.boards > 1 && (cells <= tuning::most_cells_for_a_thread ||
                               (work.boards >= static_cast<std::uint64_t>(threads) &&
                                bytes * threads < static_cast<double>(available_memory())));
}

std::uint64_t boards_in_strips(Size size) {
    if (size.width * size.height > tuning::most_cells_together) return 1;
    return std::max<std::int64_t>(1, tuning::rows_together / (size.height * 5 / 4 + 16));
}

const kernels::Kernel& kernel_with(Setup setup, const Rule& rule) {
    setup.model.rule = rule;
    return kernel_for(setup);
}

}  // namespace

Division::Division(const BatchWork& work) : setup(work.setup), backend(&choose_backend(work.setup)) {
    const int threads = resolve_threads(setup.options.threads);
    at_once = suit_a_thread_each(work, threads) ? threads : 1;
    setup.options.threads = threads / at_once;
    if (backend->memory_for && at_once > 1)
        setup.options.memory = std::max(backend->memory_for(work.setup.options) / at_once, least_memory);

    const auto [width, height] = work.size;
    const std::int64_t cells = width * height;
    const std::uint64_t likely_generations =
        work.goal.until_stable ? std::min(work.goal.generation, tuning::generations_together)
                               : work.goal.generation;
    const double updates_a_rule = static_cast<double>(cells) * static_cast<double>(likely_generations) *
                                  static_cast<double>(work.boards_a_rule);
    setup.compiles_rule =
        work.boards == work.boards_a_rule || updates_a_rule > tuning::updates_worth_compiling;
    if (!backend->advance_together || work.goal.until_stable || work.goes_alone) return;

    const kernels::Kernel& kernel = find_kernel(setup.options.kernel);
    const std::uint64_t capacity = SideBySide::capacity(kernel);
    const bool would_mix = work.all_life_like && work.boards_a_rule < std::min(capacity, work.boards);
    const std::uint64_t abreast = std::min(
        {capacity, (work.boards + at_once - 1) / at_once, would_mix ? work.boards : work.boards_a_rule});
    // Strips want many boards of one rule, so with few of those it pays for larger boards too.
    const bool strips_are_thin = would_mix && work.boards_a_rule < boards_in_strips(work.size) / 2;
    const std::int64_t most_cells = tuning::most_cells_side_by_side * (strips_are_thin ? 4 : 1);
    side_by_side = SideBySide::can_hold(setup.model.topology, kernel) &&
                   std::max<std::int64_t>(width, tile_side) * height <= most_cells &&
                   abreast * tuning::thinnest_side_by_side >= capacity;
    mixes_rules = side_by_side && would_mix;
    batch_length = side_by_side ? abreast : std::min(boards_in_strips(work.size), work.boards_a_rule);
    // Most rules never let a board sleep, and a tiny board is not worth a simulation of its own.
    const std::uint64_t worth = mixes_rules    ? tuning::generations_with_mixed_rules
                                : side_by_side ? tuning::updates_side_by_side / cells
                                               : 0;
    if (batch_length > 1 || side_by_side)
        head_start = std::min(work.goal.generation, std::max(worth, tuning::generations_together));
}

bool in_moments(std::uint64_t generations, double cells, const std::function<void(std::uint64_t)>& advance,
                const Progress& progress) {
    const auto moment =
        static_cast<std::uint64_t>(tuning::cautious_cell_rate * tuning::usual_slice / cells) + 1;
    while (generations > 0) {
        const std::uint64_t some = std::min(generations, moment);
        advance(some);
        generations -= some;
        if (!progress(some)) return false;
    }
    return true;
}

Together::Together(const Division& division, std::span<Board> boards, std::span<const Rule> rules)
    : division_(division),
      boards_(boards),
      rule_(rules.front()),
      kernel_(kernel_with(division.setup, rule_)) {
    if (!division.side_by_side) return;
    bits_.emplace(division.setup.model.topology, kernel_);
    bits_->set_rules(division.mixes_rules ? rules : rules.first(1));
    for (int place = 0; place < std::ssize(boards); ++place) bits_->load(place, tiles_of(boards[place]));
}

bool Together::advance(std::uint64_t generations, const Progress& progress) {
    const auto step = [&](std::uint64_t some) {
        bits_ ? bits_->advance(some) : division_.backend->advance_together(boards_, rule_, kernel_, some);
    };
    const Size size = division_.setup.model.topology.size();
    const auto places = static_cast<double>(bits_ ? SideBySide::capacity(kernel_) : boards_.size());
    if (!in_moments(generations, places * static_cast<double>(size.width * size.height), step, progress))
        return false;
    for (int place = 0; bits_ && generations > 0 && place < std::ssize(boards_); ++place)
        bits_->store(place, tiles_of(boards_[place]));
    return true;
}

}  // namespace life_hpc::detail
