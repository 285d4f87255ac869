#pragma once

#include <cstdint>
#include <functional>
#include <span>

#include "engine/algorithms/tiles/stepper.hpp"
#include "engine/board/measure.hpp"

namespace life_hpc::cli {

/// The processes that share a run: here just one; life-hpc-mpi overrides it. All of them make the same calls
/// in the same order. Only the leader prints and writes files.
class Team {
public:
    using Bytes = std::span<const std::uint8_t>;
    using Receiver = std::function<void(Bytes)>;
    enum class Order { top_to_bottom, any };

    virtual ~Team() = default;

    virtual int size() const { return 1; }
    /// The processes on this machine, this one included.
    virtual int neighbours() const { return 1; }
    virtual bool leads() const { return true; }
    /// This process's whole rows of tiles on a board of this size.
    virtual Rect share_of(const Board& board) const { return {0, 0, board.width(), board.height()}; }
    /// Makes the stepper exchange edges with the others.
    virtual void connect(detail::Stepper& /*stepper*/) {}

    /// Replace each value by its sum, or its maximum, over all processes.
    virtual void add_up(std::span<std::uint64_t> /*values*/) {}
    virtual void maximise(std::span<std::uint64_t> /*values*/) {}
    /// Each process's `produce` sends messages of modest size, which reach the leader's `receive`.
    virtual void gather(Order /*order*/, const std::function<void(const Receiver&)>& produce,
                        const Receiver& receive) {
        produce(receive);
    }

    /// The leader's value, on all processes.
    std::uint64_t announce(std::uint64_t value);
    detail::Totals sum_of(const detail::Totals& part);
    Rect live_box(const Board& part);
};

}  // namespace life_hpc::cli
