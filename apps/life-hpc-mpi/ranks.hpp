#pragma once

#include <memory>

#include "apps/life-hpc-mpi/world.hpp"
#include "engine/base/team.hpp"

namespace life_hpc::mpi {

/// The team of a run under MPI.
class Ranks final : public detail::Team {
public:
    explicit Ranks(const World& world) : world_(world) {}

    int rank() const override { return world_.rank(); }
    int size() const override { return world_.size(); }
    int size_on_this_machine() const override { return world_.ranks_on_this_node(); }
    void add_up(std::span<std::uint64_t> values) override { world_.reduce(values, MPI_SUM); }
    void maximise(std::span<std::uint64_t> values) override { world_.reduce(values, MPI_MAX); }
    void gather(Order order, const std::function<void(const Receiver&)>& produce,
                const Receiver& receive) override;
    void start_swap(int other_rank, std::vector<std::uint8_t> message) override;
    void finish_swaps(const Receiver& receive) override;

private:
    /// Its buffers must outlive a run that fails in mid-swap.
    struct Swap {
        int other_rank = 0;
        std::vector<std::uint8_t> outgoing;
        std::unique_ptr<std::uint8_t[]> incoming;
        MPI_Request arrival = MPI_REQUEST_NULL;
    };

    void send_all(const std::function<void(const Receiver&)>& produce) const;
    bool take_parcel(int source, const Receiver& receive, int& finished_ranks);
    static void expect_part(Swap& swap);

    const World& world_;
    std::vector<std::uint8_t> parcel_;
    std::vector<Swap> swaps_;
    std::size_t open_swaps_ = 0;
    std::vector<MPI_Request> departures_;
};

}  // namespace life_hpc::mpi
