#include <algorithm>

#include "engine/base/format.hpp"
#include "engine/base/tuning.hpp"
#include "life_hpc/job.hpp"
#include "python/binding/binding.hpp"

namespace life_hpc::python {
namespace {

using Box = std::tuple<std::int64_t, std::int64_t, std::int64_t, std::int64_t>;
using Places = nb::ndarray<std::int64_t, nb::shape<-1, 2>, nb::c_contig, nb::device::cpu>;
using Release = nb::call_guard<Unlocked>;

Rect rect_of(const Box& box) {
    return std::apply([](auto... sides) { return Rect{sides...}; }, box);
}
std::span<const Point> points_of(const Places& places) {
    return {reinterpret_cast<const Point*>(places.data()), places.shape(0)};
}
std::string path_of(const nb::bytes& name) {
    detail::require_some_memory();
    return {name.c_str(), name.size()};
}
CellPacking packing_of(bool packed) { return packed ? CellPacking::bits : CellPacking::bytes; }

Simulation empty_simulation(const Placement& placement, const Source& draws, const Options& options) {
    const Boundary boundary = placement.boundary.value_or(Boundary::torus);
    const auto [width, height] = placement.size.value_or(Size{});
    return Simulation(boundary == Boundary::open ? Board::open_plane() : Board(width, height, boundary),
                      placement.rule.value_or(Rule()), options, 0, draws.randomness());
}

std::pair<Simulation, std::vector<nb::str>> load(const nb::bytes& name, const Placement& placement,
                                                 Source source, const Options& options, bool is_text) {
    source.input = path_of(name);
    source.input_is_text = is_text;
    source.placement = placement;
    std::vector<Message> warnings;
    const auto start = [&] {
        const Unlocked unlocked;
        return start_simulation(source, options,
                                [&](const Message& warning) { warnings.push_back(warning); });
    };
    std::pair<Simulation, std::vector<nb::str>> loaded(start(), std::vector<nb::str>());
    for (const Message& warning : warnings) loaded.second.push_back(with_keywords(warning));
    return loaded;
}

/// A `cancelled` hook that reports the generations from now on, and throws what a signal raises.
std::function<bool()> attending(Unlocked& unlocked, const Simulation& simulation, const Report& report) {
    return [&, first = simulation.generation()] {
        unlocked.attend(
            report, static_cast<double>(simulation.generation() - std::min(first, simulation.generation())));
        return false;
    };
}

RunResult run(Simulation& simulation, const RunGoal& goal, const Report& report, RunHooks hooks = {}) {
    Unlocked unlocked;
    hooks.patience = detail::tuning::prompt_patience;
    hooks.cancelled = attending(unlocked, simulation, report);
    return simulation.run(goal, hooks);
}

void save_animation(Simulation& simulation, const nb::bytes& name, std::optional<std::uint64_t> generations,
                    std::uint64_t every, double fps, const View& view, const Report& report) {
    const std::string path = path_of(name);
    Unlocked unlocked;
    animate(path, simulation, {generations, every, fps, view}, attending(unlocked, simulation, report));
}

auto live_points(const Simulation& simulation) {
    std::vector<std::int64_t> coordinates;
    {
        const Unlocked unlocked;
        detail::require_memory(2.0 * sizeof(Point) * static_cast<double>(simulation.population()),
                               "a list of the live cells");
        const std::vector<Point> cells = simulation.board().live_cells();
        coordinates.reserve(2 * cells.size());
        for (const auto [x, y] : cells) coordinates.insert(coordinates.end(), {x, y});
    }
    return as_array(std::move(coordinates));
}

/// As bytes, since a comment need not be UTF-8.
nb::bytes rle_of(const Simulation& simulation) {
    const std::string text = [&] {
        const Unlocked unlocked;
        return to_rle(simulation);
    }();
    return nb::bytes(text.data(), text.size());
}

std::optional<std::pair<std::uint64_t, std::uint64_t>> until_stable(Simulation& simulation,
                                                                    std::uint64_t goal,
                                                                    const Report& report) {
    const std::optional<Cycle> cycle = run(simulation, {goal, true}, report).cycle;
    return cycle ? std::optional(std::pair(cycle->settled_at, cycle->period)) : std::nullopt;
}

/// Each sample's generation and the two halves of its population, from the present to the goal.
auto sample(Simulation& simulation, std::uint64_t goal, std::uint64_t every, const Report& report) {
    std::vector<std::uint64_t> rows;
    const auto add_present = [&] {
        const __uint128_t population = detail::read_wide(simulation.exact_population()).value();
        rows.insert(rows.end(), {simulation.generation(), static_cast<std::uint64_t>(population),
                                 static_cast<std::uint64_t>(population >> 64)});
    };
    const auto add = [&](std::span<const Sample> samples) {
        for (const auto [generation, population] : samples)
            population == UINT64_MAX ? add_present()
                                     : void(rows.insert(rows.end(), {generation, population, 0}));
    };
    add_present();
    run(simulation, {goal}, report,
        {.samples = add, .sampling = sampling_of(every, simulation.generation())});
    if (rows[rows.size() - 3] != goal) add_present();
    return as_array(std::move(rows));
}

/// Likewise its generation, its population and these columns, which are UINT64_MAX where they are not known.
auto sample_columns(Simulation& simulation, std::uint64_t goal, std::uint64_t every,
                    const std::vector<std::string>& names, const Report& report) {
    std::vector<Activity::Column> columns;  // null for the states
    for (const std::string& name : names)
        columns.push_back(name == states_column ? nullptr : Activity::column(name));
    std::vector<std::uint64_t> rows;
    std::uint64_t last = 0;
    const bool has_states = simulation.rule().states() > 2;
    const auto add = [&](std::span<const Activity> samples) {
        for (const Activity& sample : samples) {
            rows.insert(rows.end(), {last = sample.generation, sample.population});
            for (const Activity::Column column : columns) {
                if (!column && has_states) {
                    std::ranges::copy(simulation.board().state_counts(), std::back_inserter(rows));
                } else {
                    rows.push_back(column ? (sample.*column).value_or(UINT64_MAX) : sample.population);
                }
            }
        }
    };
    RunHooks hooks{.sampling = sampling_of(every, simulation.generation())};
    if (std::ranges::count(columns, nullptr) < std::ssize(columns)) {
        hooks.activity = add;
    } else {
        hooks.samples = [&](std::span<const Sample> samples) {
            for (const auto [generation, population] : samples) add({{Activity{generation, population}}});
        };
    }
    if (has_states) hooks.next_stop = std::bind_front(&Sampling::next_after, hooks.sampling);
    add({{simulation.activity()}});
    run(simulation, {goal}, report, hooks);
    if (last != goal) add({{simulation.activity()}});
    return as_array(std::move(rows));
}

}  // namespace

void bind_simulation(nb::module_& module) {
    using namespace nb::literals;
    nb::class_<View>(module, "View")
        .def(
            "__init__",
            [](View* self, const std::optional<Box>& cells, int image_size, bool grid,
               const std::optional<std::string>& colours, bool follow) {
                new (self) View{cells ? std::optional(rect_of(*cells)) : std::nullopt, image_size, grid,
                                colours ? parse_colours(*colours) : std::vector<Colour>(), follow};
            },
            "cells"_a.none(), "image_size"_a, "grid"_a, "colors"_a.none(), "follow"_a);
    nb::class_<Simulation>(module, "Simulation")
        .def_static("empty", empty_simulation)
        .def_static(
            "soup",
            [](const Placement& placement, double density, Source source, const Options& options) {
                source.placement = placement;
                source.density = density;
                return start_simulation(source, options);
            },
            Release())
        .def_static("load", load)
        .def_static("resume",
                    [](const nb::bytes& name, const Options& options) {
                        const std::string path = path_of(name);
                        const Unlocked unlocked;
                        return resume_simulation(path, options);
                    })
        .def("save",
             [](const Simulation& self, const nb::bytes& name, const View& view, bool overwrite) {
                 const std::string path = path_of(name);
                 const Unlocked unlocked;
                 save_simulation(path, self, view, overwrite);
             })
        .def("animate", save_animation, "path"_a, "gens"_a.none(), "every"_a, "fps"_a, "view"_a,
             "report"_a.none())
        .def("to_rle", rle_of)
        .def("points", live_points)
        .def(
            "place",
            [](Simulation& self, const Simulation& other, const Pair& at, int rotate,
               const std::string& flip) {
                self.place(other, {at.first, at.second}, rotate,
                           flip == "x"   ? Flip::x
                           : flip == "y" ? Flip::y
                                         : Flip::none);
            },
            Release())
        .def("copy", &Simulation::copy, Release())
        .def(
            "advance",
            [](Simulation& self, std::uint64_t goal, const Report& report) { run(self, {goal}, report); },
            "goal"_a, "report"_a.none())
        .def("until_stable", until_stable, "goal"_a, "report"_a.none())
        .def("sample", sample, "goal"_a, "every"_a, "report"_a.none())
        .def("sample_columns", sample_columns, "goal"_a, "every"_a, "columns"_a, "report"_a.none())
        .def(
            "read",
            [](const Simulation& self, const Box& box, const Bytes& into, bool packed) {
                self.read_cells(rect_of(box), {into.data(), into.size()}, packing_of(packed));
            },
            "box"_a, "into"_a.noconvert(), "packed"_a, Release())
        .def(
            "write",
            [](Simulation& self, const Box& box, const Bytes& from, bool packed) {
                self.write_cells(rect_of(box), {from.data(), from.size()}, packing_of(packed));
            },
            "box"_a, "cells"_a.noconvert(), "packed"_a, Release())
        .def(
            "read_points",
            [](const Simulation& self, const Places& points, const Bytes& into) {
                self.read_points(points_of(points), {into.data(), into.size()});
            },
            "points"_a.noconvert(), "into"_a.noconvert(), Release())
        .def(
            "write_points",
            [](Simulation& self, const Places& points, const Bytes& from) {
                self.write_points(points_of(points), {from.data(), from.size()});
            },
            "points"_a.noconvert(), "cells"_a.noconvert(), Release())
        .def("randomness",
             [](const Simulation& self) {
                 const auto& [synchrony, chance, noise, seed] = self.randomness();
                 return std::tuple(synchrony, chance.to_string(), noise,
                                   self.randomness().is_none() ? std::nullopt : std::optional(seed));
             })
        .def("population", &Simulation::exact_population, Release())
        .def(
            "digest",
            [](const Simulation& self) {
                return self.has_digest() ? std::optional(detail::format_digest(self.digest())) : std::nullopt;
            },
            Release())
        .def(
            "live_box",
            [](const Simulation& self) {
                const auto [x, y, width, height] = self.board().live_box();
                return Box{x, y, width, height};
            },
            Release())
        .def("generation", &Simulation::generation)
        .def("algorithm", &Simulation::algorithm)
        .def("reached_edge", &Simulation::reached_edge)
        .def("is_inverted", &Simulation::is_inverted)
        .def("rule", [](const Simulation& self) { return self.rule().to_string(); })
        .def("states", [](const Simulation& self) { return self.rule().states(); })
        .def("corner",
             [](const Simulation& self) {
                 return Pair{self.board().area().x, self.board().area().y};
             })
        .def("boundary",
             [](const Simulation& self) { return std::string(to_string(self.board().boundary())); })
        .def("size", [](const Simulation& self) {
            return Pair{self.board().width(), self.board().height()};
        });
}

}  // namespace life_hpc::python
