#pragma once

#include <span>

#include "engine/board/tile_map.hpp"
#include "kernels/kernel.hpp"

namespace life_hpc::detail {

/// Small boards of one shape, a bit of each of the kernel's vectors for each, on the calling thread. Nothing
/// sleeps, and a vector costs the same however few boards it has.
class SideBySide {
public:
    static bool can_hold(const Topology& topology, const kernels::Kernel& kernel) {
        return kernel.run_side_by_side && (topology.is_torus() || topology.boundary() == Boundary::dead);
    }
    static int capacity(const kernels::Kernel& kernel) { return 64 * kernel.lanes; }

    SideBySide(const Topology& topology, const kernels::Kernel& kernel);

    /// One for all boards, or a Life-like one for each.
    void set_rules(std::span<const Rule> rules);
    void advance(std::uint64_t generations);

    void load(int place, const TileMap& board);
    void store(int place, TileMap& board) const;
    /// In CellPacking::bytes.
    void load(int place, const std::uint8_t* cells);
    void store(int place, std::uint8_t* cells) const;

private:
    std::size_t index(int place, int x) const { return x / tile_side * block_words_ + place * height_; }

    const kernels::Kernel& kernel_;
    const int width_;
    const int height_;
    const bool wraps_;
    const std::ptrdiff_t block_words_;
    std::vector<Word> rows_;
    std::shared_ptr<const kernels::CompiledRule> rule_;
    std::vector<kernels::RuleMasks> rule_of_each_;
    kernels::Scratch scratch_;
};

}  // namespace life_hpc::detail
