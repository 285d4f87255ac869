// Squares of cells, each of which is stored once. One of level n is 2^n cells a side.
//
// Where cells are dying, a square of a leaf's size is a stack of leaves, one for each plane. It is stored as
// a node: {its first leaf, the rest of the stack, 0, stack_mark}. So whatever only follows quarters needs to
// know of none.
#pragma once

#include "engine/board/tile.hpp"
#include "engine/board/unique_set.hpp"
#include "kernels/kernel.hpp"

namespace life_hpc::detail {

using kernels::Leaf;
using kernels::leaf_side;
inline constexpr int leaf_level = 5;
inline constexpr int tile_level = 6;

/// A node's number, or with `leaf_flag` a leaf's. 0 is the empty square of every level.
using Square = std::uint32_t;
inline constexpr Square leaf_flag = 1U << 31;
/// The empty leaf by a number that no true quarter has.
inline constexpr Square stack_mark = leaf_flag;
/// North-west, north-east, south-west, south-east.
using Quarters = std::array<Square, 4>;

inline std::uint64_t mixed(std::uint64_t a, std::uint64_t b) {
    const __uint128_t product = static_cast<__uint128_t>(a ^ 0x9e3779b97f4a7c15) * (b ^ 0xd6e8feb86659fd93);
    return static_cast<std::uint64_t>(product) ^ static_cast<std::uint64_t>(product >> 64);
}

/// In place of a future that a thread has begun to work out. It is a hint, on which nothing relies.
inline constexpr Square claimed = ~Square{0};
inline bool is_known(Square future) { return future - 1 < claimed - 1; }

struct StoredNode {
    Quarters key;
    /// For HashLife: 1 + its middle, after a quarter of its side in generations and after fewer. Else 0, or
    /// `claimed`.
    std::array<Square, 2> futures{};

    static std::uint64_t hash(const Quarters& key) {
        return mixed(key[0] | Word{key[1]} << 32, key[2] | Word{key[3]} << 32);
    }
    static bool same(const Quarters& a, const Quarters& b) {
        const auto first = std::bit_cast<std::array<Word, 2>>(a);
        const auto second = std::bit_cast<std::array<Word, 2>>(b);
        return ((first[0] ^ second[0]) | (first[1] ^ second[1])) == 0;
    }
};

struct StoredLeaf {
    Leaf key;

    static std::uint64_t hash(const Leaf& key);
    static bool same(const Leaf& a, const Leaf& b) {
        std::uint32_t differences = 0;
        for (int y = 0; y < leaf_side; ++y) differences |= a[y] ^ b[y];
        return differences == 0;
    }
};

/// The cells from x, y on.
inline Leaf leaf_in(const Tile& tile, int x, int y) {
    Leaf leaf;
    for (int row = 0; row < leaf_side; ++row) leaf[row] = static_cast<std::uint32_t>(tile.rows[y + row] >> x);
    return leaf;
}

/// A leaf or a stack, of the planes leaf_of(0) to leaf_of(count - 1).
template <class Adder, class LeafOf>
Square add_stack(Adder& adder, int count, const LeafOf& leaf_of) {
    Square rest = 0;
    for (int plane = count - 1; plane >= 0; --plane) {
        const Square leaf = adder.add(leaf_of(plane));
        rest = rest == 0 ? leaf : adder.add(Quarters{leaf, rest, 0, stack_mark});
    }
    return rest;
}

struct Squares {
    UniqueSet<StoredNode> nodes;
    UniqueSet<StoredLeaf> leaves;
    int planes = 1;  ///< no stack is taller

    std::uint64_t bytes() const { return nodes.bytes() + leaves.bytes(); }
    const Quarters& quarters(Square node) const { return nodes[node].key; }
    const Leaf& cells(Square leaf) const { return leaves[leaf & ~leaf_flag].key; }
    /// Of a leaf or a stack.
    const Leaf& cells(Square square, int plane) const;
    Tile tile(const Quarters& four, int plane) const;
    Tile tile(Square node, int plane = 0) const { return tile(quarters(node), plane); }
    /// The quarters of the square of half their side that lies between four nodes, or in one.
    Quarters middle(const Quarters& four) const {
        return {quarters(four[0])[3], quarters(four[1])[2], quarters(four[2])[1], quarters(four[3])[0]};
    }
    /// The nine overlapping squares of half a node's side, row by row.
    [[gnu::always_inline]] std::array<Quarters, 9> ninths(const Quarters& four) const {
        const Quarters nw = quarters(four[0]), ne = quarters(four[1]), sw = quarters(four[2]),
                       se = quarters(four[3]);
        return {nw,
                {nw[1], ne[0], nw[3], ne[2]},
                ne,
                {nw[2], nw[3], sw[0], sw[1]},
                {nw[3], ne[2], sw[1], se[0]},
                {ne[2], ne[3], se[0], se[1]},
                sw,
                {sw[1], se[0], sw[3], se[2]},
                se};
    }
    /// The five of those that are not its quarters.
    [[gnu::always_inline]] std::array<Quarters, 5> between(const Quarters& four) const {
        const std::array<Quarters, 9> all = ninths(four);
        return {all[1], all[3], all[4], all[5], all[7]};
    }

    Square add(const Quarters& four);
    Square add(const Leaf& leaf);
    /// As add_stack().
    template <class LeafOf>
    Square add_leaves(int count, const LeafOf& leaf_of) {
        const Square square = add_stack(*this, count, leaf_of);
        if (square != 0 && (square & leaf_flag) == 0) planes = std::max(planes, count);
        return square;
    }
    /// A tile in each of its planes.
    Square add(std::span<const Tile> tiles);
};

}  // namespace life_hpc::detail
