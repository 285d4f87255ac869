// Finds a board's clusters, each once.
//
// The envelope is the live cells of this generation and the next, and its cells that have a neighbour in
// common are in one cluster. So clusters cannot affect each other for two generations, and those that repeat
// by then never will. A cluster's bitmap has its live cells, in coordinates that run on past a torus's seam.
#pragma once

#include <functional>
#include <mutex>

#include "engine/analysis/bitmaps/cluster_reader.hpp"

namespace life_hpc::detail {

using ClusterVisit = std::function<void(const Bitmap&)>;

/// Collects the envelopes of the clusters that are too large for a thread's window.
class LargeClusters {
public:
    explicit LargeClusters(const Topology& topology) : envelopes_(topology) {}

    /// From any thread.
    void add(const Bitmap& envelope);

    /// One past limits::object_side, or one that may go round the torus. Its period is 1, 2 or else 0.
    using OversizedVisit = std::function<void(std::uint64_t population, int period)>;
    /// Once all tiles have been searched.
    void visit_all(ClusterReader& reader, const ClusterVisit& visit, const OversizedVisit& visit_oversized);

private:
    template <class Visit>
    void take_cluster(Point seed, const Visit& visit);

    std::mutex mutex_;
    TileMap envelopes_;
};

/// Visits the clusters whose first cell is in the tile, but for the large ones.
void find_clusters(ClusterReader& reader, TilePos pos, const ClusterVisit& visit, LargeClusters& large);

}  // namespace life_hpc::detail
