#include <nanobind/stl/variant.h>

#include "life_hpc/sweep.hpp"
#include "python/binding/binding.hpp"

namespace life_hpc::python {
namespace {

using ConstBytes = nb::ndarray<const std::uint8_t, nb::c_contig, nb::device::cpu>;

constexpr double cell_updates_in_a_moment = 1e7;

void evolve(const ConstBytes& source, const Bytes& cells, const Placement& placement, const Source& draws,
            std::uint64_t first, std::uint64_t generations, std::uint64_t every, const Options& options,
            const Report& report) {
    const Stack stack{{cells.data(), cells.size()},
                      placement.size.value_or(Size{}),
                      placement.boundary.value_or(Boundary::torus),
                      placement.rule.value_or(Rule()),
                      draws.randomness(),
                      every,
                      first,
                      {source.data(), source.size()}};
    // With chance, even the smallest board is a simulation of its own.
    const double updates_a_cell = stack.randomness.is_none() ? 1 : 1000;
    if (static_cast<double>(cells.size()) * static_cast<double>(generations) * updates_a_cell <
        cell_updates_in_a_moment) {
        const Unlocked unlocked;
        return advance_stack(stack, generations, options);
    }
    supervise(report, [&](Task& task) {
        advance_stack(stack, generations, options, task.is_cancelled,
                      [&](double share) { task.done += share; });
    });
}

void soups(const Bytes& cells, Pair size, double density, std::uint64_t seed, const Options& options) {
    const auto fill = [&](const std::function<bool()>& cancelled) {
        fill_with_soups({cells.data(), cells.size()}, {size.first, size.second}, {density, seed},
                        options.threads, cancelled);
    };
    if (static_cast<double>(cells.size()) < cell_updates_in_a_moment) {
        const Unlocked unlocked;
        return fill({});
    }
    supervise({}, [&](Task& task) { fill(task.is_cancelled); });
}

using Seeds = std::vector<std::tuple<std::uint64_t, std::uint64_t, std::uint64_t>>;

/// A rule is its name or its number.
void make_sweep(Sweep* self, const std::vector<Pair>& sizes,
                const std::vector<std::variant<std::string, std::uint32_t>>& rules,
                const std::vector<double>& densities, const Seeds& seeds, const std::string& boundary,
                std::optional<std::uint64_t> generations, bool until_stable, const Options& options) {
    Sweep plan{{}, {}, densities, {}, parse_boundary(boundary), generations, until_stable, options};
    for (const auto& [width, height] : sizes) plan.sizes.push_back({width, height});
    for (const auto& rule : rules)
        plan.rules.push_back(rule.index() == 0 ? Rule::parse(std::get<0>(rule))
                                               : Rule::from_number(std::get<1>(rule)));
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

/// These two give the rows of the command's files, each with its synchrony and noise last.
auto sweep_stats(Sweep plan, std::uint64_t every, const Report& report) {
    plan.sampling = sampling_of(every, 0);
    nb::typed<nb::list, nb::any> rows;
    for (const Ensemble& one : ensembles_of(plan, report)) {
        const nb::object rule = nb::cast(one.rule.to_string());
        for (const MeanDensity& point : one.curve)
            rows.append(nb::make_tuple(one.size.width, one.size.height, rule, to_string(plan.boundary).data(),
                                       one.density, point.generation, one.runs, point.mean,
                                       point.standard_error, one.synchrony, one.noise));
    }
    return rows;
}

auto sweep_census(Sweep plan, const Report& report) {
    plan.census = true;
    nb::typed<nb::list, nb::any> rows;
    for (const Ensemble& one : ensembles_of(plan, report)) {
        for (const CensusRow& row : one.census)
            rows.append(nb::make_tuple(one.size.width, one.size.height, one.rule.to_string(), one.density,
                                       row.apgcode, row.name, row.count, one.synchrony, one.noise));
    }
    return rows;
}

/// The rules and the boundary as the CSV spells them, and seven numbers for each run: generation, population,
/// digest; settled_at and period, which is 0 without a repeat; activity and damage, or else UINT64_MAX.
auto sweep(const Sweep& plan, const Report& report) {
    const std::uint64_t runs_a_rule = plan.runs_a_rule();
    std::vector<std::string> names;
    std::vector<std::uint64_t> results;
    supervise(report, [&](Task& task) {
        std::uint64_t done = 0;
        const auto add = [&](std::span<const SweepRow> rows) {
            for (const SweepRow& row : rows) {
                if (done++ % runs_a_rule == 0 && names.size() < plan.rule_count())
                    names.push_back(row.rule.to_string());
                const Cycle cycle = row.cycle.value_or(Cycle());
                results.insert(results.end(),
                               {row.generation, row.population, row.digest, cycle.settled_at, cycle.period,
                                row.activity.value_or(UINT64_MAX), row.damage.value_or(UINT64_MAX)});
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
    module.def("evolve", evolve, "source"_a.noconvert(), "cells"_a.noconvert(), "placement"_a, "draws"_a,
               "first"_a, "generations"_a, "every"_a, "options"_a, "report"_a.none());
    module.def("soups", soups, "cells"_a.noconvert(), "size"_a, "density"_a, "seed"_a, "options"_a);
    nb::class_<Sweep>(module, "Sweep")
        .def("__init__", make_sweep, "sizes"_a, "rules"_a, "densities"_a, "seeds"_a, "boundary"_a,
             "generations"_a.none(), "until_stable"_a, "options"_a)
        .def("choose_rules",
             [](Sweep& self, const nb::bytes& text) {
                 self.choose_rules({text.c_str(), text.size()});
             })
        .def("runs", &Sweep::runs)
        .def_rw("synchronies", &Sweep::synchronies)
        .def_rw("noises", &Sweep::noises)
        .def_rw("columns", &Sweep::columns)
        .def_prop_rw(
            "chance", [](const Sweep& self) { return self.chance.to_string(" "); },
            [](Sweep& self, const std::string& text) { self.chance = Chance::parse(text); });
    module.def("sweep", sweep, "plan"_a, "report"_a.none());
    module.def("sweep_stats", sweep_stats, "plan"_a, "every"_a, "report"_a.none());
    module.def("sweep_census", sweep_census, "plan"_a, "report"_a.none());
}

}  // namespace life_hpc::python
