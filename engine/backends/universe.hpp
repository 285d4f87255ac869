#pragma once

#include <optional>

#include "engine/backends/algorithm.hpp"
#include "engine/board/expansion.hpp"

namespace life_hpc::detail {

/// A board at some generation, and the algorithm that advances it. It does what all algorithms would have
/// to: check arguments, add up over the processes, and keep board() true however the cells are held.
class Universe {
public:
    /// Throws InputError.
    Universe(Board board, std::uint64_t generation, Setup setup, AlgorithmMaker make);
    Universe(const Universe&) = delete;
    Universe& operator=(const Universe&) = delete;

    /// One like this for another board, at generation 0. So it would draw differently, under chance.
    Universe twin(Board board) const { return {std::move(board), 0, setup_, make_}; }
    /// Goes on from another board of the same shape.
    void restart(Board board, std::uint64_t generation);
    /// Leaves nothing to use.
    Board take_board();

    void advance(std::uint64_t generations, SampleLog* log = nullptr);
    /// Algorithm::advance_slice(), with counts of generations.
    void advance_slice(std::uint64_t suggested, std::uint64_t most, SampleLog* log);
    /// Algorithm::advance_until_frozen(), with a count of generations.
    bool advance_until_frozen(std::uint64_t generations, SampleLog* log);
    /// What steps that counted their turnover have left known of the present generation, and of the next.
    struct Recent {
        std::optional<std::uint64_t> births{}, deaths{}, activity{}, next_activity{}, population{};
    };
    const Recent& recent() const { return recent_; }
    void recall(const Recent& recent) { recent_ = recent; }
    /// In users' coordinates.
    void read(const Rect& cells, std::span<std::uint8_t> into, CellPacking packing) const;
    void write(const Rect& cells, std::span<const std::uint8_t> from, CellPacking packing);

    /// Always the same object. Its cells are fetched from the algorithm only if somebody reads them.
    const Board& board() const;
    Population population() const;
    /// None if there are too many tiles.
    std::optional<std::uint64_t> digest() const;
    std::uint64_t running_digest() { return algorithm().running_digest(); }
    /// After a step that failed halfway.
    bool is_lost() const { return lost_; }
    std::uint64_t generation() const { return generation_; }
    const Setup& setup() const { return setup_; }
    Communicator& ranks() const { return ranks_of(board_); }
    /// The largest of all processes' values, for a decision that they must take alike.
    std::uint64_t agreed(std::uint64_t own) const { return ranks().maximum(own); }
    Status status() const;
    Workload workload() const { return algorithm().workload(); }

private:
    /// Throws Error once the board is lost.
    Algorithm& algorithm() const;
    const Totals& totals() const;
    void outdate();
    void add_up_over_ranks(SampleLog& log, std::size_t first);
    void make_activity(SampleLog& log, std::size_t first, std::uint64_t population);
    template <class Step>
    void step(std::uint64_t generations, SampleLog* log, const Step& step);
    template <class Change>
    void change(const Change& change);

    Board board_;
    std::uint64_t generation_;
    Setup setup_;
    AlgorithmMaker make_;
    std::unique_ptr<Algorithm> algorithm_;
    std::optional<Status> earlier_;  // before a restart
    mutable std::optional<Totals> totals_;
    mutable std::optional<std::optional<std::uint64_t>> tree_digest_;
    Recent recent_;
    bool has_advanced_ = false;
    bool lost_ = false;
};

}  // namespace life_hpc::detail
