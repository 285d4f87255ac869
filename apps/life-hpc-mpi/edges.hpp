#pragma once

#include <vector>

#include "apps/life-hpc-mpi/world.hpp"
#include "engine/algorithms/tiles/partners.hpp"

namespace life_hpc::mpi {

/// A rank's band of whole tile rows. With more ranks than tile rows, some bands are empty.
Rect band_of(int rank, int ranks, const Board& board);

/// Exchanges the tiles along the bands' edges: once a pass, and only those that have changed.
class Edges final : public detail::Partners {
public:
    Edges(const World& world, const Board& board);

    detail::Ghosts ghosts() const override { return {band_, &ghosts_}; }
    void send_edges(const detail::Grid& grid, std::span<const Rect> changes, bool everything) override;
    std::vector<Rect> receive_edges() override;
    void add_up(detail::Activity& activity) override;

private:
    struct SentTile {
        detail::TilePos pos;
        std::array<detail::Word, detail::tile_side> rows;
    };
    struct Neighbour {
        int rank;
        std::vector<int> wanted_rows;  // of ours, in tiles
        std::vector<SentTile> outgoing{};
        std::unique_ptr<SentTile[]> incoming{};
        MPI_Request arrival = MPI_REQUEST_NULL;
    };

    static std::vector<detail::TilePos> tiles_for(const Neighbour& neighbour, const detail::Grid& grid,
                                                  std::span<const Rect> changes, bool everything);
    void expect(Neighbour& neighbour) const;
    void accept(const SentTile& sent, std::vector<Rect>& changes);

    const World& world_;
    Rect band_;
    detail::Grid ghosts_;
    std::vector<Neighbour> neighbours_;
    std::vector<MPI_Request> departures_;
};

}  // namespace life_hpc::mpi
