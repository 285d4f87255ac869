// The back ends, and what each can do. Nothing above this knows which there are.
#pragma once

#include "engine/backends/algorithm.hpp"
#include "kernels/kernel.hpp"

namespace life_hpc::detail {

struct Backend {
    std::string_view name;  ///< for Options::algorithm; empty if only "auto" leads to it
    /// Empty if it can run this.
    Message (*why_not)(const Setup&);
    std::unique_ptr<Algorithm> (*make)(TileMap&, const Setup&);
    /// If not null: what Options::memory comes to on this machine.
    std::uint64_t (*memory_for)(const Options&) = nullptr;
    /// If not null: advances many small boards of one shape on the calling thread, quicker than one by one.
    void (*advance_together)(std::span<Board>, const Rule&, const kernels::Kernel&, std::uint64_t) = nullptr;
};

inline constexpr std::uint64_t least_memory = 1 << 20;

/// An empty name means the best. Throws InputError for one that this processor cannot run.
const kernels::Kernel& find_kernel(std::string_view name);
const kernels::Kernel& kernel_for(const Setup& setup);
/// Throws InputError for options that no run on this machine can use.
void check_options(const Options& options);
/// Throws InputError unless the objects on such a board can be told apart.
void check_census(const Model& model);
/// Checks the whole setup, and returns the back end that it names, or else the first that can run it.
/// Throws InputError.
const Backend& choose_backend(const Setup& setup);

inline std::unique_ptr<Algorithm> make_algorithm(TileMap& map, const Setup& setup) {
    return choose_backend(setup).make(map, setup);
}

}  // namespace life_hpc::detail
