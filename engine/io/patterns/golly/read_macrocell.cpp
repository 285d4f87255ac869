// A macrocell file is a quadtree with shared nodes, so a few lines can hold trillions of cells. It stays one.

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "engine/base/format.hpp"
#include "engine/board/states.hpp"
#include "engine/io/patterns/formats.hpp"

namespace life_hpc::detail {
namespace {

/// Of the file's own leaves.
constexpr int drawn_level = 3;
constexpr int drawn_side = 1 << drawn_level;
constexpr std::size_t most_nodes = 1 << 27;
constexpr std::size_t longest_node = drawn_side * (drawn_side + 1) + 1;  // in bytes of text

/// A square of side 2^level.
struct Node {
    int level = 0;
    Square square = 0;                        // from leaf_level on; at level 1, four states of a byte each
    std::array<std::uint32_t, 4> children{};  // in reading order
    Word cells = 0;                           // up to drawn_level: a byte a row
};

class Tree {
public:
    Tree(TextInput& input, PatternBuilder& builder) : input_(input), builder_(builder) {}

    void read() {
        for (; !input_.peek().empty(); input_.skip_blanks()) {
            const std::string_view line = trim(input_.peek_line());
            if (line.starts_with('#')) {
                if (line.starts_with("#FRAME ")) read_frame(line.substr(6));
                take_late_comment(input_, builder_);
                continue;
            }
            if (nodes_.size() > most_nodes) input_.fail("too large: the limit is {} nodes", most_nodes);
            if (!line.empty()) {
                nodes_.push_back(is_digit(line[0]) ? read_branch(line) : read_leaf(line));
                input_.allow(std::min(line.size() + 1, longest_node));
            }
            input_.take_line();
        }
        refuse_loose_nodes();
    }

    /// Golly's "#FRAMES count start base^power", whose last frame is the pattern unless more nodes follow.
    void end_timeline(std::string_view timeline) {
        std::array<std::int64_t, 4> numbers{};
        for (std::int64_t& number : numbers) {
            take(timeline, "^");
            number = take_integer(timeline).value_or(0);
        }
        const auto [count, start, base, power] = numbers;
        if (std::ssize(frames_) < count)
            input_.fail_at(0, "the file is cut short: it has {} of its {} frames", frames_.size(), count);
        if (count < 1 || nodes_at_last_frame_ != nodes_.size()) return;
        const long double last = start + (count - 1) * std::pow(static_cast<long double>(base), power);
        builder_.set_generation(fmt::format("{:.0f}", last), 0);
        nodes_.push_back(Node(nodes_[frames_.back()]));
    }

    int last_level() const { return nodes_.back().level; }

    Quadtree as_quadtree() {
        const Node root = nodes_.back();
        if (root.level > tile_level) {
            tree_.root = root.square;
            tree_.level = root.level;
            tree_.trim();
            if (tree_.level > Quadtree::plane_level + 1)
                input_.fail_at(0, "too large: the pattern reaches far beyond the open plane");
        } else {
            std::vector<Tile> planes(planes_);
            for (int plane = 0; plane < planes_; ++plane) draw(root, plane, 0, 0, planes[plane].rows);
            tree_.put({0, 0}, planes);
        }
        // The root's south-east quarter starts at 0,1.
        const int half = root.level > tile_level ? 0 : (1 << root.level) / 2;
        tree_.move_by(-half, 1 - half);
        Quadtree compact;
        compact.assign(tree_);
        return compact;
    }

private:
    Node read_leaf(std::string_view line) {
        Node leaf{.level = drawn_level};
        int x = 0;
        int y = 0;
        for (const char c : line) {
            if (c != '.' && c != '*' && c != '$')
                input_.fail_on_character(c, "a macrocell leaf has '.', '*' and '$'");
            if (y == drawn_side || (c != '$' && x == drawn_side))
                input_.fail("a macrocell leaf is larger than 8x8");
            if (c == '*') leaf.cells |= Word{1} << (y * drawn_side + x);
            x = c == '$' ? 0 : x + 1;
            y += c == '$' ? 1 : 0;
        }
        return leaf;
    }

