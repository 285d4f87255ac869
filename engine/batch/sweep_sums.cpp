#include "engine/batch/sweep_sums.hpp"

#include <cmath>

#include "engine/base/format.hpp"
#include "engine/base/memory.hpp"
#include "engine/batch/sweep.hpp"

namespace life_hpc {
namespace detail {

std::vector<std::uint64_t> sampled_generations(const Sweep& sweep) {
    if (!sweep.sampling) return {};
    const std::uint64_t last = goal_of(sweep).generation;
    const std::uint64_t most = Sweep::max_samples / (sweep.runs() / sweep.seed_count());
    std::vector<std::uint64_t> generations{0};
    while (generations.back() < last) {
        if (generations.size() >= most)
            refuse("`stats` would have over {} rows: raise `stats_every`, or make it log",
                   Sweep::max_samples);
        generations.push_back(std::min(sweep.sampling->next_after(generations.back()), last));
    }
    return generations;
}

SweepSums::SweepSums(const Sweep& sweep)
    : sweep_(sweep), seeds_(sweep.seed_count()), generations_(sampled_generations(sweep)) {
    if (!sweep.sampling && !sweep.census) return;
    // With its sums, its place in an ensemble, and its text.
    constexpr double bytes_a_row = 200;
    const std::uint64_t rows = sweep.runs() / seeds_ * (generations_.size() + 2);
    require_memory(bytes_a_row * static_cast<double>(rows),
                   compose("the table of `{}`", sweep.sampling ? "stats" : "census"));
}

void SweepSums::make_groups(std::uint64_t runs) {
    for (runs_ = runs; groups_.size() * seeds_ < runs;)
        groups_.push_back({std::vector<Moments>(generations_.size())});
}

void SweepSums::add(std::span<const SweepRow> rows) {
    for (const SweepRow& row : rows) {
        make_groups(runs_ + 1);
        groups_.back().objects.add(row.census);
        for (std::size_t i = 0; i < generations_.size(); ++i) {
            groups_.back().populations[i].sum += row.populations[i];
            groups_.back().populations[i].squares += __uint128_t{row.populations[i]} * row.populations[i];
        }
    }
}

std::vector<Ensemble> SweepSums::ensembles() const {
    std::vector<Ensemble> ensembles;
    for (const Group& group : groups_) {
        const SweepRow first = row_for(sweep_, ensembles.size() * seeds_);
        Ensemble ensemble{first.size, first.rule,           first.soup.density, seeds_,
                          {},         group.objects.rows(), first.synchrony,    first.noise};
        const auto runs = static_cast<double>(seeds_);
        for (std::size_t i = 0; i < generations_.size(); ++i) {
            const auto [sum, squares] = group.populations[i];
            // Around the mean's whole part, where the subtraction is exact.
            const __uint128_t whole = sum / seeds_;
            const auto rest = static_cast<double>(sum % seeds_);
            const double spread =
                static_cast<double>(squares - whole * (sum + sum % seeds_)) - rest * rest / runs;
            const double error = seeds_ == 1 ? NAN : std::sqrt(std::max(spread, 0.0) / (runs - 1) / runs);
            ensemble.curve.push_back(
                {generations_[i], density_of(sum, first.size) / runs, error * density_of(1, first.size)});
        }
        ensembles.push_back(std::move(ensemble));
    }
    return ensembles;
}

std::string SweepSums::curves_csv() const {
    std::string text =
        "width,height,rule,boundary,initial_density,generation,runs,mean_density,standard_error" +
        randomness_headings(sweep_) + "\n";
    for (const Ensemble& one : ensembles()) {
        const std::string rule = csv_field_of(one.rule);
        const std::string randomness = randomness_fields(sweep_, one.synchrony, one.noise);
        for (const MeanDensity& point : one.curve) {
            text +=
                fmt::format("{},{},{},{},{},{},{},{},{}{}\n", one.size.width, one.size.height, rule,
                            to_string(sweep_.boundary), one.density, point.generation, one.runs, point.mean,
                            one.runs > 1 ? fmt::format("{}", point.standard_error) : "", randomness);
        }
    }
    return text;
}

std::string SweepSums::censuses_csv() const {
    std::string text =
        "width,height,rule,initial_density,apgcode,name,count" + randomness_headings(sweep_) + "\n";
    for (const Ensemble& one : ensembles()) {
        const std::string rule = csv_field_of(one.rule);
        const std::string randomness = randomness_fields(sweep_, one.synchrony, one.noise);
        for (const CensusRow& row : one.census) {
            text += fmt::format("{},{},{},{},{},{},{}{}\n", one.size.width, one.size.height, rule,
                                one.density, row.apgcode, row.name, row.count, randomness);
        }
    }
    return text;
}

std::string SweepSums::saved() const {
    std::string text;
    for (std::size_t group = 0; group < groups_.size(); ++group) {
        for (std::size_t i = 0; i < generations_.size(); ++i) {
            const auto [sum, squares] = groups_[group].populations[i];
            text += fmt::format("{},{},{},{}\n", group, i, sum, squares);
        }
        for (const CensusRow& row : groups_[group].objects.rows())
            text += fmt::format("{},{},{},{},{}\n", group, row.apgcode, row.count, row.cells, row.name);
    }
    return text;
}

bool SweepSums::restore(std::uint64_t runs, std::span<const std::string> lines) {
    if (runs > sweep_.runs()) return false;
    make_groups(runs);
    for (const std::string& line : lines) {
        const std::vector<std::string_view> fields = split(line, ',');
        const std::uint64_t group = read_whole(fields[0]).value_or(UINT64_MAX);
        if (fields.size() < 4 || group >= groups_.size()) return false;
        const auto first = read_wide(fields[2]);
        const auto second = read_wide(fields[3]);
        if (!first || !second) return false;
        if (fields.size() > 4) {
            groups_[group].objects.add(
                {{std::string(fields[1]), std::string(fields[4]), static_cast<std::uint64_t>(*first),
                  static_cast<std::uint64_t>(*second)}});
            continue;
        }
        const std::uint64_t sample = read_whole(fields[1]).value_or(UINT64_MAX);
        if (sample >= generations_.size()) return false;
        groups_[group].populations[sample] = {*first, *second};
    }
    return true;
}

}  // namespace detail

std::vector<Ensemble> sum_sweep(const Sweep& sweep, const SweepHooks& hooks) {
    detail::check_sweep(sweep);
    detail::SweepSums sums(sweep);
    const auto add = [&](std::span<const SweepRow> rows) {
        sums.add(rows);
        if (hooks.rows) hooks.rows(rows);
    };
    if (run_sweep(sweep, {add, hooks.cancelled}) < sweep.runs())
        throw CancelledError(fmt::format("stopped after {} of {} runs", sums.runs(), sweep.runs()));
    return sums.ensembles();
}

}  // namespace life_hpc
