#pragma once

#include "engine/analysis/objects/clusters.hpp"
#include "engine/analysis/objects/lane_index.hpp"

namespace life_hpc::detail {

/// An open plane that has been shown to hold only still lifes, oscillators and spaceships that never meet.
/// Times are counted from that board.
class Ash {
public:
    /// A quick look misses what a census misses on a boiling board, but gives up far sooner on chaos. Only a
    /// patient one finds an object whose parts all repeat alone for now, such as a loop of gliders.
    enum class Look { quick, thorough, patient };
    /// Nothing unless that can be shown. The stepper must outlive it. The `known` objects lie beside the
    /// map's, however close.
    static std::optional<Ash> of(const TileMap& map, BitmapStepper& stepper, Catalogue& catalogue, Look look,
                                 std::span<const PeriodicObject> known = {});

    /// The known ones come last.
    const std::vector<PeriodicObject>& objects() const { return objects_; }
    /// That of all together, if they have one speed. It has no reach.
    std::optional<Orbit> common_orbit() const;
    /// Running the objects backwards, the earliest time to which they get without meeting: `limit` or later.
    std::int64_t undisturbed_since(std::int64_t limit);
    /// Whether these are the objects' cells at that time, and no others.
    bool matches(const TileMap& map, std::int64_t time);

private:
    /// From `first` to `last` an object may have a neighbour in common with another.
    struct Encounter {
        PeriodicObject* other;
        std::int64_t first, last;
        bool lasts_for_ever;
    };

    explicit Ash(BitmapStepper& stepper) : stepper_(&stepper) {}
    bool gather(const TileMap& map, Catalogue& catalogue, Look look);
    bool keeps_apart();
    std::vector<Encounter> encounters_of(const PeriodicObject& periodic, LaneIndex& lanes);
    /// Whether the step from that time goes as if the object, and those that it encounters then, were alone.
    bool is_undisturbed(PeriodicObject& periodic, std::span<const Encounter> encounters, std::int64_t time);

    BitmapStepper* stepper_;
    std::vector<PeriodicObject> objects_;
    std::size_t gathered_ = 0;  // the first so many are from the map
};

}  // namespace life_hpc::detail
