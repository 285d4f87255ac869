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

Message why_not_tiles(const Setup& setup) {
    if (!setup.model.randomness.is_none() && setup.model.topology.is_twisted())
        return compose("{} needs a torus or dead edges", setting_of(setup.model.randomness));
    if (setup.options.memory == 0) return {};
    return compose("`memory` is for HashLife, {}",
                   setup.model.topology.endless() ? "not for tiles" : "which needs the open plane");
}

Message why_not_hashlife(const Setup& setup) {
    if (!setup.options.tracking) return compose("`tracking=off` is for tiles, not for `algorithm=hashlife`");
    if (setup.counts_turnover) return compose("`stats_columns` needs tiles, not `algorithm=hashlife`");
    if (setup.searches_soups) return compose("a search runs on tiles, not on `algorithm=hashlife`");
    if (setup.model.topology.endless()) return {};
    return compose("`algorithm=hashlife` needs the open plane, not a {} board: finite boards run on tiles",
                   to_string(setup.model.topology.boundary()));
}

Message why_not_gpu(const Setup& setup) {
    if (setup.options.algorithm == "auto") return "nobody has timed it on a GPU yet";
    const Topology& topology = setup.model.topology;
    if (!setup.model.randomness.is_none())
        return compose("{} runs on tiles, not on `algorithm=gpu`", setting_of(setup.model.randomness));
    if (setup.options.memory != 0) return compose("`memory` is for HashLife, not for `algorithm=gpu`");
    if (setup.searches_soups) return compose("a search runs on tiles, not on `algorithm=gpu`");
    if (!topology.is_torus() && topology.boundary() != Boundary::dead)
        return compose("`algorithm=gpu` needs a torus or dead edges, and this board is {}",
                       to_string(topology.boundary()));
    check_device_for(setup);
    return {};
}

Message why_not_both(const Setup& setup) {
    return setup.model.topology.endless() && !setup.searches_soups ? "" : "only tiles can run it";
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
