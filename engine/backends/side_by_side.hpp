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
        return kernel.run_side_by_side && topology.is_torus_or_dead();
    }
    static int capacity(const kernels::Kernel& kernel) { return 64 * kernel.lanes; }

    SideBySide(const Topology& topology, const kernels::Kernel& kernel);

    /// One for all boards, or a Life-like one for each.
    void set_rules(std::span<const Rule> rules);
    void advance(std::uint64_t generations);

    void load(int place, const TileMap& board);
    void store(int place, TileMap& board) const;
    /// The first so many boards in CellPacking::bytes, each `stride` bytes after the last.
    void load(int boards, const std::uint8_t* cells, std::size_t stride);
    void store(int boards, std::uint8_t* cells, std::size_t stride) const;

private:
    std::size_t index(int place, int x) const { return x / tile_side * block_words_ + place * height_; }
    /// Boards without gaps between them are converted as one tall board.
    int boards_at_once(int boards, std::size_t stride) const {
        return stride == std::size_t(width_) * height_ ? boards : 1;
    }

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
