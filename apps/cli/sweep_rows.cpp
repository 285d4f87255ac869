#include "apps/cli/sweep_rows.hpp"

#include <charconv>
#include <cmath>

#include "apps/cli/summary.hpp"
#include "engine/base/format.hpp"

namespace life_hpc::cli {

std::string format_row(const SweepRequest& request, const SweepRun& run, const SweepResult& result) {
    return fmt::format(
        "{},{},{},{},{},{},{},{},{},{},{}", run.size.width, run.size.height, run.rule.to_string(),
        to_string(request.boundary), run.soup.density, run.soup.seed, result.generation,
        result.totals.population, density_of(result.totals.population, run.size.width, run.size.height),
        result.cycle ? fmt::format("{},{}", result.cycle->settled_at, result.cycle->period) : ",",
        format_digest(result.totals.digest));
}

std::optional<SweepResult> parse_row(const SweepRequest& request, const SweepRun& run, std::string_view row) {
    enum Column { generation = 6, population, density, settled_at, period, digest, column_count };
    const std::vector<std::string_view> fields = split(row, ',');
    if (fields.size() != column_count) return std::nullopt;
    const auto number = [&](Column column, int base = 10) {
        std::uint64_t value = 0;
        std::from_chars(fields[column].data(), fields[column].data() + fields[column].size(), value, base);
        return value;
    };
    SweepResult result{number(generation), {number(population), number(digest, 16)}};
    if (request.until_stable && !fields[period].empty())
        result.cycle = Cycle{number(settled_at), number(period)};
    const bool ended_rightly = result.cycle ? result.generation <= request.generations.value_or(UINT64_MAX)
                                            : result.generation == request.generations;
    return ended_rightly && format_row(request, run, result) == row ? std::optional(result) : std::nullopt;
}

void SweepTable::Mean::add(double value) {
    const double offset = value - mean;
    mean += offset / ++count;
    squares += offset * (value - mean);
}

std::string SweepTable::Mean::with_error(int decimals) const {
    if (count < 2) return count == 0 ? "-" : fmt::format("{:.{}f}", mean, decimals);
    return fmt::format("{0:.{2}f} +- {1:.{2}f}", mean, std::sqrt(squares / (count - 1) / count), decimals);
}

void SweepTable::add(const SweepResult& result) {
    const Size size = request_.plan[runs_].size;
    if (runs_++ % request_.plan.seeds.size() == 0) groups_.emplace_back();
    groups_.back().density.add(density_of(result.totals.population, size.width, size.height));
    if (result.cycle) groups_.back().settled_at.add(static_cast<double>(result.cycle->settled_at));
}

std::string SweepTable::text() const {
    std::string text;
    const auto line = [&](std::string_view size, std::string_view rule, auto start, auto runs,
                          std::string_view density, auto settled, std::string_view settled_at) {
        text += fmt::format("{:<13} {:<14} {:>8} {:>8}  {:>20}", size, rule, start, runs, density);
        text += request_.until_stable ? fmt::format(" {:>8}  {:>18}\n", settled, settled_at) : "\n";
    };
    line("size", "rule", "start", "runs", "final density", "settled", "settled at");
    for (std::size_t i = 0; i < groups_.size(); ++i) {
        const SweepRun run = request_.plan[i * request_.plan.seeds.size()];
        const Group& group = groups_[i];
        line(fmt::format("{}x{}", run.size.width, run.size.height), run.rule.to_string(), run.soup.density,
             static_cast<std::uint64_t>(group.density.count), group.density.with_error(6),
             static_cast<std::uint64_t>(group.settled_at.count), group.settled_at.with_error(1));
    }
    return text + "Means over the seeds, +- their standard errors.\n";
}

}  // namespace life_hpc::cli
