#include "apps/life-hpc-mpi/ranks.hpp"

#include <cstring>

#include "life_hpc/error.hpp"

namespace life_hpc::mpi {
namespace {

/// Gathered messages travel in parcels of about this size, each message after its length. An empty parcel
/// ends a rank's turn.
constexpr std::size_t parcel_bytes = 1 << 20;
using Length = std::uint32_t;

}  // namespace

Rect Ranks::share_of(const Board& board) const {
    if (board.boundary() == Boundary::open && size() > 1) {
        throw InputError("--boundary open is not distributed: use torus or dead with a --size, or life-hpc");
    }
    return band_of(world_.rank(), world_.size(), board);
}

void Ranks::connect(detail::Stepper& stepper) {
    if (size() > 1) stepper.share_with(edges_.emplace(world_, stepper.board()));
}

void Ranks::gather(Order order, const std::function<void(const Receiver&)>& produce,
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
    world_.meet();  // so that parcels of the next gathering cannot be taken for this one's
}

void Ranks::send_all(const std::function<void(const Receiver&)>& produce) const {
    std::vector<std::uint8_t> parcel;
    // Synchronous, or the parcels of waiting ranks could pile up in rank 0's memory.
    const auto post = [&] {
        MPI_Ssend(parcel.data(), static_cast<int>(parcel.size()), MPI_BYTE, 0, gather_tag, MPI_COMM_WORLD);
        parcel.clear();
    };
    produce([&](Bytes message) {
        const auto length = static_cast<Length>(message.size());
        const auto* length_bytes = reinterpret_cast<const std::uint8_t*>(&length);
        parcel.insert(parcel.end(), length_bytes, length_bytes + sizeof length);
        parcel.insert(parcel.end(), message.begin(), message.end());
        if (parcel.size() >= parcel_bytes) post();
    });
    if (!parcel.empty()) post();
    post();
}

/// False if none has arrived.
bool Ranks::take_parcel(int source, const Receiver& receive, int& finished_ranks) {
    world_.check();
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
        Length length = 0;
        std::memcpy(&length, rest.data(), sizeof length);
        receive(rest.subspan(sizeof length, length));
        rest = rest.subspan(sizeof length + length);
    }
    return true;
}

}  // namespace life_hpc::mpi
