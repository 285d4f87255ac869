#include "engine/backends/table.hpp"

#include "engine/backends/opencl/gpu_stepper.hpp"
#include "engine/backends/plane_switcher.hpp"
#include "engine/backends/tiles/chance/chance_stepper.hpp"
#include "engine/backends/tiles/together.hpp"
#include "engine/base/format.hpp"
#include "engine/base/threads.hpp"

namespace life_hpc {
namespace detail {
namespace {

/// For a refusal: what sets the model's rule apart from those of one table. Empty if nothing does.
std::string unusual_rule(const Model& model) {
    const std::string rule = model.rule.to_string();
    if (model.rule.range() > 1) return fmt::format("{}, which has a range of {}", rule, model.rule.range());
    if (model.rule.states() > 2) return fmt::format("{}, which has {} states", rule, model.rule.states());
    return model.holds_difference() ? fmt::format("the B0 rule {} on {}", rule, model.topology.in_words())
                                    : "";
}

Message why_not_shared(const Model& model) {
    if (model.rule.states() > 2)
        return compose("life-hpc-mpi runs two states, not {}: use life-hpc", unusual_rule(model));
    // A band's neighbours would be bands far away, or all of them.
    if (model.topology.gluing().sides == Edges::twisted)
        return compose("life-hpc-mpi cannot share {}, whose sides are twisted: use life-hpc",
                       model.topology.in_words());
    return {};
}

Message why_no_census(const Model& model) {
    if (const std::string rule = unusual_rule(model); !rule.empty())
        return compose("objects cannot be counted or identified under {}", rule);
    if (model.topology.is_plane() || model.topology.is_torus_or_dead()) return {};
    return compose("objects cannot be counted on {}: they need a torus, dead edges or the open plane",
                   model.topology.in_words());
}

Message why_not_tiles(const Setup& setup) {
    const Model& model = setup.model;
    if (Message cause = setup.processes > 1 ? why_not_shared(model) : ""; !cause.empty()) return cause;
    if (Message cause = setup.searches_soups ? why_no_census(model) : ""; !cause.empty()) return cause;
    if (setup.counts_turnover && model.rule.states() > 2)
        return compose("`stats_columns` can count states, but not births, deaths or activity, under {}",
                       unusual_rule(model));
    if (!model.randomness.is_none() && !model.has_one_table())
        return compose("{} cannot go with {}", setting_of(model.randomness), unusual_rule(model));
    if (!model.randomness.is_none() && !model.topology.is_torus_or_dead())
        return compose("{} needs a torus or dead edges, not {}", setting_of(model.randomness),
                       model.topology.in_words());
    if (setup.options.memory == 0) return {};
    if (model.rule.range() > 1)
        return compose("`memory` is for HashLife, which cannot run {}", unusual_rule(model));
    return compose("`memory` is for HashLife, {}",
                   model.topology.is_plane() ? "not for tiles" : "which needs the open plane");
}

Message why_not_hashlife(const Setup& setup) {
    if (!setup.options.tracking) return compose("`tracking=off` is for tiles, not for `algorithm=hashlife`");
    if (setup.counts_turnover) return compose("`stats_columns` needs tiles, not `algorithm=hashlife`");
    if (setup.searches_soups) return compose("a search runs on tiles, not on `algorithm=hashlife`");
    if (setup.model.rule.range() > 1)
        return compose("`algorithm=hashlife` cannot run {}", unusual_rule(setup.model));
    if (setup.model.topology.is_plane()) return {};
    return compose("`algorithm=hashlife` needs the open plane, not {}, which runs on tiles",
                   setup.model.topology.in_words());
}

Message why_not_gpu(const Setup& setup) {
    if (setup.options.algorithm == "auto") return "nobody has timed it on a GPU yet";
    const Topology& topology = setup.model.topology;
    if (!setup.model.randomness.is_none())
        return compose("{} runs on tiles, not on `algorithm=gpu`", setting_of(setup.model.randomness));
    if (!setup.model.has_one_table())
        return compose("`algorithm=gpu` cannot run {}", unusual_rule(setup.model));
    if (setup.options.memory != 0) return compose("`memory` is for HashLife, not for `algorithm=gpu`");
    if (setup.searches_soups) return compose("a search runs on tiles, not on `algorithm=gpu`");
    if (!topology.is_torus_or_dead())
        return compose("`algorithm=gpu` needs a torus or dead edges, and this board is {}",
                       to_string(topology.boundary()));
    check_device_for(setup);
    return {};
}

Message why_not_both(const Setup& setup) {
    const Rule& rule = setup.model.rule;
    const bool needs_tiles =
        setup.searches_soups || rule.range() > 1 || (setup.counts_turnover && rule.states() > 2);
    return setup.model.topology.is_plane() && !needs_tiles ? "" : "only tiles can run it";
}

template <class Made>
std::unique_ptr<Algorithm> make(TileMap& map, const Setup& setup) {
    auto algorithm = std::make_unique<Made>(map, setup, kernel_for(setup));
    if (algorithm->tree()) map.clear();
    return algorithm;
}

std::unique_ptr<Algorithm> make_on_tiles(TileMap& map, const Setup& setup) {
    return setup.model.randomness.is_none() ? make<TileStepper>(map, setup) : make<ChanceStepper>(map, setup);
}

constexpr std::array backends{
    Backend{"", why_not_both, make<PlaneSwitcher>, HashLife::memory_for},
    Backend{"tiles", why_not_tiles, make_on_tiles, nullptr, advance_together},
    Backend{"hashlife", why_not_hashlife, make<HashLife>, HashLife::memory_for},
    Backend{"gpu", why_not_gpu,
            [](TileMap& map, const Setup& setup) { return make_gpu_stepper(map, setup); }},
};

}  // namespace

const kernels::Kernel& find_kernel(std::string_view name) {
    for (const kernels::Kernel* kernel : kernels::supported_kernels()) {
        if (name.empty() || name == kernel->name) return *kernel;
    }
    refuse("no kernel '{}' on this processor, which can run: {}", name, join(available_kernels(), ", "));
}

const kernels::Kernel& kernel_for(const Setup& setup) {
    const kernels::Kernel& kernel = find_kernel(setup.options.kernel);
    const Rule& rule = setup.model.rule;
    return setup.compiles_rule || !rule.is_life_like() || rule == Rule() ? kernel : without_compiler(kernel);
}

void check_options(const Options& options) {
    static const std::vector<std::string> names = available_algorithms();
    if (std::ranges::count(names, options.algorithm) == 0)
        refuse("unknown algorithm {}: use {}", excerpt(options.algorithm), one_of(names));
    if (options.memory != 0 && options.memory < least_memory)
        refuse("`memory` must be at least 1M, not {} bytes", options.memory);
    if (options.device && options.algorithm != "gpu") refuse("`device` needs `algorithm=gpu`");
    resolve_threads(options.threads);
    find_kernel(options.kernel);
}

void check_census(const Model& model) {
    model.check();
    if (const Message cause = why_no_census(model); !cause.empty()) throw InputError(cause);
}

const Backend& choose_backend(const Setup& setup) {
    check_options(setup.options);
    setup.model.check();
    Message first_cause;
    for (const Backend& backend : backends) {
        if (setup.options.algorithm != "auto" && setup.options.algorithm != backend.name) continue;
        const Message cause = backend.why_not(setup);
        if (cause.empty()) return backend;
        if (first_cause.empty() && !backend.name.empty()) first_cause = cause;
    }
    throw InputError(first_cause);
}

}  // namespace detail

std::vector<std::string> available_algorithms() {
    std::vector<std::string> names{"auto"};
    for (const detail::Backend& backend : detail::backends) {
        if (!backend.name.empty()) names.emplace_back(backend.name);
    }
    return names;
}

std::vector<std::string> available_kernels() {
    std::vector<std::string> names;
    for (const kernels::Kernel* kernel : kernels::supported_kernels()) names.emplace_back(kernel->name);
    return names;
}

}  // namespace life_hpc