    Node read_branch(std::string_view line) {
        constexpr int highest_level = 1 << 20;
        std::array<std::int64_t, 5> numbers{};
        for (std::int64_t& number : numbers) number = take_integer(line).value_or(-1);
        if (*std::min_element(numbers.begin(), numbers.end()) < 0 || !line.empty() || numbers[0] < 1 ||
            numbers[0] > highest_level) {
            input_.fail("a macrocell node is a level and four children");
        }
        Node node{.level = static_cast<int>(numbers[0])};
        for (int quarter = 0; quarter < 4; ++quarter) {
            const std::int64_t child = numbers[quarter + 1];
            if (node.level == 1) {
                // Files with more states go down to single cells.
                const int state = builder_.state_for(child, std::to_string(child));
                node.square |= static_cast<Square>(state) << 8 * quarter;
                node.cells |= Word{state != 0} << (quarter / 2 * drawn_side + quarter % 2);
            } else if (child >= static_cast<std::int64_t>(nodes_.size())) {
                input_.fail("macrocell node {} is not defined", child);
            } else if (child != 0 && nodes_[child].level != node.level - 1) {
                input_.fail("macrocell node {} has level {}, not {}", child, nodes_[child].level,
                            node.level - 1);
            } else {
                node.children[quarter] = child;
            }
        }
        return completed(node);
    }

    Node completed(Node node) {
        if (node.level > leaf_level) {
            Quarters four;
            for (int i = 0; i < 4; ++i) four[i] = nodes_[node.children[i]].square;
            node.square = tree_.squares->add(four);
        } else if (node.level == leaf_level) {
            node.square = tree_.squares->add_leaves(planes_, [&](int plane) {
                Leaf leaf{};
                draw(node, plane, 0, 0, leaf);
                return leaf;
            });
        } else if (node.level <= drawn_level) {
            const int half = 1 << (node.level - 1);
            for (int i = 0; i < 4; ++i)
                node.cells |= nodes_[node.children[i]].cells << (i / 2 * drawn_side + i % 2) * half;
        }
        return node;
    }

    template <class Rows>
    void draw(const Node& node, int plane, int x, int y, Rows& rows) const {
        for (int i = 0; i < 4 && plane > 0 && node.level == 1; ++i)
            rows[y + i / 2] |= Word{planes_of_state(node.square >> 8 * i & 0xff) >> plane & 1} << (x + i % 2);
        for (int row = 0; plane == 0 && row < drawn_side && node.cells >> row * drawn_side != 0; ++row)
            rows[y + row] |= (node.cells >> row * drawn_side & low_bits(drawn_side)) << x;
        const int half = (1 << node.level) / 2;
        for (int i = 0; i < 4 && node.level > (plane == 0 ? drawn_level : 1); ++i)
            draw(nodes_[node.children[i]], plane, x + i % 2 * half, y + i / 2 * half, rows);
    }

    bool has_life(const Node& node) const {
        return node.square != 0 || node.cells != 0 ||
               (node.level == drawn_level + 1 &&
                std::ranges::any_of(node.children, [&](auto child) { return nodes_[child].cells != 0; }));
    }

    void read_frame(std::string_view numbers) {
        take_integer(numbers);
        const std::int64_t root = take_integer(numbers).value_or(-1);
        if (root < 0 || root >= std::ssize(nodes_)) input_.fail("this frame's node is not defined");
        frames_.push_back(root);
        nodes_at_last_frame_ = nodes_.size();
    }

    /// The format has no end mark, and a file cut short still has a last node to pass for the root.
    void refuse_loose_nodes() {
        std::vector<bool> used(nodes_.size());
        for (const std::size_t root : frames_) used[root] = true;
        for (const Node& node : nodes_) {
            for (const std::uint32_t child : node.children) used[child] = true;
        }
        for (std::size_t index = 1; index + 1 < nodes_.size(); ++index) {
            if (!used[index] && has_life(nodes_[index]))
                input_.fail_at(0, "the file is cut short: macrocell node {} is never used", index);
        }
    }

    TextInput& input_;
    PatternBuilder& builder_;
    const int planes_ = kernels::planes_for(builder_.rule().states());
    std::vector<Node> nodes_{Node{}};  // node 0 is the empty square of any level
    std::vector<std::size_t> frames_;  // their roots
    std::size_t nodes_at_last_frame_ = 0;
    Quadtree tree_;
};

}  // namespace

void read_macrocell(TextInput& input, PatternBuilder& builder, std::string_view timeline,
                    std::int64_t root_level) {
    Tree tree(input, builder);
    tree.read();
    if (tree.last_level() < root_level)
        input.fail_at(0, "the file is cut short: it has no node of level {}", root_level);
    tree.end_timeline(timeline);
    builder.take_tree(tree.as_quadtree());
}

}  // namespace life_hpc::detail
