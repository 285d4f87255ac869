#pragma once

#include <map>

#include "engine/analysis/objects/catalogue.hpp"
#include "engine/analysis/objects/clusters.hpp"

namespace life_hpc::detail {

struct GroupSearch {
    bool defers = false;      ///< it leaves long periods to a larger cluster that it has joined
    bool looks_wide = false;  ///< for partners that come from afar
    /// What repeats already is watched until its surroundings do too, since it may be part of something more.
    bool is_patient = false;
};

/// Looks for the clusters that repeat together with one that is not calm, as a queen bee does with its
/// blocks. It runs the board around the cluster for ever longer, and tries all whose trails have joined its
/// own. Nothing if there are none, or if that would say no more than the cluster's own verdict.
std::optional<Bitmap> find_group(ClusterReader& reader, Catalogue& catalogue, const Bitmap& cluster,
                                 const Verdict& verdict, GroupSearch search);

/// Whether a ship comes near anything within an object's size, before another that flies with it does.
bool heads_for_something(ClusterReader& reader, const Bitmap& ship, const Orbit& orbit);

/// A quick look at whether the cluster, with what lies close to it, comes back within limits::boiling_period.
bool comes_back_soon(ClusterReader& reader, const Bitmap& cluster);

/// The same for every image of a cluster on a torus.
using Place = std::pair<std::int64_t, std::int64_t>;
Place place_of(const Bitmap& cluster, const Topology& topology);

/// Keeps the largest of the groups that overlap, whatever their order. Returns the clusters in those that are
/// kept.
std::map<Place, Bitmap> keep_distinct(ClusterReader& reader, std::vector<Bitmap>& groups);

}  // namespace life_hpc::detail
