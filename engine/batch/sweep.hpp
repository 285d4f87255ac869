#pragma once

#include <algorithm>

#include "life_hpc/sweep.hpp"

namespace life_hpc::detail {

/// Throws InputError unless all of its runs can be done here.
void check_sweep(const Sweep& sweep);

/// run_sweep(), once it is checked.
std::uint64_t do_runs(const Sweep& sweep, const SweepHooks& hooks, std::uint64_t first);

/// In any run.
bool has_randomness(const Sweep& sweep);
/// As a field of a CSV, in quotes if it has commas.
std::string csv_field_of(const Rule& rule);
inline Randomness randomness_of(const Sweep& sweep, const SweepRow& row) {
    return {row.synchrony, sweep.chance, row.noise, row.soup.seed};
}
inline bool has_column(const Sweep& sweep, std::string_view name) {
    return std::ranges::count(sweep.columns, name) != 0;
}

/// The last columns of each table, for the randomness that the sweep names. Each has a comma before it.
std::string randomness_headings(const Sweep& sweep);
std::string randomness_fields(const Sweep& sweep, double synchrony, double noise);

/// A run's row with no results yet.
SweepRow row_for(const Sweep& sweep, std::uint64_t run);

inline RunGoal goal_of(const Sweep& sweep) {
    return {sweep.generations.value_or(sweep.until_stable ? UINT64_MAX : 0), sweep.until_stable};
}

}  // namespace life_hpc::detail
