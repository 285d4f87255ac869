#pragma once

#include <mpi.h>

#include <memory>

#include "apps/cli/console.hpp"
#include "engine/base/communicator.hpp"

namespace life_hpc::mpi {

enum Tag { failure_tag, edge_tag, gather_tag };

/// The MPI job as a communicator, and the one way to wait in it. A rank that fails tells rank 0, which hears
/// of it in whatever it is waiting for. So a job ends with one message however many ranks fail, and nobody
/// waits for ever.
class World final : public detail::Communicator {
public:
    World();
    World(const World&) = delete;
    World& operator=(const World&) = delete;
    ~World() override { MPI_Finalize(); }

    int rank() const override { return rank_; }
    int size() const override { return size_; }
    int size_on_this_machine() const override { return ranks_on_this_node_; }
    void add_up(std::span<std::uint64_t> values) override { reduce(values, MPI_SUM); }
    void maximise(std::span<std::uint64_t> values) override { reduce(values, MPI_MAX); }
    void gather(Order order, const std::function<void(const Receiver&)>& produce,
                const Receiver& receive) override;
    void start_swap(int other_rank, std::vector<std::uint8_t> message) override;
    void finish_swaps(const Receiver& receive) override;

    /// Of those that the ranks on this machine may use: at least one.
    int share_of_cores() const { return share_of_cores_; }
    void meet() const;
    [[noreturn]] void fail(const cli::Failure& failure) const;

private:
    /// Its buffers must outlive a run that fails in mid-swap.
    struct Swap {
        int other_rank = 0;
        std::vector<std::uint8_t> outgoing;
        std::unique_ptr<std::uint8_t[]> incoming;
        MPI_Request arrival = MPI_REQUEST_NULL;
    };

    /// On rank 0, both throw what another rank has failed with.
    void check() const;
    MPI_Status wait(MPI_Request& request) const;
    void reduce(std::span<std::uint64_t> values, MPI_Op operation) const;
    void send_all(const std::function<void(const Receiver&)>& produce) const;
    bool take_parcel(int source, const Receiver& receive, int& finished_ranks);
    static void expect_part(Swap& swap);

    int rank_ = 0;
    int size_ = 1;
    int ranks_on_this_node_ = 1;
    int share_of_cores_ = 1;
    std::vector<std::uint8_t> parcel_;
    std::vector<Swap> swaps_;
    std::size_t open_swaps_ = 0;
    std::vector<MPI_Request> departures_;
};

}  // namespace life_hpc::mpi
