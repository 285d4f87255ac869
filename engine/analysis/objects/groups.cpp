#include "engine/analysis/objects/groups.hpp"

#include <set>
#include <utility>

#include "engine/analysis/objects/limits.hpp"
#include "engine/analysis/objects/periodic_object.hpp"

namespace life_hpc::detail {
namespace {

constexpr int window_margin = 24;
/// A trail that comes closer to the window's edge might meet something beyond it.
constexpr int clearance = 8;

struct Trail {
    Bitmap group;  ///< the cells of the first generation
    Bitmap last;   ///< and of the last
    Rect box;
    bool is_over = false;  ///< running for longer would add nothing
};

/// The clusters that the window's edge may have cut.
Bitmap cut_clusters(ClusterReader& reader, const Bitmap& window) {
    const Bitmap rim = Bitmap::filled(window.box()) -= Bitmap::filled(grown(window.box(), -4));
    return reader.stepper().envelope_of(window, reader.bounds()).clusters_of(rim);
}

Trail follow_trail(ClusterReader& reader, const Bitmap& cluster, const Bitmap& window,
                   std::int64_t generations) {
    const Rect bounds = intersect(window.box(), reader.bounds());
    const Bitmap cut = cut_clusters(reader, window);
    Bitmap now = window.within(bounds) -= cut;
    Bitmap ever_alive = window;
    Bitmap earlier, landmark;
    bool is_over = false;
    for (std::int64_t generation = 0; generation < generations && !is_over; ++generation) {
        if (generation % 2 == 0) earlier = now;
        if (generation % 2 == 0 && (generation & (generation - 1)) == 0) landmark = now;
        reader.stepper().step(now, generation, bounds);
        ever_alive |= now;
        is_over = generation % 2 == 1 && (now == earlier || now == landmark);
    }
    const Bitmap trail = ever_alive.clusters_of(cluster);
    // What was cut has not moved, but might have come this far.
    const Rect box = enclose(trail.box(), cut.clusters_of(trail.spread(clearance)).box());
    return {(Bitmap(trail) &= window).trimmed(), (Bitmap(trail) &= now).trimmed(), box, is_over};
}

/// A ship's trail runs forwards, and so misses the dying sparks behind it. But its later self has them all.
std::optional<Bitmap> ship_with_sparks(ClusterReader& reader, Catalogue& catalogue, const Trail& trail,
                                       std::int64_t generations) {
    if (trail.last.empty()) return std::nullopt;
    PeriodicObject ship{trail.last, catalogue.judge(trail.last, generations, reader.bounds()), generations};
    if (!ship.orbit().moves()) return std::nullopt;
    Bitmap cells = ship.cells_at(0, reader.stepper());
    const Bitmap window = reader.read(grown(enclose(cells.box(), trail.group.box()), clearance));
    const Bitmap seeds = cells.within(window.box()) |= trail.group;
    const Bitmap on_board = reader.stepper().envelope_of(window, reader.bounds()).clusters_of(seeds) &=
        window;
    return on_board.trimmed() == cells ? std::optional(std::move(cells)) : std::nullopt;
}

/// Then that one's search will do for both, unless it has ended with a smaller group.
bool is_led_by_another(ClusterReader& reader, Catalogue& catalogue, const Bitmap& cluster,
                       const std::vector<Bitmap>& members) {
    const auto rank = [](const Bitmap& bitmap) {
        return std::tuple(bitmap.population(), bitmap.first_cell().y, bitmap.first_cell().x);
    };
    return std::ranges::any_of(members, [&, own = rank(cluster)](const Bitmap& member) {
        return rank(member) > own &&
               !catalogue.judge(member, limits::lone_period, reader.bounds())->repeats();
    });
}

/// On a small torus, a cluster can meet itself.
bool all_differ(const std::vector<Bitmap>& clusters, const Topology& topology) {
    std::set<Place> places;
    return std::ranges::all_of(
        clusters, [&](const Bitmap& cluster) { return places.insert(place_of(cluster, topology)).second; });
}

}  // namespace

std::optional<Bitmap> find_group(ClusterReader& reader, Catalogue& catalogue, const Bitmap& cluster,
                                 const Verdict& verdict, GroupSearch search) {
    const Rect reach =
        enclose(cluster.box(), verdict.repeats() ? moved(verdict.orbit.reach, cluster.corner()) : Rect{});
    if (verdict.repeats() && !search.is_patient &&
        reader.read(grown(reach, clearance)).population() == cluster.population())
        return std::nullopt;

    // Its partners may be as large as it is.
    const std::int64_t margin = (search.looks_wide ? limits::wide_margin : window_margin) +
                                std::max(cluster.box().width, cluster.box().height);
    Bitmap window = reader.read(grown(reach, margin));
    Bitmap known = verdict.repeats() ? cluster : Bitmap();  // the most that repeats so far
    for (std::int64_t generations = std::max<std::int64_t>(verdict.orbit.period, 16);
         generations < 4 * limits::object_period;) {
        generations = std::min(generations, limits::object_period);
        Trail trail = follow_trail(reader, cluster, window, generations);
        if (trail.group == known && (!search.is_patient || trail.is_over)) break;
        const std::vector<Bitmap> members =
            reader.clusters_in(trail.group, limits::clusters_in_an_object + 1);
        if (std::max(trail.box.width, trail.box.height) > limits::object_side ||
            members.size() > limits::clusters_in_an_object || !all_differ(members, reader.map().topology()))
            break;
        if (!contains(window.box(), grown(trail.box, clearance))) {
            window = reader.read(enclose(window.box(), grown(trail.box, margin)));
            continue;
        }
        const bool is_last_try = verdict.repeats() && !search.is_patient;
        if (trail.group != known) {
            const auto own = catalogue.judge(trail.group, is_last_try ? limits::joint_period : generations,
                                             reader.bounds());
            if (own->repeats()) known = trail.group;
            if (own->repeats() && (own->orbit.moves() || !search.is_patient)) break;
        }
        if (is_last_try || trail.is_over) break;
        if (std::optional<Bitmap> ship =
                known.empty() ? ship_with_sparks(reader, catalogue, trail, generations) : std::nullopt)
            return all_differ(reader.clusters_in(*ship), reader.map().topology()) ? ship : std::nullopt;
        if (search.defers && generations > limits::lone_period &&
            is_led_by_another(reader, catalogue, cluster, members))
            break;
        generations *= 4;
    }
    return known.empty() || (verdict.repeats() && known == cluster) ? std::nullopt
                                                                    : std::optional(std::move(known));
}

bool heads_for_something(ClusterReader& reader, const Bitmap& ship, const Orbit& orbit) {
    const std::int64_t pace = std::max(std::abs(orbit.shift.x), std::abs(orbit.shift.y));
    const std::int64_t periods = divide_up(clearance, pace);
    Rect place = grown(moved(orbit.reach, ship.corner()), clearance);
    for (std::int64_t flown = 0; flown < limits::object_side; flown += periods * pace) {
        if (!(reader.read(place) -= ship).empty()) {
            Bitmap later = reader.read(grown(place, orbit.period + pace));
            for (std::int64_t generation = 0; generation < orbit.period; ++generation)
                reader.stepper().step(later, generation);
            const bool flies_along = later.within(moved(place, orbit.shift)).same_shape(reader.read(place));
            if (!flies_along || flown > 2 * clearance) return !flies_along;
        }
        place = moved(place, {periods * orbit.shift.x, periods * orbit.shift.y});
    }
    return false;
}

bool comes_back_soon(ClusterReader& reader, const Bitmap& cluster) {
    const Rect near = grown(cluster.box(), 5);
    if (std::max(near.width, near.height) > kernels::sparse_columns) return false;
    const Point corner{near.x - (64 - near.width) / 2, near.y - (64 - near.height) / 2};
    const Word columns = low_bits(near.width) << (near.x - corner.x);
    std::array<Word, 64> first;
    reader.read(corner, first);
    std::array<Word, 64> now = first;
    for (std::int64_t generation = 0; generation < limits::boiling_period; ++generation) {
        reader.stepper().step_rows(now, generation);
        now.front() = now.back() = 0;
        Word differences = 0;
        for (std::int64_t y = near.y - corner.y; y < near.y - corner.y + near.height; ++y)
            differences |= now[y] ^ first[y];
        if ((differences & columns) == 0) return true;
    }
    return false;
}

std::map<Place, Bitmap> keep_distinct(ClusterReader& reader, std::vector<Bitmap>& groups) {
    const auto place = [&](const Bitmap& bitmap) { return place_of(bitmap, reader.map().topology()); };
    std::ranges::sort(groups, std::greater(), [&](const Bitmap& group) {
        return std::tuple(group.population(), place(group), group.hash());
    });
    std::map<Place, Bitmap> taken;
    for (const Bitmap& group : std::exchange(groups, {})) {
        const std::vector<Bitmap> members = reader.clusters_in(group);
        if (std::ranges::any_of(members, [&](const Bitmap& member) { return taken.contains(place(member)); }))
            continue;
        for (const Bitmap& member : members) taken.emplace(place(member), member);
        groups.push_back(group);
    }
    return taken;
}

Place place_of(const Bitmap& cluster, const Topology& topology) {
    const Point cell = cluster.first_cell();
    return {wrap(cell.y, topology.size().height), wrap(cell.x, topology.size().width)};
}

}  // namespace life_hpc::detail
