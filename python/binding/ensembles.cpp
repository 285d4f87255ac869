#include "life_hpc/sweep.hpp"
#include "python/binding/binding.hpp"

namespace life_hpc::python {
namespace {

void evolve(const Bytes& cells, const Placement& placement, std::uint64_t generations, const Options& options,
            const Report& report) {
    constexpr double cell_updates_in_a_moment = 1e7;
    const Stack stack{{cells.data(), cells.size()},
                      placement.size.value_or(Size{}),
                      placement.boundary.value_or(Boundary::torus),
                      placement.rule.value_or(Rule())};
    if (static_cast<double>(cells.size()) * static_cast<double>(generations) < cell_updates_in_a_moment) {
        const Unlocked unlocked;
        return advance_stack(stack, generations, options);
    }
    supervise(report, [&](Task& task) {
        advance_stack(stack, generations, options, task.is_cancelled,
                      [&](double share) { task.done += share; });
    });
}

using Seeds = std::vector<std::tuple<std::uint64_t, std::uint64_t, std::uint64_t>>;

void make_sweep(Sweep* self, const std::vector<Pair>& sizes, const std::vector<std::string>& rules,
                const std::vector<double>& densities, const Seeds& seeds, const std::string& boundary,
                std::optional<std::uint64_t> generations, bool until_stable, const Options& options) {
    Sweep plan{{}, {}, densities, {}, parse_boundary(boundary), generations, until_stable, options};
    for (const auto& [width, height] : sizes) plan.sizes.push_back({width, height});
    for (const std::string& rule : rules) plan.rules.push_back(Rule::parse(rule));
    for (const auto& [first, count, step] : seeds) plan.seeds.push_back({first, count, step});
    new (self) Sweep(plan);
}

std::vector<Ensemble> ensembles_of(const Sweep& plan, const Report& report) {
    std::vector<Ensemble> ensembles;
    supervise(report, [&](Task& task) {
        const auto count = [&](std::span<const SweepRow> rows) {
            task.done += static_cast<double>(rows.size());
        };
        ensembles = sum_sweep(plan, {count, task.is_cancelled});
    });
    return ensembles;
}

/// These two give the rows of the command's files.
auto sweep_stats(Sweep plan, std::uint64_t every, const Report& report) {
    plan.sampling = sampling_of(every, 0);
    nb::typed<nb::list, nb::any> rows;
    for (const Ensemble& one : ensembles_of(plan, report)) {
        const nb::object rule = nb::cast(one.rule.to_string());
        for (const MeanDensity& point : one.curve)
            rows.append(nb::make_tuple(one.size.width, one.size.height, rule, to_string(plan.boundary).data(),
                                       one.density, point.generation, one.runs, point.mean,
                                       point.standard_error));
    }
    return rows;
}

auto sweep_census(Sweep plan, const Report& report) {
    plan.census = true;
    nb::typed<nb::list, nb::any> rows;
    for (const Ensemble& one : ensembles_of(plan, report)) {
        for (const CensusRow& row : one.census)
            rows.append(nb::make_tuple(one.size.width, one.size.height, one.rule.to_string(), one.density,
                                       row.apgcode, row.name, row.count));
    }
    return rows;
}

/// The rules and the boundary as the CSV spells them, and five numbers for each run: generation, population,
/// digest, and settled_at and period, which is 0 without a repeat.
auto sweep(const Sweep& plan, const Report& report) {
    std::vector<std::string> names;
    for (const Rule& rule : plan.rules) names.push_back(rule.to_string());
    std::vector<std::uint64_t> results;
    supervise(report, [&](Task& task) {
        const auto add = [&](std::span<const SweepRow> rows) {
            for (const SweepRow& row : rows) {
                const Cycle cycle = row.cycle.value_or(Cycle());
                results.insert(results.end(),
                               {row.generation, row.population, row.digest, cycle.settled_at, cycle.period});
            }
            task.done += static_cast<double>(rows.size());
        };
        run_sweep(plan, {add, task.is_cancelled});
    });
    return std::tuple(names, std::string(to_string(plan.boundary)), as_array(std::move(results)));
}

}  // namespace

void bind_ensembles(nb::module_& module) {
    using namespace nb::literals;
    module.def("evolve", evolve, "cells"_a.noconvert(), "placement"_a, "generations"_a, "options"_a,
               "report"_a.none());
    nb::class_<Sweep>(module, "Sweep")
        .def("__init__", make_sweep, "sizes"_a, "rules"_a, "densities"_a, "seeds"_a, "boundary"_a,
             "generations"_a.none(), "until_stable"_a, "options"_a);
    module.def("sweep", sweep, "plan"_a, "report"_a.none());
    module.def("sweep_stats", sweep_stats, "plan"_a, "every"_a, "report"_a.none());
    module.def("sweep_census", sweep_census, "plan"_a, "report"_a.none());
}

}  // namespace life_hpc::python
