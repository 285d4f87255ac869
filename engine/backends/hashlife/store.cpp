#include "engine/backends/hashlife/store.hpp"

#include <climits>

namespace life_hpc::detail {
namespace {

constexpr std::uint64_t least_memory_a_thread = 128 << 10;
constexpr std::uint64_t least_allotted_bytes = 1 << 10;
constexpr std::uint64_t most_allotted_bytes = 16 << 10;
constexpr std::uint64_t allotments_in_memory = 256;  ///< for each thread
/// Fewer would make the rounds too short to be worth their start.
constexpr std::uint32_t allotments_a_round = 32;

}  // namespace

template <class Item>
std::uint32_t Store::length(const UniqueSet<Item>& /*set*/) const {
    return std::clamp(memory_ / allotments_in_memory / threads_, least_allotted_bytes, most_allotted_bytes) /
           sizeof(Item);
}

int Store::most_threads() const {
    return static_cast<int>(std::clamp<std::uint64_t>(memory_ / least_memory_a_thread, 1, INT_MAX));
}

std::uint64_t Store::bytes(std::uint32_t allotments) const {
    const auto of = [&](const auto& set) { return set.bytes(allotments * length(set)); };
    const std::uint64_t nodes = squares.nodes.size() + allotments * length(squares.nodes);
    return of(squares.nodes) + of(squares.leaves) + other_bytes_ +
           (notes ? of(notes->lanes) + nodes * sizeof notes->words[0] : 0);
}

bool Store::has_memory_for(std::uint32_t allotments) const {
    const auto has_numbers = [&](const auto& set, std::uint32_t most) {
        return set.size() + allotments * length(set) <= most;
    };
    return bytes(allotments) <= memory_ && has_numbers(squares.nodes, squares.nodes.most_items) &&
           has_numbers(squares.leaves, squares.leaves.most_items) &&
           (!notes || has_numbers(notes->lanes, StreamNotes::most_lanes));
}

void Store::reserve(std::uint32_t allotments) {
    const auto in = [&](auto& set) { set.reserve(allotments * length(set), threads_); };
    in(squares.nodes);
    in(squares.leaves);
    if (!notes) return;
    in(notes->lanes);
    if (notes->words.size() < squares.nodes.room()) notes->words.resize(squares.nodes.room());
}

bool Store::prepare(const Round& round, std::uint64_t other_bytes) {
    threads_ = round.threads;
    other_bytes_ = other_bytes;
    if (round.in_layers && !notes) notes.emplace();
    if (!has_memory_for(threads_)) return false;
    const std::uint32_t plenty = allotments_a_round * threads_;
    reserve(has_rivals() && has_memory_for(plenty) ? plenty : threads_);
    return true;
}

template <class Item>
Allotment Store::allot(UniqueSet<Item>& set) {
    std::unique_lock lock(allotting_);
    if (!has_memory_for(1)) throw Interruption();
    if (!has_rivals()) reserve(1);
    if (set.size() + length(set) > set.room()) throw Interruption();
    const Allotment own = set.allot(length(set));
    lock.unlock();
    set.clear(own, has_rivals());
    return own;
}

template Allotment Store::allot(UniqueSet<StoredNode>&);
template Allotment Store::allot(UniqueSet<StoredLanes>&);

Square Adder::add(const Leaf& leaf) {
    return StoredLeaf::same(leaf, {})
               ? 0
               : find_or_add(squares_.leaves, leaves_, leaf, StoredLeaf::hash(leaf)) | leaf_flag;
}

/// Each pass lists the keys for the next, since no processor can predict which those are.
template <class Item>
void Adder::add_all(UniqueSet<Item>& set, Allotment& own, std::span<const decltype(Item::key)> keys,
                    Square* squares, Square flag) {
    std::array<std::uint16_t, most_at_once> places;
    std::size_t count = 0;
    for (std::size_t i = 0; i < keys.size(); ++i) {
        squares[i] = 0;
        places[count] = static_cast<std::uint16_t>(i);
        count += Item::same(keys[i], {}) ? 0 : 1;
    }
    std::array<std::uint64_t, most_at_once> hashes;
    for (std::size_t i = 0; i < count; ++i) set.prefetch(hashes[i] = Item::hash(keys[places[i]]));
    std::array<std::uint32_t, most_at_once> guesses;
    set.guess_all({hashes.data(), count}, guesses.data());
    std::array<std::uint16_t, most_at_once> wrong;
    std::size_t wrong_count = 0;
    for (std::size_t i = 0; i < count; ++i) {
        squares[places[i]] = guesses[i] | flag;
        wrong[wrong_count] = static_cast<std::uint16_t>(i);
        wrong_count += Item::same(set[guesses[i]].key, keys[places[i]]) ? 0 : 1;
    }
    for (const std::size_t i : std::span(wrong).first(wrong_count))
        squares[places[i]] = find_or_add(set, own, keys[places[i]], hashes[i]) | flag;
}

void Adder::add_all(std::span<const Quarters> keys, Square* nodes) {
    add_all(squares_.nodes, nodes_, keys, nodes, 0);
}

void Adder::add_all(std::span<const Leaf> cells, Square* leaves) {
    add_all(squares_.leaves, leaves_, cells, leaves, leaf_flag);
}

}  // namespace life_hpc::detail
