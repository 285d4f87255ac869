#pragma once

#include <mpi.h>

#include <cstdint>
#include <span>
#include <vector>

#include "apps/cli/console.hpp"

namespace life_hpc::mpi {

enum Tag { failure_tag, edge_tag, gather_tag };

/// The MPI job, and the one way to wait in it. A rank that fails tells rank 0, which hears of it in whatever
/// it is waiting for. So a job ends with one message however many ranks fail, and nobody waits for ever.
class World {
public:
    World();
    World(const World&) = delete;
    World& operator=(const World&) = delete;
    ~World() { MPI_Finalize(); }

    int rank() const { return rank_; }
    int size() const { return size_; }
    int ranks_on_this_node() const { return ranks_on_this_node_; }

    /// On rank 0, both throw what another rank has failed with.
    void check() const;
    MPI_Status wait(MPI_Request& request) const;

    /// Combines each value over all ranks.
    void reduce(std::span<std::uint64_t> values, MPI_Op operation) const;
    void meet() const;

    [[noreturn]] void fail(const cli::Failure& failure) const;

private:
    int rank_ = 0;
    int size_ = 1;
    int ranks_on_this_node_ = 1;
};

}  // namespace life_hpc::mpi
