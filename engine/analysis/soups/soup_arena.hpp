// The cells of several soups, which take their sparse steps together.
//
// One soup has some twenty row groups to step, which is mostly waiting: for the list, the gathering, the
// gates and the marks in turn. Several fill that time.
#pragma once

#include "engine/analysis/bitmaps/bitmap_stepper.hpp"

namespace life_hpc::detail {

class SoupArena {
public:
    static constexpr int patches = 8;
    static constexpr int columns = 16;  ///< of a patch; the outer two are spare
    static constexpr int stride = 192;  ///< row groups in a column: three words of bits
    /// A few to spare keep the patches' middles out of each other's cache sets.
    static constexpr int patch_groups = columns * stride + 16;

    explicit SoupArena(BitmapStepper& stepper) : stepper_(stepper) {
        std::fill_n(cells_, groups * kernels::group_rows, 0);
    }

    /// As in a kernels::SparseStep.
    Word* cells() { return cells_; }
    std::uint8_t* marks() { return marks_.data(); }
    /// Where to list the row groups, with some to spare.
    std::uint16_t* list() { return list_.data(); }

    /// Advances those listed. After their changes comes one in no patch.
    const kernels::GroupChange* step(const std::uint16_t* end_of_list,
                                     int generations = kernels::sparse_depth) {
        const std::size_t count = stepper_.sparse_step({list(), end_of_list}, generations, cells(), stride,
                                                       marks(), changes_.data());
        changes_[count] = {groups, 0};
        return changes_.data();
    }

private:
    static constexpr std::size_t groups = std::size_t{patches} * patch_groups;
    static_assert(groups <= UINT16_MAX);

    BitmapStepper& stepper_;
    kernels::Scratch memory_;  // so that no row group lies across two cache lines
    Word* const cells_ = memory_.words(groups * kernels::group_rows);
    std::vector<std::uint8_t> marks_ = std::vector<std::uint8_t>(groups);
    std::vector<std::uint16_t> list_ = std::vector<std::uint16_t>(groups);
    std::vector<kernels::GroupChange> changes_ = std::vector<kernels::GroupChange>(groups);
};

}  // namespace life_hpc::detail
