// These alone know which algorithms there are, and what each can do.
#pragma once

#include "engine/backends/algorithm.hpp"
#include "kernels/kernel.hpp"

namespace life_hpc::detail {

/// Throws InputError unless the options can be used on this machine.
void check_options(const Options& options);
/// For options that have passed that: throws InputError unless their algorithm can hold such a board.
void check_algorithm_suits(const Options& options, const Topology& topology);

const kernels::Kernel& kernel_for(const Options& options);
std::unique_ptr<Algorithm> choose_algorithm(TileMap& map, const Setup& setup);
/// The options for one of so many runs that go side by side, which divide HashLife's memory.
Options share_of(Options options, int runs, const Topology& topology);
/// For many small finite boards of one shape.
void advance_small_boards(std::span<Board> boards, const Setup& setup, std::uint64_t generations);

}  // namespace life_hpc::detail
