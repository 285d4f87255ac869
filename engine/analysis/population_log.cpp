#include "engine/analysis/population_log.hpp"

#include "engine/analysis/growth/populations.hpp"
#include "engine/analysis/objects/limits.hpp"

namespace life_hpc::detail {

PopulationLog::PopulationLog(const Board& first, PlaneTools& tools)
    : early_run_(tools.start(first)),
      early_{static_cast<std::int64_t>(first.population())},
      counts_(early_) {}

void PopulationLog::follow(Universe& run, std::int64_t goal) {
    const auto now = static_cast<std::int64_t>(run.generation());
    cell_generations_ +=
        static_cast<double>(counts_.back() + limits::least_cells) * static_cast<double>(goal - now);
    // The early generations and the strides then cost about the same.
    while (cell_generations_ > limits::counted_cell_generations && stride_ < goal / stride_) double_stride();
    run_counting(run, goal, counts_, stride_);
}

void PopulationLog::double_stride() {
    stride_ *= 2;
    for (std::size_t i = 0; 2 * i < counts_.size(); ++i) counts_[i] = counts_[2 * i];
    counts_.resize((counts_.size() + 1) / 2);
}

std::vector<std::int64_t> PopulationLog::possible_returns() {
    run_counting(early_run_, delay(), early_);
    std::vector<std::int64_t> returns;
    for (std::int64_t count = named_ / stride_ + 1; count + 2 < std::ssize(counts_); ++count) {
        for (std::int64_t past = stride_ - 1; past >= 0; --past) {
            const auto matches = [&](int later) {
                return counts_[count + later] == early_[past + later * stride_];
            };
            if (count * stride_ - past > named_ && matches(0) && matches(1) && matches(2))
                returns.push_back(count * stride_ - past);
        }
        named_ = count * stride_;
    }
    return returns;
}

std::int64_t PopulationLog::growth_hint() const { return stride_ * period_of_growth(counts_); }
std::int64_t PopulationLog::repetition_hint() const { return stride_ * period_of_repetition(counts_); }

}  // namespace life_hpc::detail
