#include "life_hpc/search.hpp"
#include "python/binding/binding.hpp"

namespace life_hpc::python {
namespace {

using Counts = nb::typed<nb::dict, nb::str, nb::int_>;
using Facts = nb::typed<nb::dict, nb::str, nb::any>;

Counts dict_of(const Census& census) {
    Counts counts;
    for (const CensusRow& row : census) counts[row.apgcode.c_str()] = row.count;
    return counts;
}

Counts census(const Simulation& simulation, const Options& options) {
    Census found;
    supervise({}, [&](Task& task) {
        found = take_census(simulation.board(), simulation.rule(), options, task.is_cancelled);
    });
    return dict_of(found);
}

Facts identity_of(const Simulation& simulation, const std::optional<std::string>& rule_text,
                  std::uint64_t cap, const Options& options, const Report& report) {
    const Rule rule = rule_text ? Rule::parse(*rule_text) : simulation.rule();
    Identity identity;
    supervise(report, [&](Task& task) {
        identity = identify(simulation.board(), rule, cap, options, [&](std::uint64_t generation) {
            task.done = static_cast<double>(generation);
            return task.cancelled.load();
        });
    });
    Facts facts;
    identity.for_each_fact(rule, [&]<class Value>(const char* name, const Value& value) {
        if constexpr (std::is_same_v<Value, Census>) {
            facts[name] = dict_of(value);
        } else {
            facts[name] = value;
        }
    });
    return facts;
}

auto search(const nb::bytes& seed, std::uint64_t soups, const std::string& rule, const std::string& symmetry,
            const Options& options, const Report& report) {
    const Search plan{{seed.c_str(), seed.size()}, soups, Rule::parse(rule), options, symmetry};
    std::vector<std::tuple<std::string, std::string, std::uint64_t, std::uint64_t>> rows;
    supervise(report, [&](Task& task) {
        const SearchHooks hooks{[&](std::uint64_t done) { task.done = static_cast<double>(done); },
                                task.is_cancelled};
        for (const SearchRow& row : run_search(plan, hooks))
            rows.emplace_back(row.apgcode, row.name, row.count, row.first_soup);
    });
    return rows;
}

}  // namespace

void bind_objects(nb::module_& module) {
    using namespace nb::literals;
    module.def("census", census);
    module.def("identify", identity_of, "simulation"_a, "rule"_a.none(), "cap"_a, "options"_a,
               "report"_a.none());
    module.def("search", search, "seed"_a, "soups"_a, "rule"_a, "symmetry"_a, "options"_a, "report"_a.none());
    module.def("search_soup", [](const nb::bytes& seed, std::uint64_t number, const std::string& rule,
                                 const std::string& symmetry, const Options& options) {
        return Simulation(search_soup({seed.c_str(), seed.size()}, number, symmetry), Rule::parse(rule),
                          options);
    });
}

}  // namespace life_hpc::python
