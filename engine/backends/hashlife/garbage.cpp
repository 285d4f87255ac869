#include "engine/backends/hashlife/garbage.hpp"

#include <vector>

namespace life_hpc::detail {
namespace {

/// Which of a set's items stay, and their numbers afterwards.
class Survivors {
public:
    explicit Survivors(std::uint32_t items) : groups_(items / 32 + 1) { mark(0); }

    bool has(std::uint32_t number) const { return (groups_[number / 32].marks >> number % 32 & 1) != 0; }
    void mark(std::uint32_t number) { groups_[number / 32].marks |= 1U << number % 32; }

    /// Moves them to the front, and returns their count.
    template <class Set>
    std::uint32_t gather(Set& set) {
        std::uint32_t count = 0;
        for (std::size_t group = 0; group < groups_.size(); ++group) {
            groups_[group].before = count;
            for_each_bit(groups_[group].marks, [&](int bit) { set[count++] = set[32 * group + bit]; });
        }
        return count;
    }
    std::uint32_t new_number(std::uint32_t number) const {
        const Group& group = groups_[number / 32];
        return group.before + std::popcount(group.marks & ((1U << number % 32) - 1));
    }

private:
    struct Group {
        std::uint32_t marks = 0;
        std::uint32_t before = 0;
    };
    std::vector<Group> groups_;
};

}  // namespace

void collect_garbage(Squares& squares, std::span<Square* const> roots, bool all_futures) {
    std::array survivors{Survivors(squares.nodes.size()), Survivors(squares.leaves.size())};
    const auto of_kind = [&](Square square) -> Survivors& { return survivors[square / leaf_flag]; };
    const auto stays = [&](Square square) { return of_kind(square).has(square & ~leaf_flag); };
    const auto renumber = [&](Square& square) {
        square = of_kind(square).new_number(square & ~leaf_flag) | (square & leaf_flag);
    };
    // Both quarters and futures are a level lower, so this goes no deeper than the tree.
    const auto mark = [&](const auto& self, Square square, bool with_futures) -> void {
        of_kind(square).mark(square & ~leaf_flag);
        if ((square & leaf_flag) != 0) return;
        for (const Square part : squares.quarters(square)) {
            if (!stays(part)) self(self, part, all_futures);
        }
        for (const Square future : squares.nodes[square].futures) {
            if (with_futures && future != 0 && !stays(future - 1)) self(self, future - 1, all_futures);
        }
    };
    for (const Square* root : roots) mark(mark, *root, true);

    const std::uint32_t nodes = survivors[0].gather(squares.nodes);
    const std::uint32_t leaves = survivors[1].gather(squares.leaves);
    for (Square node = 1; node < nodes; ++node) {
        for (Square& part : squares.nodes[node].key) renumber(part);
        for (Square& future : squares.nodes[node].futures) {
            if (future == 0) continue;
            Square square = future - 1;
            const bool known = stays(square);
            renumber(square);
            future = known ? square + 1 : 0;
        }
    }
    for (Square* root : roots) renumber(*root);
    squares.nodes.truncate(nodes);
    squares.leaves.truncate(leaves);
}

}  // namespace life_hpc::detail
