#include "engine/backends/hashlife/hashlife.hpp"

#include <cmath>
#include <utility>

#include "engine/base/clock.hpp"
#include "engine/base/memory.hpp"
#include "engine/base/threads.hpp"
#include "engine/base/tuning.hpp"
#include "engine/board/cells.hpp"

namespace life_hpc::detail {
namespace {

// The board can be saved only between steps, so one that takes long doubles only if the last doubling paid,
// or now and then to see whether it would.
constexpr double seconds_of_a_quick_step = 2;
constexpr double seconds_of_too_long_a_step = 30;
constexpr double gain_that_pays = 1.4;
constexpr int slow_steps_between_tries = 8;

}  // namespace

std::uint64_t HashLife::memory_for(const Options& options) {
    const std::uint64_t available = available_memory();
    return options.memory == 0 ? available / 2 : std::min(options.memory, available / 4 * 3);
}

HashLife::HashLife(TileMap& map, const Setup& setup, const kernels::Kernel& kernel)
    : map_(map),
      kernel_(kernel),
      model_(setup.model, kernel),
      threads_(resolve_threads(setup.options.threads)),
      threads_are_default_(setup.threads_are_default),
      reached_edge_(setup.reached_edge),
      futures_(tree_, kernel, model_, memory_for(setup.options)) {
    load();
}

void HashLife::load() {
    tree_.assign(map_);
    futures_.take_tree();
    present_seconds_ = last_rate_ = 0;
}

void HashLife::advance(std::uint64_t& generation, std::uint64_t goal, SampleLog* log) {
    while (generation < goal) advance_until(INFINITY, generation, goal, log);
}

void HashLife::advance_slice(std::uint64_t& generation, std::uint64_t /*suggested*/, std::uint64_t goal,
                             SampleLog* log) {
    advance_until(now() + tuning::usual_slice, generation, goal, log);
}

void HashLife::advance_until(double deadline, std::uint64_t& generation, std::uint64_t goal, SampleLog* log) {
    const int threads = threads_for_now(threads_, threads_are_default_);
    for (double start = now(); generation < goal;) {
        const std::uint64_t sample = log ? log->sampling.next_after(generation) : UINT64_MAX;
        std::uint64_t rest = std::min(goal, sample) - generation;
        if (model_.automata.size() > 1 && rest > 1) rest = generation % 2 == 1 ? 1 : rest & ~std::uint64_t{1};
        // The short steps come first, while the pattern is still small.
        const int power = std::min(most_power_, std::countr_zero(rest));
        if (std::exchange(present_power_, power) != power) present_seconds_ = 0;
        const bool done = futures_.advance(power, generation, deadline, threads);
        if (done) generation += std::uint64_t{1} << power;
        const bool sampled = done && log && generation == sample;
        if (sampled) log->samples.push_back({generation, saturated(tree_.population())});
        const double end = now();
        present_seconds_ += end - std::exchange(start, end);
        if (done) note_step(power);
        if (end >= deadline || (sampled && log->samples.back().population == UINT64_MAX)) return;
    }
}

void HashLife::note_step(int power) {
    const double seconds = std::exchange(present_seconds_, 0);
    const double rate_before = std::exchange(last_rate_, std::ldexp(1 / std::max(seconds, 1e-9), power));
    if (power < most_power_) return;
    if (seconds < seconds_of_a_quick_step || last_rate_ > gain_that_pays * rate_before ||
        ++slow_steps_ == slow_steps_between_tries) {
        most_power_ = std::min(power + 1, 63);
        slow_steps_ = 0;
    } else if (seconds > seconds_of_too_long_a_step && slow_steps_ == 1) {
        most_power_ = std::max(power - 1, 0);
    }
}

double HashLife::rate() const {
    return present_seconds_ == 0 ? last_rate_
                                 : std::min(last_rate_, std::ldexp(1 / present_seconds_, present_power_));
}

void HashLife::read(const Rect& cells, std::span<std::uint8_t> into, CellPacking packing) {
    read_cells(tree_, map_.states(), cells, into, packing);
}

void HashLife::write(const Rect& cells, std::span<const std::uint8_t> from, CellPacking packing) {
    write_cells(tree_, map_.states(), cells, from, packing);
    futures_.take_tree();
}

void HashLife::update_map() {
    const auto copy = std::make_shared<Quadtree>();
    copy->assign(tree_);
    map_.hold(copy);
}

Status HashLife::status() const {
    constexpr double cell_updates_a_future = tile_side * tile_side * 16;
    return {.kernel = kernel_.name,
            .threads_used = futures_.crew().most_used(),
            .awake_share = 0,
            .work = static_cast<double>(futures_.computed()) * cell_updates_a_future,
            .reached_edge = reached_edge_,
            .algorithm = "hashlife"};
}

}  // namespace life_hpc::detail
