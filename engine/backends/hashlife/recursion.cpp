#include "engine/backends/hashlife/recursion.hpp"

#include <utility>

#include "engine/backends/hashlife/traffic.hpp"
#include "engine/base/prefetch.hpp"

namespace life_hpc::detail {
namespace {

/// Returns whether no thread had, and the future is not known either.
[[gnu::always_inline]] inline bool claim(Square& slot, bool has_rivals) {
    if (has_rivals) return published(slot) == 0 && publish_first(slot, claimed, true) == 0;
    // No processor can predict it, so this has no branch.
    const bool is_free = slot == 0;
    slot |= is_free ? claimed : 0;
    return is_free;
}

}  // namespace

Square Recursion::future_of_root(Square root, int level) {
    if (is_in_layers_ != round_.in_layers) batches_.swap(batches_of_other_kind_);
    is_in_layers_ = round_.in_layers;
    batches_.resize(std::max<std::size_t>(batches_.size(), level + 1));
    Square kept = 0;
    recall({&root, 1}, &kept, level);
    return root;
}

void Recursion::release_claims() {
    for (std::size_t level = tile_level; level < batches_.size(); ++level) {
        const FutureSlots slots = future_slots(static_cast<int>(level));
        for (const Square node :
             std::span(batches_[level].nodes).first(std::exchange(batches_[level].size, 0))) {
            if (slots[node] == claimed) slots[node] = 0;
        }
    }
}

void Recursion::list_roots(std::vector<Square*>& roots) {
    for (std::vector<Batch>* batches : {&batches_, &batches_of_other_kind_}) {
        for (Batch& batch : *batches) {
            for (const std::span<Square> squares :
                 {std::span<Square>(batch.nodes), {batch.parts}, {batch.groups}}) {
                for (Square& square : squares) roots.push_back(&square);
            }
        }
    }
}

void Recursion::drop_roots() {
    batches_.clear();
    batches_of_other_kind_.clear();
}

/// Replaces the nodes with their futures. `kept` gets a copy of them, which keeps those from being collected.
void Recursion::recall(std::span<Square> nodes, Square* kept, int level) {
    std::array<Square, 9 * batch_nodes> unknown;
    std::array<std::uint16_t, 9 * batch_nodes> places;
    std::size_t count = 0;
    const FutureSlots slots = future_slots(level);
    for (std::size_t i = 0; i < nodes.size(); ++i) {
        const Square node = unknown[count] = kept[i] = nodes[i];
        places[count] = static_cast<std::uint16_t>(i);
        const Square future = published(slots[node]);
        nodes[i] = future - 1;
        count += is_known(future) ? 0 : 1;
    }
    if (count == 0) return;
    learn({unknown.data(), count}, level);
    const FutureSlots moved_slots = future_slots(level);
    for (const std::size_t i : std::span(places).first(count)) nodes[i] = published(moved_slots[kept[i]]) - 1;
}

/// Makes the nodes' futures known, and spoils the list.
void Recursion::learn(std::span<Square> nodes, int level) {
    // Neighbours share much of their work, so the threads begin far apart.
    if (thread_ % 2 == 1) std::ranges::reverse(nodes);
    const std::size_t share_skipped = thread_ / 2 * 159 % 256;  // by the golden ratio
    std::rotate(nodes.begin(), nodes.begin() + nodes.size() * share_skipped / 256, nodes.end());
    const bool has_rivals = round_.threads > 1;
    Batch& batch = batches_[level];

    std::size_t put_off = 0;
    for (std::size_t next = 0; next < nodes.size();) {
        const FutureSlots slots = future_slots(level);
        std::size_t size = 0;
        for (; next < nodes.size() && size < batch_nodes; ++next) {
            const Square node = batch.nodes[size] = nodes[put_off] = nodes[next];
            const bool is_own = claim(slots[node], has_rivals);
            size += is_own ? 1 : 0;
            put_off += is_own ? 0 : 1;
        }
        if (size != 0) compute(size, level);
    }

    // One at a time, since their owner works on all at once and may have finished the next by then.
    for (const Square node : nodes.first(put_off)) {
        batch.nodes[0] = node;
        if (!is_known(published(future_slots(level)[node]))) compute(1, level);
    }
}

inline void Recursion::prefetch_quarters(Square node, int level) const {
    if (level == tile_level && round_.automaton) return;  // they may be stacks
    for (const Square part : squares_.quarters(node))
        level == tile_level ? prefetch(&squares_.cells(part)) : prefetch(&squares_.nodes[part]);
}

void Recursion::compute(std::size_t size, int level) {
    Batch& batch = batches_[level];
    batch.size = size;
    if (tally.futures >= round_.most_futures) throw Interruption();
    lookout_.look();
    if (round_.futures_a_sample != 0 && since_sample_ >= round_.futures_a_sample) take_sample(level);
    std::array<Square, batch_nodes> futures = batch.nodes;
    round_.in_layers ? compute_in_layers({futures.data(), size}, level)
                     : compute_plain({futures.data(), size}, level);
    for (std::size_t i = 0; i < size; ++i) {
        const Square node = batch.nodes[i];
        if (is_known(published(future_slots(level)[node]))) {
            ++tally.repeated;
            continue;
        }
        if (round_.is_held_back(level)) held_back.push_back(node);
        publish(future_slots(level)[node], futures[i] + 1);
        ++tally.futures;
    }
    since_sample_ += size;
    lookout_.count(size);
}

/// Of the squares that the present work is for.
void Recursion::take_sample(int level) {
    level = std::max(level, Traffic::sampled_level);
    const Batch& batch = batches_[level];
    const Square node = batch.nodes[mixed(tally.futures, since_sample_) % batch.size];
    since_sample_ = 0;
    ++tally.samples;
    if (!round_.is_held_back(level) && seems_to_be_passing_ships(squares_, ships_, node, level))
        ++tally.passing_samples;
}

/// Like the next two, it replaces the nodes with their futures.
void Recursion::compute_plain(std::span<Square> nodes, int level) {
    for (const Square node : nodes) prefetch_quarters(node, level);
    if (level > tile_level) return compute_from_parts(nodes, level);
    for (std::size_t i = 0; i < nodes.size(); ++i) keys_[i] = squares_.quarters(nodes[i]);
    leaves_.step({keys_.data(), nodes.size()}, round_.automaton, 1 << std::min(round_.power, tile_level - 2),
                 nodes.data());
}

void Recursion::compute_in_layers(std::span<Square> nodes, int level) {
    std::array<Layers, batch_nodes> layers;
    for (std::size_t i = 0; i < nodes.size(); ++i) {
        layers[i] = Layers::of(squares_.quarters(nodes[i]));
        prefetch_quarters(layers[i].rest, level);
        prefetch_quarters(layers[i].northbound, level);
    }
    std::array<Layers*, batch_nodes> tangled;
    std::size_t count = 0;
    for (Layers& both : std::span(layers).first(nodes.size())) {
        if (level == tile_level) {
            both = streams_.step_tiles(both);
        } else if (round_.is_held_back(level) || !streams_.slide(both, level)) {
            tangled[count++] = &both;
        }
    }
    std::array<Square, 2 * batch_nodes> apart;
    for (std::size_t i = 0; i < count; ++i) {
        apart[i] = tangled[i]->rest;
        apart[count + i] = tangled[i]->northbound;
    }
    if (count != 0) compute_from_parts({apart.data(), 2 * count}, level);
    for (std::size_t i = 0; i < count; ++i) *tangled[i] = {apart[i], apart[count + i]};
    for (std::size_t i = 0; i < nodes.size(); ++i) keys_[i] = layers[i].key();
    adder_.add_all({keys_.data(), nodes.size()}, nodes.data());
}

/// In layers, the first half of the nodes are the rest, and the second their northbound ships.
void Recursion::compute_from_parts(std::span<Square> nodes, int level) {
    const std::size_t count = nodes.size();
    for (std::size_t i = 0; i < count; ++i)
        std::ranges::copy(squares_.between(squares_.quarters(nodes[i])), &keys_[5 * i]);
    std::array<Square, 2 * 9 * batch_nodes> parts;
    Square* const between = parts.data() + 4 * count;  // each is read before it is overwritten
    adder_.add_all({keys_.data(), 5 * count}, between);
    for (std::size_t i = 0; i < count; ++i) {
        const auto [nw, ne, sw, se] = squares_.quarters(nodes[i]);
        const Square* const sides = &between[5 * i];
        std::ranges::copy(std::array{nw, sides[0], ne, sides[1], sides[2], sides[3], sw, sides[4], se},
                          &parts[9 * i]);
    }
    advance({parts.data(), 9 * count}, batches_[level].parts.data(), level - 1);

    for (std::size_t i = 0; i < count; ++i) {
        const Square* const later = &parts[9 * i];
        keys_[4 * i] = {later[0], later[1], later[3], later[4]};
        keys_[4 * i + 1] = {later[1], later[2], later[4], later[5]};
        keys_[4 * i + 2] = {later[3], later[4], later[6], later[7]};
        keys_[4 * i + 3] = {later[4], later[5], later[7], later[8]};
    }
    const std::span groups(parts.data(), 4 * count);
    const std::span keys(keys_.data(), groups.size());
    if (!round_.is_held_back(level)) {
        adder_.add_all(keys, groups.data());
        advance(groups, batches_[level].groups.data(), level - 1);
    } else if (level - 1 > tile_level) {
        for (Quarters& key : keys) key = squares_.middle(key);
        adder_.add_all(keys, groups.data());
    } else {
        leaves_.step(keys, round_.automaton, 0, groups.data());
    }

    for (std::size_t i = 0; i < groups.size(); ++i) keys_[i / 4][i % 4] = groups[i];
    adder_.add_all(keys.first(count), nodes.data());
}

/// As recall(), for nodes as compute_from_parts() has them.
void Recursion::advance(std::span<Square> nodes, Square* kept, int level) {
    if (!round_.in_layers) return recall(nodes, kept, level);
    const std::size_t count = nodes.size() / 2;
    for (std::size_t i = 0; i < count; ++i) keys_[i] = Layers{nodes[i], nodes[count + i]}.key();
    adder_.add_all({keys_.data(), count}, nodes.data());
    recall(nodes.first(count), kept, level);
    for (std::size_t i = 0; i < count; ++i) {
        const Layers layers = Layers::of(squares_.quarters(nodes[i]));
        nodes[i] = layers.rest;
        nodes[count + i] = layers.northbound;
    }
}

}  // namespace life_hpc::detail
