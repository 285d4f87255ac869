#pragma once

#include <cstdint>
#include <cstring>
#include <functional>
#include <span>
#include <vector>

namespace life_hpc::detail {

/// The processes that share a run, as one of them sees them. This class is a process alone;
/// life-hpc-mpi overrides it. All make the same calls in the same order, and only the leader writes files.
class Communicator {
public:
    using Bytes = std::span<const std::uint8_t>;
    using Receiver = std::function<void(Bytes)>;
    enum class Order { by_rank, any };

    static Communicator& alone() {
        static Communicator ranks;
        return ranks;
    }
    virtual ~Communicator() = default;

    virtual int rank() const { return 0; }
    virtual int size() const { return 1; }
    virtual int size_on_this_machine() const { return 1; }
    bool leads() const { return rank() == 0; }

    /// Replace each value by its sum, or its maximum, over all processes.
    virtual void add_up(std::span<std::uint64_t> /*values*/) {}
    virtual void maximise(std::span<std::uint64_t> /*values*/) {}
    std::uint64_t maximum(std::uint64_t value) {
        maximise({&value, 1});
        return value;
    }

    /// Each process's `produce` sends messages of modest size, which reach the leader's `receive`.
    virtual void gather(Order /*order*/, const std::function<void(const Receiver&)>& produce,
                        const Receiver& receive) {
        produce(receive);
    }

    /// Starts to swap a message of any size with another process, which does likewise. finish_swaps() waits
    /// for all the answers.
    virtual void start_swap(int /*other_rank*/, std::vector<std::uint8_t> /*message*/) {}
    virtual void finish_swaps(const Receiver& /*receive*/) {}
};

/// Messages are made of plain values.
template <class Plain>
void append_to(std::vector<std::uint8_t>& message, const Plain& value) {
    message.resize(message.size() + sizeof value);
    std::memcpy(&message[message.size() - sizeof value], &value, sizeof value);
}

template <class Plain>
Plain take_from(Communicator::Bytes& message) {
    Plain value;
    std::memcpy(&value, message.data(), sizeof value);
    message = message.subspan(sizeof value);
    return value;
}

}  // namespace life_hpc::detail
