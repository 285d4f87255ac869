#include "engine/algorithms/pacer.hpp"

#include <algorithm>
#include <chrono>

#include "engine/algorithms/tiles/tile_counts.hpp"

namespace life_hpc::detail {
namespace {

constexpr double usual_seconds = 0.1;

}  // namespace

Pacer::Pacer(double patience_seconds, double cells) : patience_(patience_seconds) {
    constexpr double cautious_cell_rate = 30e9;
    aim(cautious_cell_rate / (cells + 1), deep_depth);
}

void Pacer::record(std::uint64_t generations, double seconds) {
    // A slice that was cut short is mostly overhead, and says little unless it was slow even so.
    if (generations < slice_ && seconds < usual_seconds) return;
    aim(static_cast<double>(generations) / std::max(seconds, 1e-9), 2 * static_cast<double>(slice_));
}

void Pacer::run_slice(std::uint64_t most, const std::function<void(std::uint64_t)>& advance) {
    const std::uint64_t generations = std::min(most, slice_);
    const double start = now();
    advance(generations);
    record(generations, now() - start);
}

void Pacer::aim(double generations_per_second, double most) {
    constexpr double most_for_deepest = 2;  // seconds: they gain only a few per cent
    const auto within = [&](double seconds, double generations) {
        return std::min(generations_per_second * seconds, generations);
    };
    const double wanted = std::max({generations_per_second * usual_seconds, within(patience_, deep_depth),
                                    within(std::min(patience_, most_for_deepest), deepest_depth)});
    const auto generations = static_cast<std::uint64_t>(std::min({wanted, most, 0x1p62}));
    const std::uint64_t unit = generations >= deepest_depth ? deepest_depth
                               : generations >= deep_depth  ? deep_depth
                                                            : shallow_depth;
    slice_ = std::max<std::uint64_t>(generations / unit * unit, shallow_depth / 2);
}

double now() {
    return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

}  // namespace life_hpc::detail
