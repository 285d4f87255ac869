#include "life_hpc/simulation.hpp"

#include <utility>

#include "engine/algorithms/pacer.hpp"
#include "engine/base/clock.hpp"
#include "engine/base/format.hpp"
#include "engine/run/run_state.hpp"
#include "kernels/kernel.hpp"

namespace life_hpc {

using detail::now;

std::vector<std::string> available_kernels() {
    std::vector<std::string> names;
    for (const kernels::Kernel* kernel : kernels::supported_kernels()) names.emplace_back(kernel->name);
    return names;
}

Simulation::Simulation(Board board, const Rule& rule, const Options& options, std::uint64_t generation)
    : Simulation(detail::make_simulation(std::move(board), Origin{.generation = generation},
                                         detail::Setup{rule, options})) {}
Simulation::Simulation(std::unique_ptr<detail::RunState> state) : state_(std::move(state)) {}
Simulation::Simulation(Simulation&& other) noexcept = default;
Simulation& Simulation::operator=(Simulation&& other) noexcept = default;
Simulation::~Simulation() = default;

void Simulation::advance(std::uint64_t generations) { state_->advance(generations, nullptr); }

std::vector<Sample> Simulation::advance_sampling(std::uint64_t generations, const Sampling& sampling) {
    detail::SampleLog log{sampling};
    state_->advance(generations, &log);
    return std::move(log.samples);
}

std::optional<Cycle> Simulation::advance_until_stable(std::uint64_t cap) {
    state_->end_search();
    const RunResult result = run({generation() + std::min(cap, UINT64_MAX - generation()), true});
    state_->end_search();
    return result.cycle;
}

RunResult Simulation::run(const RunGoal& goal, const RunHooks& hooks) {
    if (goal.generation < generation())
        detail::refuse("cannot run to generation {} from generation {}", goal.generation, generation());
    if (!(hooks.patience >= 0)) detail::refuse("patience cannot be {} seconds", hooks.patience);
    detail::RunState& state = *state_;
    if (goal.until_stable) state.begin_search();
    const auto settled = [&] { return goal.until_stable && state.cycle(); };

    RunResult result;
    const std::function<bool()> cancelled = [&] {
        return result.cancelled = result.cancelled || (hooks.cancelled && hooks.cancelled());
    };
    detail::Pacer pacer(hooks.patience, state.universe);
    detail::SampleLog log{hooks.sampling};
    while (generation() < goal.generation && !settled()) {
        if (hooks.progress) hooks.progress(*this);
        result.cancelled = state.team().maximum(cancelled()) != 0;
        if (result.cancelled) return result;

        const std::uint64_t stop = hooks.next_stop ? hooks.next_stop(generation()) : goal.generation;
        if (stop <= generation())
            detail::refuse("cannot stop at generation {} from generation {}", stop, generation());
        const std::uint64_t slice = std::min(pacer.slice(), std::min(stop, goal.generation) - generation());
        const double start = now();
        detail::SampleLog* const wanted_log = hooks.samples ? &log : nullptr;
        goal.until_stable ? state.search->advance(slice, wanted_log, cancelled)
                          : state.advance(slice, wanted_log);
        result.seconds += now() - start;

        if (!log.samples.empty()) hooks.samples(log.samples);
        log.samples.clear();
        // A team must agree on every slice, so all go by the slowest.
        const auto nanoseconds = static_cast<std::uint64_t>(1e9 * (now() - start));
        pacer.record(slice, 1e-9 * static_cast<double>(state.team().maximum(nanoseconds)));
    }
    if (!goal.until_stable) return result;
    const double start = now();
    result.cancelled = !state.search->conclude(cancelled);
    result.seconds += now() - start;
    result.cycle = state.cycle();
    return result;
}

void Simulation::set(std::int64_t x, std::int64_t y, bool alive) {
    std::uint8_t cell = 0;
    read_cells({x, y, 1, 1}, {&cell, 1});
    if (std::exchange(cell, alive) != alive) write_cells({x, y, 1, 1}, {&cell, 1});
}

void Simulation::write_cells(const Rect& cells, std::span<const std::uint8_t> from, CellPacking packing) {
    state_->universe.write(cells, from, packing);
    state_->begin_new_run();
}

void Simulation::read_cells(const Rect& cells, std::span<std::uint8_t> into, CellPacking packing) const {
    state_->universe.read(cells, into, packing);
}

std::uint64_t Simulation::population() const { return state_->universe.totals().population; }
std::uint64_t Simulation::digest() const { return state_->universe.totals().digest; }
const Board& Simulation::board() const { return state_->universe.board(); }
const Rule& Simulation::rule() const { return state_->universe.setup().rule; }
std::uint64_t Simulation::generation() const { return state_->universe.generation(); }
std::string Simulation::kernel() const { return std::string(state_->universe.status().kernel); }
int Simulation::threads() const { return state_->threads(); }
int Simulation::threads_used() const { return state_->universe.status().threads_used; }
double Simulation::awake_share() const { return state_->universe.status().awake_share; }
bool Simulation::reached_edge() const { return state_->universe.status().reached_edge; }

}  // namespace life_hpc
