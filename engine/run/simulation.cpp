#include "life_hpc/simulation.hpp"

#include "engine/algorithms/tiles/stepper.hpp"
#include "engine/analysis/cycle_search.hpp"

namespace life_hpc {

std::vector<std::string> available_kernels() {
    std::vector<std::string> names;
    for (const kernels::Kernel* kernel : kernels::supported_kernels()) names.emplace_back(kernel->name);
    return names;
}

Simulation::Simulation(Board board, const Rule& rule, const Options& options, std::uint64_t generation)
    : stepper_(std::make_unique<detail::Stepper>(std::move(board), rule, detail::find_kernel(options.kernel),
                                                 options, generation)) {}
Simulation::Simulation(Simulation&& other) noexcept = default;
Simulation& Simulation::operator=(Simulation&& other) noexcept = default;
Simulation::~Simulation() = default;

void Simulation::advance(std::uint64_t generations) { stepper_->advance(generations); }

std::vector<Sample> Simulation::advance_sampling(std::uint64_t generations, const Sampling& sampling) {
    detail::SampleLog log{sampling};
    stepper_->advance(generations, &log);
    return std::move(log.samples);
}

std::optional<Cycle> Simulation::advance_until_stable(std::uint64_t cap) {
    const Board first = board();
    detail::CycleSearch search(*stepper_, {[&] { return Board(first); }});
    search.advance(std::min(cap, UINT64_MAX - generation()));
    search.conclude();
    return search.cycle();
}

void Simulation::set(std::int64_t x, std::int64_t y, bool alive) { stepper_->set(x, y, alive); }
const Board& Simulation::board() const { return stepper_->board(); }
const Rule& Simulation::rule() const { return stepper_->rule(); }
std::uint64_t Simulation::generation() const { return stepper_->generation(); }
std::string Simulation::kernel() const { return std::string(stepper_->kernel().name); }
int Simulation::threads() const { return stepper_->threads(); }
double Simulation::awake_share() const { return stepper_->share_of(stepper_->awake_tiles()); }
bool Simulation::reached_edge() const { return stepper_->reached_edge(); }

}  // namespace life_hpc
