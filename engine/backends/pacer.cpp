#include "engine/backends/pacer.hpp"

#include "engine/base/clock.hpp"
#include "engine/base/tuning.hpp"

namespace life_hpc::detail {

Pacer::Pacer(double patience_seconds, const Universe& universe)
    : patience_(patience_seconds), workload_(universe.workload()) {
    const auto cells_a_thread =
        universe.agreed(static_cast<std::uint64_t>(workload_.cells / universe.setup().options.threads));
    aim(tuning::cautious_cell_rate / static_cast<double>(cells_a_thread + 1),
        static_cast<double>(workload_.usual_stride));
}

void Pacer::record(std::uint64_t generations, double seconds) {
    // A slice that was cut short is mostly overhead, and says little unless it was slow even so.
    if (generations < slice_ && seconds < tuning::usual_slice) return;
    aim(static_cast<double>(generations) / std::max(seconds, 1e-9), 2 * static_cast<double>(slice_));
}

void Pacer::aim(double generations_per_second, double most) {
    const auto [cells, shortest, usual, longest] = workload_;
    const auto within = [&](double seconds, std::uint64_t stride) {
        return std::min(generations_per_second * seconds, static_cast<double>(stride));
    };
    const double wanted =
        std::max({generations_per_second * tuning::usual_slice, within(patience_, usual),
                  within(std::min(patience_, tuning::patience_for_longest_stride), longest)});
    const auto generations = static_cast<std::uint64_t>(std::min({wanted, most, 0x1p62}));
    const std::uint64_t unit = generations >= longest ? longest : generations >= usual ? usual : shortest;
    slice_ = std::max(generations / unit * unit, (shortest + 1) / 2);
}

void advance_promptly(Universe& universe, std::uint64_t goal, const std::function<void()>& before_slice,
                      SampleLog* log, double deadline) {
    for (Pacer pacer(tuning::prompt_patience, universe); universe.generation() < goal && now() < deadline;) {
        before_slice();
        const std::uint64_t first = universe.generation();
        const double start = now();
        universe.advance_slice(std::min(pacer.slice(), goal - first), goal - first, log);
        pacer.record(universe.generation() - first, now() - start);
    }
}

}  // namespace life_hpc::detail
