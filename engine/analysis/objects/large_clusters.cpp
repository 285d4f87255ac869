#include <deque>

#include "engine/analysis/bitmaps/flood.hpp"
#include "engine/analysis/objects/clusters.hpp"
#include "engine/analysis/objects/limits.hpp"
#include "engine/base/stopping.hpp"

namespace life_hpc::detail {
namespace {

/// Of the board near a part of an envelope: 1, 2, or else 0.
int period_near(ClusterReader& reader, const Bitmap& envelope) {
    const Bitmap near = envelope.spread(1);
    Bitmap cells = reader.read(grown(near.box(), 2));
    const Bitmap first = Bitmap(near) &= cells;
    for (int period = 1; period <= 2; ++period) {
        reader.stepper().step(cells, period - 1, reader.bounds());
        if (period % reader.stepper().beat() == 0 && (Bitmap(near) &= cells) == first) return period;
    }
    return 0;
}

}  // namespace

void LargeClusters::add(const Bitmap& envelope) {
    const std::lock_guard lock(mutex_);
    paint(envelopes_, envelope);
}

/// Erases the cell's cluster, and visits it in pieces that each lie in one tile.
template <class Visit>
void LargeClusters::take_cluster(Point seed, const Visit& visit) {
    std::deque<Bitmap> frontier{Bitmap::of_cell(seed)};
    Flood<tile_side> flood;
    for (; !frontier.empty(); frontier.pop_front()) {
        StopScope::check();
        const Bitmap& near = frontier.front();
        envelopes_.topology().for_each_image(near.box(), [&](const Rect& cells, const Isometry& copy) {
            for_each_tile_in(cells, [&](TilePos pos) {
                const Tile* tile = envelopes_.find(pos);
                if (tile == nullptr) return;
                Bitmap piece(copy(cells_of(pos)));
                Tile seeds;
                near.read(piece.corner(), seeds.rows);
                for (int y = 0; y < tile_side; ++y) seeds.rows[y] &= tile->rows[y];
                if (seeds.empty()) return;
                flood.start(seeds.rows.data());
                flood.fill(tile->rows.data());
                Tile rest = *tile;
                for (int y = 0; y < tile_side; ++y) rest.rows[y] ^= piece.column(0)[y] = flood.rows()[y];
                envelopes_.put(pos, rest);
                piece = piece.trimmed();
                visit(piece);
                frontier.push_back(piece.spread(2));
            });
        });
    }
}

void LargeClusters::visit_all(ClusterReader& reader, const ClusterVisit& visit,
                              const OversizedVisit& visit_oversized) {
    const Topology& topology = envelopes_.topology();
    const auto most = [&](std::int64_t side) {
        return topology.is_torus() ? std::min(side - 2, limits::object_side) : limits::object_side;
    };
    for (const PlacedTile& placed : envelopes_.tiles_in_reading_order()) {
        while (const Tile* tile = envelopes_.find(placed.pos)) {
            Bitmap first(cells_of(placed.pos));
            first.paint(first.corner(), tile->rows);
            Rect box;
            Bitmap cluster;
            std::uint64_t population = 0;
            int period = 1;
            const auto fits = [&] {
                return box.width <= most(topology.size().width) && box.height <= most(topology.size().height);
            };
            take_cluster(first.first_cell(), [&](const Bitmap& envelope) {
                const Bitmap live = reader.read(envelope.box()) &= envelope;
                population += live.population();
                box = enclose(box, envelope.box());
                if (fits()) cluster = cluster.within(box) |= live;
                const int own_period = period == 0 ? 0 : period_near(reader, envelope);
                period = own_period == 0 ? 0 : std::max(period, own_period);
            });
            fits() ? visit(cluster.trimmed()) : visit_oversized(population, period);
        }
    }
}

}  // namespace life_hpc::detail
