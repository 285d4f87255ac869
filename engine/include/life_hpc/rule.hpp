#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "life_hpc/error.hpp"

namespace life_hpc {

namespace detail {
struct RuleAccess;
struct WrittenRange;
}  // namespace detail

/// Whether a cell is alive next, from its own state and those of its neighbours within some range. With more
/// than two states only 1 is alive: a cell that dies goes through the others, and is born again only from 0.
/// A rule is Life-like if it has two states, and only the count of the nearest eight matters.
class LIFE_HPC_API Rule {
public:
    /// Bit n % 64 of word n / 64 is the next state in neighbourhood n, the sum of these for its live cells:
    ///
    ///     256  128  64
    ///      32   16   8
    ///       4    2   1
    using Table = std::array<std::uint64_t, 8>;

    static constexpr int most_states = 256;

    /// Conway's Life, B3/S23.
    Rule() = default;
    /// It is written as a MAP rule, unless it is Life-like.
    static Rule from_table(const Table& table);
    static constexpr std::uint32_t life_like_count = 1 << 18;
    /// The Life-like rule with bits 0 to 8 for birth and 9 to 17 for survival, so that Life is 6152. Throws
    /// InputError.
    static Rule from_number(std::uint32_t number);
    /// Reads "B3/S23", "23/3", "Life", "B2-a/S12", "B2/S34H", "B13/S012V", "MAP...", "345/2/4",
    /// "R5,C0,M1,S34..58,B34..45,NM" and the like. Throws InputError.
    static Rule parse(std::string_view text);

    int states() const { return states_; }
    /// How far a neighbour may lie, along x or y.
    int range() const;
    /// Throws InputError unless the range is 1.
    const Table& table() const;
    bool is_life_like() const {
        return (undecided_[0] | undecided_[1]) == 0 && states_ == 2 && (!range_ || range() == 1);
    }
    /// Bit n stands for n live neighbours. Both throw InputError unless the rule is Life-like.
    unsigned birth_mask() const { return mask(false); }
    unsigned survival_mask() const { return mask(true); }
    /// Throws InputError if it matters where those neighbours are.
    bool next_state(bool alive, int neighbours) const;

    /// In Golly's canonical form, such as "B3/S23".
    std::string to_string() const;

    /// Whether they give the same cells, however they are written.
    bool operator==(const Rule& other) const;

private:
    friend struct detail::RuleAccess;
    Rule(const Table& table, unsigned cells, bool as_map);
    unsigned mask(bool alive) const {
        if (!is_life_like()) refuse_counts();
        return masks_[alive];
    }
    [[noreturn]] void refuse_counts() const;

    Table table_{0x177e16687ee86880, 0x01170116177e1668, 0x01170116177e1668, 0x0001000101170116,
                 0x01170116177e1668, 0x0001000101170116, 0x0001000101170116, 0x0000000000010001};
    /// For a dead and a live cell: the counts that can give life, and those of them that can also give death.
    std::array<std::uint16_t, 2> masks_{1 << 3, 1 << 2 | 1 << 3};
    std::array<std::uint16_t, 2> undecided_{};
    /// How it is written: over which of the nine cells, and whether as a MAP.
    std::uint16_t cells_ = 0777;
    bool as_map_ = false;
    std::uint16_t states_ = 2;
    std::shared_ptr<const detail::WrittenRange> range_;  ///< if it is written with one
};

}  // namespace life_hpc
