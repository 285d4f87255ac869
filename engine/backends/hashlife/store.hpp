// The squares as HashLife's threads add to them, within its memory.
//
// Threads work in rounds, during which no square moves. One that finds no room ends the round, and the store
// grows before the next. A thread that works alone grows it in mid-round.
#pragma once

#include <mutex>
#include <span>

#include "engine/backends/hashlife/lanes.hpp"
#include "engine/backends/hashlife/round.hpp"

namespace life_hpc::detail {

/// What Streams has found out: a word for each node, at first 0, and the lanes that those name.
struct StreamNotes {
    static constexpr std::uint32_t most_lanes = 1 << 23;

    PageArray<std::uint32_t> words{1};
    UniqueSet<StoredLanes> lanes;
};

class Store {
public:
    /// `memory` is in bytes.
    Store(Squares& stored, std::uint64_t memory) : squares(stored), memory_(memory) {}

    /// Makes room for the round, beside other things that take `other_bytes`. Returns false
    /// if the memory is used up.
    bool prepare(const Round& round, std::uint64_t other_bytes);
    /// Throws Interruption if there is no room.
    template <class Item>
    Allotment allot(UniqueSet<Item>& set);

    bool has_rivals() const { return threads_ > 1; }
    /// Each needs room of its own.
    int most_threads() const;
    std::uint64_t memory() const { return memory_; }
    double share_used() const { return static_cast<double>(bytes(0)) / static_cast<double>(memory_); }

    /// They do not follow a collection of garbage.
    void drop_notes() { notes.reset(); }

    Squares& squares;
    std::optional<StreamNotes> notes;  ///< from the first round in layers

private:
    /// Of an allotment.
    template <class Item>
    std::uint32_t length(const UniqueSet<Item>& set) const;
    /// With so many more allotments of each kind.
    std::uint64_t bytes(std::uint32_t allotments) const;
    bool has_memory_for(std::uint32_t allotments) const;
    void reserve(std::uint32_t allotments);

    std::uint64_t memory_;
    std::uint64_t other_bytes_ = 0;
    int threads_ = 1;
    alignas(64) std::mutex allotting_;
};

/// One thread's way of adding to the store. Each call may throw Interruption. Where the thread has no rivals,
/// it may move the squares.
class Adder {
public:
    static constexpr std::size_t most_at_once = 320;

    explicit Adder(Store& store) : store_(store), squares_(store.squares) {}

    Square add(const Quarters& four) {
        return StoredNode::same(four, {}) ? 0
                                          : find_or_add(squares_.nodes, nodes_, four, StoredNode::hash(four));
    }
    Square add(const Leaf& leaf);
    std::uint32_t add(const Lanes& lanes) {
        return find_or_add(store_.notes->lanes, lanes_, lanes, StoredLanes::hash(lanes));
    }
    /// Quicker than one by one, since the waits for memory overlap.
    void add_all(std::span<const Quarters> keys, Square* nodes);
    void add_all(std::span<const Leaf> cells, Square* leaves);
    /// After a collection of garbage.
    void drop_allotments() { nodes_ = leaves_ = lanes_ = {}; }

private:
    template <class Item>
    void add_all(UniqueSet<Item>& set, Allotment& own, std::span<const decltype(Item::key)> keys,
                 Square* squares, Square flag);
    template <class Item>
    [[gnu::always_inline]] std::uint32_t find_or_add(UniqueSet<Item>& set, Allotment& own,
                                                     const decltype(Item::key)& key, std::uint64_t hash) {
        for (;; own = store_.allot(set)) {
            if (const std::uint32_t number = set.find_or_add(key, hash, own, store_.has_rivals())) [[likely]]
                return number;
        }
    }

    Store& store_;
    Squares& squares_;
    Allotment nodes_;
    Allotment leaves_;
    Allotment lanes_;
};

}  // namespace life_hpc::detail
