#pragma once

#include <optional>

#include "apps/cli/team.hpp"
#include "apps/life-hpc-mpi/edges.hpp"

namespace life_hpc::mpi {

/// The team of a run under MPI. Rank 0 leads.
class Ranks final : public cli::Team {
public:
    explicit Ranks(const World& world) : world_(world) {}

    int size() const override { return world_.size(); }
    int neighbours() const override { return world_.ranks_on_this_node(); }
    bool leads() const override { return world_.rank() == 0; }
    Rect share_of(const Board& board) const override;
    void connect(detail::Stepper& stepper) override;
    void add_up(std::span<std::uint64_t> values) override { world_.reduce(values, MPI_SUM); }
    void maximise(std::span<std::uint64_t> values) override { world_.reduce(values, MPI_MAX); }
    void gather(Order order, const std::function<void(const Receiver&)>& produce,
                const Receiver& receive) override;

private:
    void send_all(const std::function<void(const Receiver&)>& produce) const;
    bool take_parcel(int source, const Receiver& receive, int& finished_ranks);

    const World& world_;
    std::optional<Edges> edges_;
    std::vector<std::uint8_t> parcel_;
};

}  // namespace life_hpc::mpi
