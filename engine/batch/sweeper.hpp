#pragma once

#include <atomic>

#include "engine/backends/table.hpp"
#include "life_hpc/sweep.hpp"

namespace life_hpc::detail {

/// In place of a sweep's soups and their rows' results. They are called on many threads at once.
struct OwnBoards {
    std::function<Board(std::uint64_t run)> make;
    std::function<void(std::uint64_t run, const Board& last, int threads)> take;
    std::function<void(std::uint64_t generations)> advanced;
};

/// Does the runs of a sweep that has been checked: small boards together, middling ones side by side, and
/// large ones in turn on all threads.
class Sweeper {
public:
    /// All three must outlive this.
    Sweeper(const Sweep& sweep, const SweepHooks& hooks, const OwnBoards* own = nullptr);

    /// As run_sweep().
    std::uint64_t run(std::uint64_t done);

private:
    using Rows = std::vector<SweepRow>;

    bool cancelled();
    std::uint64_t run_size(std::uint64_t done, std::uint64_t end);
    std::uint64_t run_batch(std::uint64_t first, std::uint64_t count, Rows& rows);
    void start_together(Rows& rows, std::span<Board> boards) const;
    bool finish(std::uint64_t run, SweepRow& row, Board board);

    const Sweep& sweep_;
    const SweepHooks& hooks_;
    const OwnBoards* own_;
    const std::vector<std::uint64_t> samples_;
    const std::function<bool()> is_cancelled_ = [this] { return cancelled(); };
    std::atomic<bool> cancelled_{false};

    // Of the size whose turn it is.
    const Backend* backend_ = nullptr;
    Setup setup_;                   // of each run, but for the rule
    std::uint64_t head_start_ = 0;  // the generations that a batch's boards go together
};

}  // namespace life_hpc::detail
