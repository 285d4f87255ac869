// The vector kernel for many small boards. Each bit of a vector is a board and each vector a cell, so there
// are no margins and no shifts. As in a strip, each generation lands one slot to the left of the last.
#pragma once

#include "kernels/vector/rule_runner.hpp"

namespace life_hpc::kernels {

/// In place of a Layout's column, whose ends adjoin other positions.
template <class Isa>
struct BoardColumn {
    int folds;
    int stride;
    Word joined;  ///< all ones on a torus

    LIFE_HPC_INLINE Vec<Isa> from_above(Vec<Isa> v) const { return v & joined; }
    LIFE_HPC_INLINE Vec<Isa> from_below(Vec<Isa> v) const { return v & joined; }
};

template <class Isa>
class SideBySideRun {
    using V = Vec<Isa>;
    static constexpr int L = lanes<Isa>;
    /// The generations between moves back to the right.
    static constexpr int drift = 32;

public:
    SideBySideRun(const SideBySide& boards, Scratch& scratch)
        : rule_(boards.rule),
          layout_(boards.height, rule_.spare_folds(), true),
          shape_{layout_.folds, layout_.stride, boards.wraps ? ~Word{0} : 0},
          boards_(boards),
          blocks_((boards.width + 63) / 64) {
        const std::size_t vectors = std::size_t(drift + 1 + 64 * blocks_ + 1) * layout_.stride;
        home_ = reinterpret_cast<V*>(scratch.words(vectors * L)) + (drift + 1) * layout_.stride;
        if (!boards.rule_of_each.empty()) rules_.set_rules(boards.rule_of_each);
    }

    void run() {
        for (int block = 0; block < blocks_; ++block)
            layout_.import_block(rows_of(block), home_ + 64 * block * layout_.stride, columns_in(block));
        V* first = home_;
        for (std::uint64_t generation = 0; generation < boards_.generations; ++generation) {
            if (first == home_ - drift * layout_.stride) first = moved_home(first);
            first = step(first);
        }
        for (int block = 0; block < blocks_; ++block)
            layout_.export_block(first + 64 * block * layout_.stride, rows_of(block), columns_in(block));
    }

private:
    Word* rows_of(int block) const { return boards_.rows + block * boards_.block_words; }
    int columns_in(int block) const { return std::min(64, boards_.width - 64 * block); }

    V* moved_home(const V* first) const {
        std::memmove(home_, first, std::size_t(boards_.width) * layout_.stride * sizeof(V));
        return home_;
    }

    /// Returns where the first column is then.
    V* step(V* first) {
        V* const left = first - layout_.stride;
        V* const right = first + boards_.width * layout_.stride;
        for (int y = 0; y < boards_.height; ++y) {
            left[y] = right[y - layout_.stride] & shape_.joined;
            right[y] = first[y] & shape_.joined;
        }
        Lookahead ahead{left};
        rule_.begin_steps(shape_, left);
        if (boards_.rule_of_each.empty()) {
            rule_.step_columns_in(shape_, left, boards_.width, {}, ahead);
        } else {
            run_circuit_on_columns<Isa, AnyRuleCircuit<Isa, RuleOfEachBit<Isa>>>(shape_, rules_, left,
                                                                                 boards_.width, {}, ahead);
        }
        return left;
    }

    RuleRunner<Isa> rule_;
    RuleOfEachBit<Isa> rules_;
    const Layout<Isa> layout_;
    const BoardColumn<Isa> shape_;
    const SideBySide& boards_;
    const int blocks_;
    V* home_;
};

}  // namespace life_hpc::kernels
