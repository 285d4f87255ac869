#include "engine/backends/hashlife/futures.hpp"

#include <utility>

#include "engine/backends/hashlife/garbage.hpp"
#include "engine/base/clock.hpp"
#include "engine/base/format.hpp"
#include "engine/base/memory.hpp"
#include "engine/base/prefetch.hpp"

namespace life_hpc::detail {
namespace {

constexpr int futures_between_looks = 256;
/// Of the memory. With more left after a collection, the next would come too soon.
constexpr double share_kept_with_futures = 0.6;
constexpr double most_share_kept = 0.9;
/// If so many in a row keep more than that even without futures, it would do little else but collect.
constexpr int most_tight_collections = 4;
constexpr double tight_share = 0.7;

}  // namespace

bool Futures::advance(int power, std::uint64_t generation, double deadline) {
    squares_.nodes[0].futures = {1, 1};  // nothing comes of nothing
    set_step(power, model_.automaton_from(generation));
    deadline_ = deadline;
    for (;;) {
        make_room();
        next_look_ = computed_ + futures_between_looks;
        // Light must not get from the life to the edge of the root's middle.
        Quadtree wide = tree_;
        while (wide.level <= power) wide.widen();
        wide.widen();
        wide.widen();
        batches_.resize(std::max<std::size_t>(batches_.size(), wide.level + 1));
        try {
            learn({&wide.root, 1}, wide.level);
        } catch (const Interruption&) {
            if (now() >= deadline) return false;
            continue;
        }
        wide.root = future_of(wide.root, wide.level--);
        wide.trim();
        if (wide.level > Quadtree::plane_level)
            throw InputError(
                "too many generations: the pattern would leave the open plane, which ends 2^63 cells from "
                "its middle");
        tree_ = wide;
        batches_.clear();
        return true;
    }
}

void Futures::set_step(int power, const kernels::Automaton* automaton) {
    if (power == power_ && automaton == automaton_) return;
    power_ = power;
    automaton_ = automaton;
    for (const Square node : std::exchange(held_back_, {})) squares_.nodes[node].futures[1] = 0;
}

Square Futures::step_leaves(const Quarters& leaves, int generations) {
    if (automaton_) return step_stacks(leaves, generations);
    Leaf middle;
    kernel_.step_square(*model_.rule,
                        {&squares_.cells(leaves[0]), &squares_.cells(leaves[1]), &squares_.cells(leaves[2]),
                         &squares_.cells(leaves[3])},
                        generations, middle);
    return squares_.add(middle);
}

Square Futures::step_stacks(const Quarters& stacks, int generations) {
    std::array<Tile, kernels::most_planes> tiles;
    for (int plane = 0; plane < automaton_->planes(); ++plane) tiles[plane] = squares_.tile(stacks, plane);
    kernel_.step_planes(*automaton_, reinterpret_cast<Word*>(tiles.data()), generations);
    return squares_.add_leaves(
        automaton_->planes(), [&](int plane) { return leaf_in(tiles[plane], leaf_side / 2, leaf_side / 2); });
}

/// Makes the nodes' futures known.
void Futures::learn(std::span<const Square> nodes, int level) {
    Batch& batch = batches_[level];
    batch.size = 0;
    const bool held_back = is_held_back(level);
    std::array<Square, 9 * batch_nodes> unknown;
    std::size_t count = 0;
    for (const Square node : nodes) {
        unknown[count] = node;
        count += squares_.nodes[node].futures[held_back] == 0 ? 1 : 0;
    }
    for (const Square node : std::span(unknown).first(count)) {
        if (squares_.nodes[node].futures[held_back] != 0) continue;
        const auto end = batch.nodes.begin() + batch.size;
        if (std::find(batch.nodes.begin(), end, node) != end) continue;
        *end = node;
        for (const Square part : squares_.quarters(node))
            (part & leaf_flag) != 0 ? prefetch(&squares_.cells(part)) : prefetch(&squares_.quarters(part));
        if (++batch.size == batch_nodes) compute(batch, level);
    }
    if (batch.size != 0) compute(batch, level);
}

void Futures::compute(Batch& batch, int level) {
    if (computed_ >= next_look_) {
        if (!has_room() || now() >= deadline_) throw Interruption();
        next_look_ = computed_ + futures_between_looks;
    }
    std::array<Square, batch_nodes> futures;
    if (level > tile_level) compute_from_parts(batch, level, futures.data());
    for (std::size_t i = 0; i < batch.size; ++i) {
        const Square node = batch.nodes[i];
        if (level == tile_level)
            futures[i] = step_leaves(squares_.quarters(node), 1 << std::min(power_, level - 2));
        if (is_held_back(level)) held_back_.push_back(node);
        squares_.nodes[node].futures[is_held_back(level)] = futures[i] + 1;
    }
    computed_ += std::exchange(batch.size, 0);
}

void Futures::compute_from_parts(Batch& batch, int level, Square* futures) {
    const std::size_t count = batch.size;
    Square* const corners = batch.parts.data();
    Square* const between = corners + 4 * count;
    for (std::size_t i = 0; i < count; ++i) {
        const Quarters own = squares_.quarters(batch.nodes[i]);
        const std::array<Quarters, 9> ninths = squares_.ninths(own);
        std::copy(own.begin(), own.end(), corners + 4 * i);
        std::ranges::copy(std::array{ninths[1], ninths[3], ninths[4], ninths[5], ninths[7]}, &keys_[5 * i]);
    }
    add_all({keys_.data(), 5 * count}, between);
    learn({corners, 9 * count}, level - 1);

    for (std::size_t i = 0; i < count; ++i) {
        const auto corner = [&](int which) { return future_of(corners[4 * i + which], level - 1); };
        const auto side = [&](int which) { return future_of(between[5 * i + which], level - 1); };
        const Square north = side(0), west = side(1), middle = side(2), east = side(3), south = side(4);
        keys_[4 * i] = {corner(0), north, west, middle};
        keys_[4 * i + 1] = {north, corner(1), middle, east};
        keys_[4 * i + 2] = {west, middle, corner(2), south};
        keys_[4 * i + 3] = {middle, east, south, corner(3)};
    }
    const std::span groups(batch.groups.data(), 4 * count);
    const std::span keys(keys_.data(), groups.size());
    if (!is_held_back(level)) {
        add_all(keys, groups.data());
        learn(groups, level - 1);
    } else if (level - 1 > tile_level) {
        for (Quarters& key : keys) key = squares_.middle(key);
        add_all(keys, groups.data());
    } else {
        std::ranges::transform(keys, groups.begin(),
                               [&](const Quarters& leaves) { return step_leaves(leaves, 0); });
    }

    for (std::size_t i = 0; i < groups.size(); ++i)
        keys_[i / 4][i % 4] = is_held_back(level) ? groups[i] : future_of(groups[i], level - 1);
    add_all(keys.first(count), futures);
}

void Futures::add_all(std::span<const Quarters> keys, Square* nodes) {
    std::array<std::uint64_t, 5 * batch_nodes> hashes;
    for (std::size_t i = 0; i < keys.size(); ++i)
        squares_.nodes.prefetch(hashes[i] = StoredNode::hash(keys[i]));
    for (std::size_t i = 0; i < keys.size(); ++i) nodes[i] = squares_.nodes.guess(hashes[i]);
    // Sorted out first, since no processor can predict which guesses are wrong.
    std::array<std::uint8_t, 5 * batch_nodes> wrong;
    std::size_t count = 0;
    for (std::size_t i = 0; i < keys.size(); ++i) {
        wrong[count] = static_cast<std::uint8_t>(i);
        count += StoredNode::same(squares_.quarters(nodes[i]), keys[i]) ? 0 : 1;
    }
    for (const std::size_t i : std::span(wrong).first(count)) nodes[i] = squares_.add(keys[i], hashes[i]);
}

bool Futures::has_room() const {
    const std::uint32_t leaves = squares_.planes * futures_between_looks;
    const std::uint32_t nodes = 7 * futures_between_looks + leaves;
    return squares_.nodes.bytes(nodes) + squares_.leaves.bytes(leaves) +
                   3 * held_back_.capacity() * sizeof(Square) <=
               memory_ &&
           std::max(squares_.nodes.size(), squares_.leaves.size()) < squares_.nodes.most_items - nodes;
}

void Futures::forget() {
    batches_.clear();
    held_back_ = std::vector<Square>();
    for (Square node = 1; node < squares_.nodes.size(); ++node) squares_.nodes[node].futures = {};
    collect_garbage(squares_, std::array{&tree_.root}, false);
}

void Futures::make_room() {
    if (has_room()) return;
    ++collections_;
    std::vector<Square*> roots{&tree_.root};
    for (Batch& batch : batches_) {
        for (const std::span<Square> squares :
             {std::span<Square>(batch.nodes), {batch.parts}, {batch.groups}}) {
            for (Square& square : squares) roots.push_back(&square);
        }
    }
    const auto share_used = [&] {
        return static_cast<double>(squares_.bytes()) / static_cast<double>(memory_);
    };
    collect_garbage(squares_, roots, true);
    if (share_used() > share_kept_with_futures) collect_garbage(squares_, roots, false);
    held_back_ = std::vector<Square>();
    for (Square node = 1; node < squares_.nodes.size(); ++node) {
        if (squares_.nodes[node].futures[1] != 0) held_back_.push_back(node);
    }
    tight_collections_ = share_used() > tight_share ? tight_collections_ + 1 : 0;
    if (share_used() > most_share_kept || tight_collections_ > most_tight_collections || !has_room())
        throw MemoryRanShort(
            compose("out of memory: HashLife cannot hold the pattern in {}; `memory` sets that limit",
                    format_bytes(static_cast<double>(memory_))));
}

}  // namespace life_hpc::detail
