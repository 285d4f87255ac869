#include "engine/io/checkpoint/stored_tree.hpp"

#include <utility>

namespace life_hpc::detail {
namespace {

template <class Item>
std::vector<std::uint64_t> keys_as_words(const UniqueSet<Item>& set) {
    constexpr std::size_t words = sizeof(Item::key) / sizeof(std::uint64_t);
    std::vector<std::uint64_t> all(set.size() * words);
    for (std::uint32_t i = 0; i < set.size(); ++i)
        std::memcpy(&all[i * words], &set[i].key, sizeof(Item::key));
    return all;
}

/// Calls add(key) for all but the first, and checks that each is new.
template <class Key, class Add>
void read_keys(const std::vector<std::uint64_t>& all, const Add& add) {
    constexpr std::size_t words = sizeof(Key) / sizeof(std::uint64_t);
    for (std::size_t i = 1; i < all.size() / words; ++i) {
        Key key;
        std::memcpy(&key, &all[i * words], sizeof key);
        if ((add(key) & ~leaf_flag) != i) throw BadData("its tree has a square that is empty or repeated");
    }
}

}  // namespace

std::string tree_array(Layer layer, const char* part) {
    return (layer == Layer::cells ? "tree_" : "tree_first_") + std::string(part);
}

bool is_tree_array(const std::string& name) { return name.starts_with("tree_"); }

void add_tree(NamedArrays& arrays, const Quadtree& tree, Layer layer) {
    arrays[tree_array(layer, "leaves")] = keys_as_words(tree.squares->leaves);
    arrays[tree_array(layer, "nodes")] = keys_as_words(tree.squares->nodes);
    arrays[tree_array(layer)] = {tree.root, static_cast<std::uint64_t>(tree.level)};
}

std::shared_ptr<Quadtree> tree_in(NamedArrays arrays, Layer layer, int planes) {
    auto tree = std::make_shared<Quadtree>();
    Squares& squares = *tree->squares;
    std::vector<int> levels{0};
    std::vector<int> heights{0};  // of the nodes that are stacks
    squares.planes = planes;
    const auto is_leaf = [&](std::uint64_t square) {
        return square - leaf_flag - 1 < squares.leaves.size() - 1;
    };
    const auto has_level = [&](std::uint64_t square, std::uint64_t level) {
        if (level == leaf_level && is_leaf(square)) return true;
        return square == 0 || (square < levels.size() && std::cmp_equal(levels[square], level));
    };
    const auto require = [](bool fine) {
        if (!fine) throw BadData("its tree's squares do not fit together");
    };
    read_keys<Leaf>(arrays[tree_array(layer, "leaves")], [&](const Leaf& leaf) { return squares.add(leaf); });
    read_keys<Quarters>(arrays[tree_array(layer, "nodes")], [&](const Quarters& four) {
        if (four[3] == stack_mark) {
            require(is_leaf(four[0]) || four[0] == 0);
            require(four[1] != 0 && has_level(four[1], leaf_level) && four[2] == 0);
            heights.push_back(1 + (is_leaf(four[1]) ? 1 : heights[four[1]]));
            require(heights.back() <= planes);
            levels.push_back(leaf_level);
            return squares.add(four);
        }
        heights.push_back(0);
        const Square last = *std::max_element(four.begin(), four.end());
        const int level = last < levels.size() ? levels[last] : leaf_level;
        for (const Square part : four) require(has_level(part, level));
        levels.push_back(level + 1);
        return squares.add(four);
    });
    const std::vector<std::uint64_t>& root = arrays[tree_array(layer)];
    require(root.size() == 2 && root[1] >= Quadtree::lowest_level && root[1] <= Quadtree::plane_level &&
            has_level(root[0], root[1]));
    tree->root = static_cast<Square>(root[0]);
    tree->level = static_cast<int>(root[1]);
    tree->trim();
    return tree;
}

}  // namespace life_hpc::detail
