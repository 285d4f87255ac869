#pragma once

#include <map>

#include "engine/analysis/objects/periodic_object.hpp"

namespace life_hpc::detail {

/// Finds the objects that one may ever come near, without trying them all. Seen from an object of another
/// speed it keeps to a lane, and seen from one of its own speed to a place.
class LaneIndex {
public:
    /// They must outlive this, and their cells must all be of one time.
    explicit LaneIndex(std::span<const PeriodicObject> objects) : objects_(objects) {}

    /// Their indices, in rising order.
    std::vector<std::size_t> candidates_for(const PeriodicObject& periodic);

private:
    using Velocity = std::pair<double, double>;
    using Index = std::unordered_multimap<std::uint64_t, std::size_t>;

    std::span<const PeriodicObject> objects_;
    std::map<Velocity, std::vector<std::size_t>> by_velocity_;
    /// Of the objects with the second velocity, for those with the first.
    std::map<std::pair<Velocity, Velocity>, Index> indices_;
};

}  // namespace life_hpc::detail
