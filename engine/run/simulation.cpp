#include "life_hpc/simulation.hpp"

#include <utility>

#include "engine/backends/pacer.hpp"
#include "engine/base/clock.hpp"
#include "engine/base/format.hpp"
#include "engine/base/memory.hpp"
#include "engine/run/run_state.hpp"

namespace life_hpc {

using detail::now;
using detail::refuse;

Simulation::Simulation(Board board, const Rule& rule, const Options& options, std::uint64_t generation,
                       const Randomness& randomness) {
    const detail::Setup setup{{rule, detail::topology_of(board), randomness}, options};
    state_ =
        std::make_unique<detail::RunState>(std::move(board), detail::Origin{.generation = generation}, setup);
}
Simulation::Simulation(std::unique_ptr<detail::RunState> state) : state_(std::move(state)) {}
Simulation::Simulation(Simulation&& other) noexcept = default;
Simulation& Simulation::operator=(Simulation&& other) noexcept = default;
Simulation::~Simulation() = default;

Simulation Simulation::copy() const { return detail::make_simulation(*state_); }

void Simulation::advance(std::uint64_t generations) { state_->idle().advance(generations, nullptr); }

std::vector<Sample> Simulation::advance_sampling(std::uint64_t generations, const Sampling& sampling) {
    detail::SampleLog log{sampling};
    state_->idle().advance(generations, &log);
    return std::move(log.samples);
}

RunResult Simulation::run(const RunGoal& goal, const RunHooks& hooks) {
    detail::RunState& state = state_->idle();
    if (goal.generation < generation())
        refuse("generation {} is behind the present {}", goal.generation, generation());
    if (!(hooks.patience >= 0)) refuse("patience cannot be {} seconds", hooks.patience);
    if (hooks.activity) state.check_counts_turnover();
    if (goal.until_stable) state.begin_search();
    state.running = true;
    const std::unique_ptr<bool, void (*)(bool*)> guard(&state.running,
                                                       [](bool* running) { *running = false; });

    RunResult result;
    std::exception_ptr thrown;  // in mid-slice, where it would take the slice's samples with it
    const std::function<bool()> cancelled = [&] {
        try {
            return result.cancelled = result.cancelled || (hooks.cancelled && hooks.cancelled());
        } catch (...) {
            thrown = std::current_exception();
            return result.cancelled = true;
        }
    };
    detail::Pacer pacer(hooks.patience, state.universe);
    while (generation() < goal.generation && !(goal.until_stable && state.cycle()) && !thrown) {
        if (hooks.progress) hooks.progress(*this);
        result.cancelled = state.universe.agreed(cancelled()) != 0;
        if (result.cancelled) break;

        const std::uint64_t stop = hooks.next_stop ? hooks.next_stop(generation()) : goal.generation;
        if (stop <= generation()) refuse("the next stop, {}, is not after generation {}", stop, generation());
        detail::SampleLog samples{.sampling = hooks.sampling, .counts_turnover = hooks.activity != nullptr};
        detail::SampleLog* const log = hooks.samples || hooks.activity ? &samples : nullptr;
        const std::uint64_t end = std::min(stop, goal.generation);
        if (!goal.until_stable && state.skip_cycles(end, log)) continue;
        const std::uint64_t slice = std::min(pacer.slice(), end - generation());
        const std::uint64_t first = generation();
        const double start = now();
        try {
            goal.until_stable ? state.search->advance(slice, log, cancelled)
                              : state.advance_slice(slice, end - first, log);
        } catch (const detail::MemoryRanShort&) {
            state.end_search();
            thrown = std::current_exception();
        }
        result.seconds += now() - start;

        if (hooks.samples && !samples.samples.empty()) hooks.samples(samples.samples);
        if (!samples.activity.empty()) hooks.activity(samples.activity);
        // All processes must take the same slices, so they go by the slowest.
        const auto nanoseconds = static_cast<std::uint64_t>(1e9 * (now() - start));
        pacer.record(std::min(slice, generation() - first),
                     1e-9 * static_cast<double>(state.universe.agreed(nanoseconds)));
    }
    if (goal.until_stable && !result.cancelled && !thrown) {
        const double start = now();
        state.search->conclude(cancelled);
        result.seconds += now() - start;
        result.cycle = state.cycle();
    }
    if (thrown) std::rethrow_exception(thrown);
    return result;
}

void Simulation::set(std::int64_t x, std::int64_t y, bool alive) {
    std::uint8_t cell = 0;
    read_cells({x, y, 1, 1}, {&cell, 1});
    if (std::exchange(cell, alive) != alive) write_cells({x, y, 1, 1}, {&cell, 1});
}

void Simulation::write_cells(const Rect& cells, std::span<const std::uint8_t> from, CellPacking packing) {
    state_->idle().universe.write(cells, from, packing);
    if (!from.empty()) state_->begin_new_run();
}

void Simulation::read_cells(const Rect& cells, std::span<std::uint8_t> into, CellPacking packing) const {
    state_->universe.read(cells, into, packing);
}

std::uint64_t Simulation::population() const { return detail::narrowed(state_->universe.population()); }
std::uint64_t Simulation::digest() const { return detail::required(state_->universe.digest()); }
std::string Simulation::exact_population() const { return fmt::format("{}", state_->universe.population()); }
bool Simulation::has_digest() const { return state_->universe.digest().has_value(); }
Activity Simulation::activity() const {
    Activity counts = state_->recent_counts();
    counts.population = population();
    return counts;
}
const Board& Simulation::board() const { return state_->universe.board(); }
const Rule& Simulation::rule() const { return state_->universe.setup().model.rule; }
const Randomness& Simulation::randomness() const { return state_->universe.setup().model.randomness; }
const Notes& Simulation::notes() const { return state_->notes; }
std::uint64_t Simulation::generation() const { return state_->universe.generation(); }
std::string Simulation::kernel() const { return std::string(state_->universe.status().kernel); }
std::string Simulation::algorithm() const { return std::string(state_->universe.status().algorithm); }
std::string Simulation::device() const { return std::string(state_->universe.status().device); }
int Simulation::threads() const { return state_->threads(); }
int Simulation::threads_used() const { return state_->universe.status().threads_used; }
double Simulation::awake_share() const { return state_->universe.status().awake_share; }
bool Simulation::reached_edge() const { return state_->universe.status().reached_edge; }
bool Simulation::is_inverted() const {
    return state_->universe.setup().model.holds_difference() &&
           detail::has_live_background(rule(), generation());
}

}  // namespace life_hpc
