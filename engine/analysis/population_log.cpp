#include "engine/analysis/population_log.hpp"

#include "engine/analysis/growth/populations.hpp"
#include "engine/analysis/objects/limits.hpp"

namespace life_hpc::detail {

void PopulationLog::follow(Universe& run, std::int64_t goal) {
    const auto cells = static_cast<double>(counts_.back() + limits::least_cells);
    cell_generations_ += cells * static_cast<double>(goal - age_);
    while (leap_ < goal / leap_) leap_ *= 2;
    while (cell_generations_ > limits::counted_cell_generations && stride_ < leap_) double_stride();
    run_counting(run, goal, counts_, stride_);
    const bool has_doubled = (goal ^ age_) > age_;
    age_ = goal;
    if (stride_ == 1 || !has_doubled) return;
    Universe copy = tools_.start_on_tiles(run.board());
    stretch_.clear();
    const auto affordable = static_cast<std::int64_t>(2 * limits::counted_cell_generations / cells);
    run_counting(copy, std::min({age_ / 8, affordable, limits::longest_counted_stretch}), stretch_);
}

void PopulationLog::double_stride() {
    stride_ *= 2;
    for (std::size_t i = 0; 2 * i < counts_.size(); ++i) counts_[i] = counts_[2 * i];
    counts_.resize((counts_.size() + 1) / 2);
}

std::vector<std::int64_t> PopulationLog::growth_hints(bool is_last_chance) {
    return those_due({period_of_growth(stretch_), stride_ * period_of_growth(counts_)}, is_last_chance);
}

std::vector<std::int64_t> PopulationLog::repetition_hints(bool is_last_chance) {
    std::vector<std::int64_t> periods{period_of_repetition(stretch_),
                                      stride_ * period_of_repetition(counts_)};
    // It may have begun only just now.
    for (std::size_t latest = counts_.size() / 4; is_last_chance && latest >= 16; latest /= 4)
        periods.push_back(stride_ * period_of_repetition(std::span(counts_).last(latest)));
    return those_due(std::move(periods), is_last_chance);
}

std::vector<std::int64_t> PopulationLog::those_due(std::vector<std::int64_t> periods, bool is_last_chance) {
    std::ranges::sort(periods);
    periods.erase(std::unique(periods.begin(), periods.end()), periods.end());
    std::vector<std::int64_t> due;
    for (const std::int64_t period : periods) {
        std::int64_t& named_at = age_of_hint_[period];
        if (period == 0 || (age_ < 2 * named_at && !is_last_chance)) continue;
        named_at = age_;
        due.push_back(period);
    }
    return due;
}

}  // namespace life_hpc::detail
