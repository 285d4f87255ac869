#include "apps/life-hpc-mpi/edges.hpp"

#include <algorithm>

#include "engine/board/measure.hpp"

namespace life_hpc::mpi {
namespace {

using detail::Tile;
using detail::tile_side;
using detail::TilePos;

/// An edge of any length travels as messages of this many tiles, and then one shorter, perhaps empty,
/// message.
constexpr std::size_t tiles_per_message = 1 << 15;

/// The tile rows of `owner` that lie within a deep pass of `band`.
std::vector<int> rows_near(const Rect& band, const Rect& owner, const Board& board) {
    std::vector<int> rows;
    for (int distance = 1; distance <= detail::deep_depth && band.height > 0; ++distance) {
        for (std::int64_t y : {band.y - distance, band.y + band.height - 1 + distance}) {
            if (board.boundary() == Boundary::torus) y = detail::wrap(y, board.height());
            const auto row = static_cast<int>(y / tile_side);
            if (y >= owner.y && y < owner.y + owner.height && std::count(rows.begin(), rows.end(), row) == 0)
                rows.push_back(row);
        }
    }
    return rows;
}

}  // namespace

Rect band_of(int rank, int ranks, const Board& board) {
    const std::int64_t rows = detail::divide_up(board.height(), tile_side);
    const std::int64_t top = rows * rank / ranks * tile_side;
    return {0, top, board.width(), std::min(rows * (rank + 1) / ranks * tile_side, board.height()) - top};
}

Edges::Edges(const World& world, const Board& board)
    : world_(world),
      band_(band_of(world.rank(), world.size(), board)),
      ghosts_(board.width(), board.height(), board.boundary()) {
    for (int rank = 0; rank < world.size(); ++rank) {
        std::vector<int> rows = rows_near(band_of(rank, world.size(), board), band_, board);
        if (rank == world.rank() || rows.empty()) continue;
        // Left uninitialised, so that only the part in use takes memory.
        neighbours_.push_back(
            {rank, std::move(rows), {}, std::unique_ptr<SentTile[]>(new SentTile[tiles_per_message])});
    }
}

std::vector<TilePos> Edges::tiles_for(const Neighbour& neighbour, const detail::Grid& grid,
                                      std::span<const Rect> changes, bool everything) {
    std::vector<TilePos> tiles;
    for (const int row : neighbour.wanted_rows) {
        if (everything) {
            grid.for_each_tile([&](TilePos pos, const Tile&) {
                if (pos.y == row) tiles.push_back(pos);
            });
            continue;
        }
        for (const Rect& change : changes) {
            const Rect cells = detail::intersect(change, {0, TilePos{0, row}.top(), grid.width(), tile_side});
            for (TilePos pos = TilePos::of_cell(cells.x, cells.y); pos.left() < cells.x + cells.width;
                 ++pos.x)
                tiles.push_back(pos);
        }
    }
    return tiles;
}

void Edges::send_edges(const detail::Grid& grid, std::span<const Rect> changes, bool everything) {
    if (everything) {
        for (const detail::PlacedTile& old : ghosts_.tiles_in_reading_order())
            ghosts_.put(old.pos, detail::empty_tile);
    }
    for (Neighbour& neighbour : neighbours_) {
        expect(neighbour);
        neighbour.outgoing.clear();
        for (const TilePos pos : tiles_for(neighbour, grid, changes, everything)) {
            const Tile* tile = grid.find(pos);
            neighbour.outgoing.push_back({pos, (tile ? *tile : detail::empty_tile).rows});
        }
        for (std::size_t first = 0; first <= neighbour.outgoing.size(); first += tiles_per_message) {
            const std::size_t count = std::min(tiles_per_message, neighbour.outgoing.size() - first);
            MPI_Isend(neighbour.outgoing.data() + first, static_cast<int>(count * sizeof(SentTile)), MPI_BYTE,
                      neighbour.rank, edge_tag, MPI_COMM_WORLD, &departures_.emplace_back());
        }
    }
}

void Edges::expect(Neighbour& neighbour) const {
    MPI_Irecv(neighbour.incoming.get(), tiles_per_message * sizeof(SentTile), MPI_BYTE, neighbour.rank,
              edge_tag, MPI_COMM_WORLD, &neighbour.arrival);
}

std::vector<Rect> Edges::receive_edges() {
    std::vector<Rect> changes;
    for (Neighbour& neighbour : neighbours_) {
        for (;;) {
            const MPI_Status status = world_.wait(neighbour.arrival);
            int bytes = 0;
            MPI_Get_count(&status, MPI_BYTE, &bytes);
            const std::size_t count = bytes / sizeof(SentTile);
            for (std::size_t i = 0; i < count; ++i) accept(neighbour.incoming[i], changes);
            if (count < tiles_per_message) break;
            expect(neighbour);
        }
    }
    for (MPI_Request& departure : departures_) world_.wait(departure);
    departures_.clear();
    return changes;
}

void Edges::accept(const SentTile& sent, std::vector<Rect>& changes) {
    const Tile* old = ghosts_.find(sent.pos);
    Tile difference{sent.rows};
    for (int y = 0; old != nullptr && y < tile_side; ++y) difference.rows[y] ^= old->rows[y];
    if (difference.empty()) return;
    changes.push_back(detail::live_box_of(sent.pos, difference));
    ghosts_.put(sent.pos, Tile{sent.rows});
}

void Edges::add_up(detail::Activity& activity) {
    // As whole numbers, whose sum cannot depend on the order: every rank must choose the same depth.
    const std::array fields{&activity.clustered, &activity.scattered, &activity.nearby, &activity.stored};
    std::array<std::uint64_t, fields.size()> sums{};
    for (std::size_t i = 0; i < fields.size(); ++i) sums[i] = static_cast<std::uint64_t>(*fields[i]);
    world_.reduce(sums, MPI_SUM);
    for (std::size_t i = 0; i < fields.size(); ++i) *fields[i] = static_cast<double>(sums[i]);
}

}  // namespace life_hpc::mpi
