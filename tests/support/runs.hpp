#pragma once

#include "engine/io/checkpoint/file.hpp"
#include "life_hpc/simulation.hpp"

namespace life_hpc::test {

/// The first repeat within `cap` more generations.
inline std::optional<Cycle> until_stable(Simulation& simulation, std::uint64_t cap = UINT64_MAX) {
    const std::uint64_t now = simulation.generation();
    return simulation.run({now + std::min(cap, UINT64_MAX - now), true}).cycle;
}
inline std::optional<Cycle> until_stable(Simulation&& simulation, std::uint64_t cap = UINT64_MAX) {
    return until_stable(simulation, cap);
}

/// A checkpoint without its arrays, written and read with no run behind it.
struct SavedBoard {
    Board board;
    Rule rule;
    std::uint64_t generation = 0;
    detail::Origin origin;
};

inline void save_board(const std::filesystem::path& path, const Board& board, const Rule& rule,
                       std::uint64_t generation, const detail::Origin& origin = {}, int threads = 0) {
    detail::write_checkpoint(path, {board, rule, generation, origin}, threads);
}

inline SavedBoard load_board(const std::filesystem::path& path, int threads = 0) {
    const detail::CheckpointReader reader(path);
    const detail::CheckpointHeader& header = reader.header();
    return {reader.board(threads), header.model.rule, header.generation, header.origin};
}

}  // namespace life_hpc::test
