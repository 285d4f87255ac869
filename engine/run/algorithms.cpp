#include "engine/run/algorithms.hpp"

#include "engine/base/format.hpp"
#include "engine/base/threads.hpp"
#include "engine/run/plane_switcher.hpp"

namespace life_hpc::detail {

void check_options(const Options& options) {
    if (options.algorithm != "auto" && options.algorithm != "tiles" && options.algorithm != "hashlife")
        refuse("unknown algorithm {}: use auto, tiles or hashlife", excerpt(options.algorithm));
    if (options.memory != 0 && options.algorithm == "tiles")
        refuse("--memory is for HashLife, not for --algorithm tiles");
    if (options.memory != 0 && options.memory < HashLife::least_memory)
        refuse("--memory must be at least 1M, not {} bytes", options.memory);
    if (!options.tracking && options.algorithm == "hashlife")
        refuse("--tracking off is for tiles, not for --algorithm hashlife");
    resolve_threads(options.threads);
    find_kernel(options.kernel);
}

void check_algorithm_suits(const Options& options, const Topology& topology) {
    if (options.memory != 0 && !topology.endless())
        refuse("--memory is for HashLife, which needs the open plane");
    if (options.algorithm == "hashlife" && !topology.endless())
        refuse("--algorithm hashlife needs the open plane, not a {} board: finite boards run on tiles",
               to_string(topology.boundary()));
}

const kernels::Kernel& kernel_for(const Options& options) { return find_kernel(options.kernel); }

std::unique_ptr<Algorithm> choose_algorithm(TileMap& map, const Setup& setup) {
    check_options(setup.options);
    check_algorithm_suits(setup.options, map.topology());
    const kernels::Kernel& kernel = find_kernel(setup.options.kernel);
    if (setup.options.algorithm == "tiles" || !map.topology().endless())
        return std::make_unique<TileStepper>(map.as_own_tiles(), setup, kernel);
    if (setup.options.algorithm == "auto") return std::make_unique<PlaneSwitcher>(map, setup, kernel);
    auto hashlife = std::make_unique<HashLife>(map, setup, kernel);
    map.clear();
    return hashlife;
}

Options share_of(Options options, int runs, const Topology& topology) {
    if (topology.endless() && options.algorithm != "tiles" && runs > 1)
        options.memory = std::max(HashLife::memory_for(options) / runs, HashLife::least_memory);
    return options;
}

void advance_small_boards(std::span<Board> boards, const Setup& setup, std::uint64_t generations) {
    advance_together(boards, setup.rule, find_kernel(setup.options.kernel), generations);
}

}  // namespace life_hpc::detail
