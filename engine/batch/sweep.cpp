#include <utility>

#include "engine/batch/sweep.hpp"

#include "engine/analysis/cycle_search.hpp"
#include "engine/backends/table.hpp"
#include "engine/base/format.hpp"
#include "engine/board/soup.hpp"

namespace life_hpc {
namespace detail {

namespace {

std::uint64_t count_of(const std::vector<double>& values) { return std::max<std::size_t>(values.size(), 1); }

Rule rule_of(const Sweep& sweep, std::uint64_t index) {
    return sweep.rule_numbers
               ? Rule::from_number(static_cast<std::uint32_t>(sweep.rule_numbers->first + index))
               : sweep.rules[index];
}

/// Each value of each list, rather than all their combinations.
void check_models(const Sweep& sweep) {
    const Topology topology = Topology::around({1, 1}, sweep.boundary);
    const auto check = [&](const Randomness& randomness) {
        // Among numbers, the first two have a B0 rule if any has.
        for (std::uint64_t i = 0;
             i < std::min<std::uint64_t>(sweep.rule_count(), sweep.rule_numbers ? 2 : UINT64_MAX); ++i) {
            const Model model{rule_of(sweep, i), topology, randomness};
            model.check();
            if (i == 0 || !model.has_one_table()) choose_backend({model, sweep.options});
            if (sweep.until_stable) check_can_settle(model);
            if (sweep.census) check_census(model);
        }
    };
    check(randomness_of(sweep, row_for(sweep, 0)));
    for (const double synchrony : sweep.synchronies) check({.synchrony = synchrony});
    for (const double noise : sweep.noises) check({.noise = noise});
}

}  // namespace

bool has_randomness(const Sweep& sweep) {
    return std::ranges::count(sweep.synchronies, 1) != std::ssize(sweep.synchronies) ||
           !sweep.chance.empty() || std::ranges::count(sweep.noises, 0) != std::ssize(sweep.noises);
}

std::string csv_field_of(const Rule& rule) {
    std::string text = rule.to_string();
    return has_any_of(text, ",") ? '"' + text + '"' : text;
}

std::string randomness_headings(const Sweep& sweep) {
    return fmt::format("{}{}{}", sweep.synchronies.empty() ? "" : ",synchrony",
                       sweep.chance.empty() ? "" : ",chance", sweep.noises.empty() ? "" : ",noise");
}

std::string randomness_fields(const Sweep& sweep, double synchrony, double noise) {
    std::string text;
    if (!sweep.synchronies.empty()) text += fmt::format(",{}", synchrony);
    if (!sweep.chance.empty()) text += "," + sweep.chance.to_string(" ");
    if (!sweep.noises.empty()) text += fmt::format(",{}", noise);
    return text;
}

void check_sweep(const Sweep& sweep) {
    sweep.runs();
    for (const auto [first, count, step] : sweep.seeds) {
        if (count > 1 && (step == 0 || count - 1 > (UINT64_MAX - first) / step))
            refuse("the seeds from {} have a step of 0, or pass 2^64", first);
    }
    const Topology topology = Topology::around({1, 1}, sweep.boundary);
    if (sweep.rule_numbers) Rule::from_number(sweep.rule_numbers->last);
    check_models(sweep);
    for (const std::string& name : sweep.columns) {
        if (name != "activity" && name != "damage")
            refuse("`columns` takes activity and damage, not {}", excerpt(name));
        if (std::ranges::count(sweep.columns, name) > 1) refuse("`columns` has {} twice", name);
    }
    for (const double density : sweep.densities) check_soup(TileMap(topology), {1, 1}, density);
    const double densest = *std::max_element(sweep.densities.begin(), sweep.densities.end());
    for (const Size size : sweep.sizes) {
        const Topology board = Topology::around(size, sweep.boundary);
        const Model model{rule_of(sweep, 0), board};  // as a temporary, GCC 12 takes it for uninitialised
        choose_backend({model, sweep.options});
        check_soup(TileMap(board), size, densest);
    }
    if (sweep.until_stable && sweep.sampling)
        refuse("a sweep's `stats` needs runs of one length, so it cannot go with `until_stable`");
    if (sweep.until_stable && !sweep.generations && topology.endless())
        refuse(
            "a sweep with `until_stable` on {} needs `gens`, since escaping gliders never "
            "repeat",
            topology.in_words());
}

SweepRow row_for(const Sweep& sweep, std::uint64_t run) {
    const auto next_place = [&run](std::uint64_t count) { return std::exchange(run, run / count) % count; };
    const auto next_value = [&](const std::vector<double>& values, double usual) {
        return values.empty() ? usual : values[next_place(values.size())];
    };
    std::uint64_t seed = next_place(sweep.seed_count());
    auto range = sweep.seeds.begin();
    for (; seed >= range->count; ++range) seed -= range->count;
    SweepRow row;
    row.noise = next_value(sweep.noises, row.noise);
    row.synchrony = next_value(sweep.synchronies, row.synchrony);
    row.soup = {next_value(sweep.densities, 0), range->first + seed * range->step};
    row.rule = rule_of(sweep, next_place(sweep.rule_count()));
    row.size = sweep.sizes[run];
    return row;
}

}  // namespace detail

std::uint64_t Sweep::rule_count() const {
    if (!rule_numbers) return rules.size();
    return rule_numbers->last < rule_numbers->first
               ? 0
               : rule_numbers->last - rule_numbers->first + std::uint64_t{1};
}

std::uint64_t Sweep::seed_count() const {
    std::uint64_t count = 0;
    for (const SeedRange& range : seeds)
        count = std::min(count + std::min(range.count, max_runs + 1), max_runs + 1);
    return count;
}

std::uint64_t Sweep::runs() const {
    using detail::count_of;
    const double for_a_rule = static_cast<double>(sizes.size() * densities.size()) *
                              static_cast<double>(count_of(synchronies) * count_of(noises));
    const double combinations = for_a_rule * static_cast<double>(rule_count());
    const double total = combinations * static_cast<double>(seed_count());
    if (total == 0) throw InputError("a sweep needs a size, a rule, a density and a seed");
    if ((rule_numbers && !sampling && !census ? for_a_rule : combinations) > max_combinations ||
        total > max_runs)
        detail::refuse(
            "a sweep can have at most {} combinations of size, rule, density, synchrony and noise, and {} "
            "runs",
            max_combinations, max_runs);
    return static_cast<std::uint64_t>(total);
}

std::uint64_t run_sweep(const Sweep& sweep, const SweepHooks& hooks, std::uint64_t first) {
    detail::check_sweep(sweep);
    if (first > sweep.runs()) detail::refuse("cannot begin at run {} of {}", first, sweep.runs());
    try {
        return detail::do_runs(sweep, hooks, first);
    } catch (const TooLargeError& error) {  // by now it is a failed run, not bad input
        throw OutOfMemoryError(error.message());
    } catch (const InputError& error) {
        throw ResourceError(error.message());
    }
}

}  // namespace life_hpc
