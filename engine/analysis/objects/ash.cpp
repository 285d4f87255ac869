#include "engine/analysis/objects/ash.hpp"

#include <numeric>
#include <set>

#include "engine/analysis/objects/groups.hpp"
#include "engine/analysis/objects/limits.hpp"
#include "engine/base/stopping.hpp"
#include "engine/board/measure.hpp"

namespace life_hpc::detail {

std::optional<Ash> Ash::of(const TileMap& map, BitmapStepper& stepper, Catalogue& catalogue, Look look,
                           std::span<const PeriodicObject> known) {
    Ash ash(stepper);
    if (!ash.gather(map, catalogue, look)) return std::nullopt;
    ash.gathered_ = ash.objects_.size();
    ash.objects_.insert(ash.objects_.end(), known.begin(), known.end());
    return ash.keeps_apart() ? std::optional(std::move(ash)) : std::nullopt;
}

bool Ash::gather(const TileMap& map, Catalogue& catalogue, Look look) {
    ClusterReader reader(map, *stepper_);
    std::vector<PeriodicObject> lively;
    const ClusterVisit add = [&](const Bitmap& cluster) {
        auto verdict = catalogue.judge(cluster, limits::lone_period, everywhere);
        (verdict->calm() ? objects_ : lively).push_back({cluster, std::move(verdict)});
    };
    LargeClusters large(map.topology());
    map.for_each_tile([&](TilePos pos, const Tile&) {
        StopScope::check();
        find_clusters(reader, pos, add, large);
    });
    bool all_fit = true;
    large.visit_all(reader, add, [&](std::uint64_t, int) { all_fit = false; });
    if (!all_fit) return false;

    // A spark is best found from what gave it off, and what does not repeat decides soonest.
    const auto place = [&](const Bitmap& cluster) { return place_of(cluster, map.topology()); };
    std::ranges::sort(lively, std::greater(), [&](const PeriodicObject& periodic) {
        return std::tuple(!periodic.verdict->repeats(), periodic.cells.population(), place(periodic.cells));
    });
    std::set<Place> grouped;
    std::vector<Bitmap> groups;
    std::size_t failures = 0;  // a later group may still take them in
    for (const PeriodicObject& periodic : lively) {
        if (grouped.contains(place(periodic.cells))) continue;
        if (look == Look::quick && !periodic.verdict->repeats() && !comes_back_soon(reader, periodic.cells))
            return false;
        const bool is_patient =
            look == Look::patient &&
            (!periodic.orbit().moves() || heads_for_something(reader, periodic.cells, periodic.orbit()));
        if (std::optional<Bitmap> group = find_group(reader, catalogue, periodic.cells, *periodic.verdict,
                                                     {.is_patient = is_patient})) {
            for (const Bitmap& member : reader.clusters_in(*group)) grouped.insert(place(member));
            groups.push_back(std::move(*group));
        } else if (!periodic.verdict->repeats() && ++failures > groups.size()) {
            return false;
        }
    }
    const std::map<Place, Bitmap> taken = keep_distinct(reader, groups);
    std::ranges::move(lively, std::back_inserter(objects_));
    std::erase_if(objects_, [&](const PeriodicObject& periodic) {
        return !taken.empty() && taken.contains(place(periodic.cells));
    });
    for (const Bitmap& group : groups)
        objects_.push_back({group, catalogue.judge(group, limits::object_period, everywhere)});
    return std::ranges::all_of(objects_,
                               [](const PeriodicObject& periodic) { return periodic.verdict->repeats(); });
}

std::vector<Ash::Encounter> Ash::encounters_of(const PeriodicObject& periodic, LaneIndex& lanes) {
    std::vector<Encounter> encounters;
    // A calm cluster has them only with objects that are not, and those look for themselves.
    if (periodic.verdict->calm() && &periodic < objects_.data() + gathered_) return encounters;
    StopScope::check();
    for (const std::size_t index : lanes.candidates_for(periodic)) {
        PeriodicObject& other = objects_[index];
        const Span span = periodic.times_near(other);
        if (&other == &periodic || span.empty()) continue;
        encounters.push_back(std::isinf(span.last) ? Encounter{&other, INT64_MIN, INT64_MAX, true}
                                                   : Encounter{&other, std::llround(span.first),
                                                               std::llround(span.last), false});
    }
    return encounters;
}

bool Ash::keeps_apart() {
    LaneIndex lanes(objects_);
    for (PeriodicObject& periodic : objects_) {
        const std::vector<Encounter> encounters = encounters_of(periodic, lanes);
        const auto is_clear = [&](std::span<const Encounter> others, std::int64_t first, std::int64_t last) {
            if (last - first > limits::generations_close) return false;
            while (first <= last && is_undisturbed(periodic, others, first)) ++first;
            return first > last;
        };
        std::vector<Encounter> companions;
        std::int64_t period = periodic.orbit().period;
        for (const Encounter& encounter : encounters) {
            if (encounter.lasts_for_ever) {
                companions.push_back(encounter);
                period = std::min(std::lcm(period, encounter.other->orbit().period),
                                  2 * limits::generations_close);
            } else if (!is_clear(encounters, std::max<std::int64_t>(encounter.first, 0), encounter.last)) {
                return false;
            }
        }
        if (!companions.empty() && !is_clear(companions, 0, period - 1)) return false;
    }
    return true;
}

std::optional<Orbit> Ash::common_orbit() const {
    if (objects_.empty()) return std::nullopt;
    const Orbit& first = objects_.front().orbit();
    std::int64_t period = 1;
    for (const PeriodicObject& periodic : objects_) {
        const Orbit& own = periodic.orbit();
        if (own.shift.x * first.period != first.shift.x * own.period ||
            own.shift.y * first.period != first.shift.y * own.period || period > INT64_MAX / own.period)
            return std::nullopt;
        period = std::lcm(period, own.period);
    }
    return Orbit{period, {period / first.period * first.shift.x, period / first.period * first.shift.y}};
}

std::int64_t Ash::undisturbed_since(std::int64_t limit) {
    LaneIndex lanes(objects_);
    for (PeriodicObject& periodic : objects_) {
        const std::vector<Encounter> encounters = encounters_of(periodic, lanes);
        for (const Encounter& encounter : encounters) {
            if (encounter.lasts_for_ever) continue;
            for (std::int64_t time = std::min<std::int64_t>(encounter.last, -1);
                 time >= std::max(encounter.first, limit); --time) {
                if (!is_undisturbed(periodic, encounters, time)) limit = time + 1;
            }
        }
    }
    return limit;
}

bool Ash::is_undisturbed(PeriodicObject& periodic, std::span<const Encounter> encounters, std::int64_t time) {
    std::uint64_t population = 0;
    const auto all_at = [&](std::int64_t when) {
        Bitmap all = periodic.cells_at(when, *stepper_);
        population = all.population();
        for (const Encounter& encounter : encounters) {
            if (time < encounter.first || time > encounter.last) continue;
            const Bitmap cells = encounter.other->cells_at(when, *stepper_);
            population += cells.population();
            all = all.within(enclose(all.box(), cells.box())) |= cells;
        }
        return all;
    };
    Bitmap cells = all_at(time);
    if (cells.population() != population) return false;
    stepper_->follow(cells, 0);
    return cells == all_at(time + 1);
}

bool Ash::matches(const TileMap& map, std::int64_t time) {
    ClusterReader reader(map, *stepper_);
    std::uint64_t population = 0;
    for (PeriodicObject& periodic : objects_) {
        const Bitmap cells = periodic.cells_at(time, *stepper_);
        population += cells.population();
        if (!reader.has(cells)) return false;
    }
    return population == measure(map, 1).population;
}

}  // namespace life_hpc::detail
