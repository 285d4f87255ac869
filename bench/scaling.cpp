#include "bench/scaling.hpp"

#include <queue>

#include "engine/backends/table.hpp"
#include "engine/backends/tiles/stepper.hpp"

namespace life_hpc::bench {
namespace {

using detail::now;

/// Assumed: for waking the threads of one loop, and for their barrier.
constexpr double seconds_a_loop = 10e-6;

class Model {
public:
    /// Each task goes to the thread that is free first.
    void loop(std::size_t count, int threads, const std::function<void(std::size_t, int)>& task) {
        std::priority_queue<double, std::vector<double>, std::greater<>> free_at(
            {}, std::vector<double>(threads));
        double end = 0;
        for (std::size_t index = 0; index < count; ++index) {
            const double start = now();
            task(index, static_cast<int>(index * threads / count));
            const double seconds = now() - start;
            in_tasks += seconds;
            end = std::max(end, free_at.top() + seconds);
            free_at.push(free_at.top() + seconds);
            free_at.pop();
        }
        in_loops += end + seconds_a_loop;
    }

    double in_tasks = 0;
    double in_loops = 0;
};

}  // namespace

void scaling(benchmark::State& state, int cores, std::uint64_t generations) {
    while (state.KeepRunning()) {
        Board alone = Board::random(16384, 16384);
        Board shared = alone;
        Model model;
        const kernels::Kernel& kernel = detail::find_kernel("");
        detail::TileStepper one(detail::tiles_of(alone), {.options = {.threads = 1}}, kernel);
        detail::TileStepper many(detail::tiles_of(shared), {.options = {.threads = cores}}, kernel,
                                 {.rehearsal = std::bind_front(&Model::loop, &model)});
        double seconds_alone = 0;
        double seconds_shared = 0;
        // In turns, since the machine drifts.
        for (std::uint64_t generation = 0; generation < generations;) {
            const std::uint64_t goal = std::min(generations, generation + (generation == 0 ? 60 : 120));
            const double start = now();
            std::uint64_t same = generation;
            one.advance(same, goal, nullptr);
            const double middle = now();
            many.advance(generation, goal, nullptr);
            seconds_alone += middle - start;
            seconds_shared += now() - middle;
        }
        if (!(alone == shared)) state.SkipWithError("the two runs differ");
        const double serial = seconds_shared - model.in_tasks;
        state.counters["serial_share"] = serial / seconds_shared;
        state.counters["speed_up"] = seconds_alone / (serial + model.in_loops);
    }
}

}  // namespace life_hpc::bench
