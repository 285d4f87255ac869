// Gathering and swapping, for messages of any length.
#include "apps/life-hpc-mpi/world.hpp"

namespace life_hpc::mpi {
namespace {

/// Gathered messages travel in parcels of about this size, each message after its length. An empty parcel
/// ends a rank's turn.
constexpr std::size_t parcel_bytes = 1 << 20;
using Length = std::uint32_t;

/// A swapped message of any length travels as parts of this size, and then one shorter, perhaps empty, part.
constexpr std::size_t part_bytes = 1 << 24;

}  // namespace

void World::gather(Order order, const std::function<void(const Receiver&)>& produce,
                   const Receiver& receive) {
    if (leads()) {
        int finished_ranks = 1;
        produce([&](Bytes message) {
            receive(message);
            while (order == Order::any && take_parcel(MPI_ANY_SOURCE, receive, finished_ranks)) {
            }
        });
        while (finished_ranks < size())
            take_parcel(order == Order::any ? MPI_ANY_SOURCE : finished_ranks, receive, finished_ranks);
    } else {
        send_all(produce);
    }
    meet();  // so that parcels of the next gathering cannot be taken for this one's
}

void World::send_all(const std::function<void(const Receiver&)>& produce) const {
    std::vector<std::uint8_t> parcel;
    // Synchronous, or the parcels of waiting ranks could pile up in rank 0's memory.
    const auto post = [&] {
        MPI_Ssend(parcel.data(), static_cast<int>(parcel.size()), MPI_BYTE, 0, gather_tag, MPI_COMM_WORLD);
        parcel.clear();
    };
    produce([&](Bytes message) {
        detail::append_to(parcel, static_cast<Length>(message.size()));
        parcel.insert(parcel.end(), message.begin(), message.end());
        if (parcel.size() >= parcel_bytes) post();
    });
    if (!parcel.empty()) post();
    post();
}

/// False if none has arrived.
bool World::take_parcel(int source, const Receiver& receive, int& finished_ranks) {
    check();
    int arrived = 0;
    MPI_Status status;
    MPI_Iprobe(source, gather_tag, MPI_COMM_WORLD, &arrived, &status);
    if (arrived == 0) return false;
    int bytes = 0;
    MPI_Get_count(&status, MPI_BYTE, &bytes);
    parcel_.resize(bytes);
    MPI_Recv(parcel_.data(), bytes, MPI_BYTE, status.MPI_SOURCE, gather_tag, MPI_COMM_WORLD,
             MPI_STATUS_IGNORE);
    if (bytes == 0) ++finished_ranks;
    for (Bytes rest = parcel_; !rest.empty();) {
        const auto length = detail::take_from<Length>(rest);
        receive(rest.first(length));
        rest = rest.subspan(length);
    }
    return true;
}

void World::start_swap(int other_rank, std::vector<std::uint8_t> message) {
    // Left uninitialised, so that only what is in use takes memory.
    if (open_swaps_ == swaps_.size()) swaps_.emplace_back().incoming.reset(new std::uint8_t[part_bytes]);
    Swap& swap = swaps_[open_swaps_++];
    swap.other_rank = other_rank;
    swap.outgoing = std::move(message);
    expect_part(swap);
    for (std::size_t first = 0; first <= swap.outgoing.size(); first += part_bytes) {
        MPI_Isend(swap.outgoing.data() + first,
                  static_cast<int>(std::min(part_bytes, swap.outgoing.size() - first)), MPI_BYTE, other_rank,
                  edge_tag, MPI_COMM_WORLD, &departures_.emplace_back());
    }
}

void World::expect_part(Swap& swap) {
    MPI_Irecv(swap.incoming.get(), part_bytes, MPI_BYTE, swap.other_rank, edge_tag, MPI_COMM_WORLD,
              &swap.arrival);
}

void World::finish_swaps(const Receiver& receive) {
    for (Swap& swap : std::span(swaps_).first(open_swaps_)) {
        for (parcel_.clear();; expect_part(swap)) {
            const MPI_Status status = wait(swap.arrival);
            int bytes = 0;
            MPI_Get_count(&status, MPI_BYTE, &bytes);
            parcel_.insert(parcel_.end(), swap.incoming.get(), swap.incoming.get() + bytes);
            if (bytes != part_bytes) break;
        }
        receive(parcel_);
    }
    for (MPI_Request& departure : departures_) wait(departure);
    departures_.clear();
    open_swaps_ = 0;
}

}  // namespace life_hpc::mpi
