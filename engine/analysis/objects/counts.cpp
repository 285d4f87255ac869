// Threads count each cluster as what it is alone. The few groups of clusters that turn out to belong together
// are put right afterwards, in an order that does not depend on the threads.
#include "engine/analysis/objects/counts.hpp"

#include "engine/analysis/objects/apgcode.hpp"
#include "engine/analysis/objects/foreground.hpp"
#include "engine/analysis/objects/groups.hpp"
#include "engine/analysis/objects/limits.hpp"
#include "engine/base/stopping.hpp"
#include "engine/base/threads.hpp"
#include "engine/base/tuning.hpp"

namespace life_hpc::detail {
namespace {

/// Tells, from any thread, whether the board is boiling.
class Restlessness {
public:
    explicit Restlessness(std::size_t tiles)
        : most_(limits::restless_clusters + tiles / limits::tiles_a_restless_cluster) {}
    void note_cluster() { ++clusters_; }
    bool boils() const { return clusters_ > most_; }
    void note_ship() { ++ships_; }
    /// That head for something.
    bool has_many_ships() const { return ships_ > limits::followed_ships; }

private:
    std::size_t most_;
    std::atomic<std::size_t> clusters_ = 0, ships_ = 0;
};

struct Counter {
    Counter(const Foreground& board, const Rule& rule, const kernels::Kernel& kernel, Restlessness& shared)
        : restlessness(shared),
          stepper(rule, kernel, board.live_background()),
          reader(board.map(), stepper),
          catalogue(stepper) {}

    std::shared_ptr<const Verdict> judge(const Bitmap& bitmap,
                                         std::int64_t generations = limits::lone_period) {
        return catalogue.judge(bitmap, generations, reader.bounds());
    }

    void count(const Bitmap& cluster) {
        const auto verdict = judge(cluster);
        counts.add(*verdict);
        if (verdict->calm()) return;
        if (!verdict->repeats()) restlessness.note_cluster();
        const bool is_ship = verdict->orbit.moves();
        if (is_ship &&
            (restlessness.has_many_ships() || !heads_for_something(reader, cluster, verdict->orbit)))
            return add_group(cluster, *verdict, {});
        if (is_ship) restlessness.note_ship();
        // Until all are counted, only boiling is certain.
        restlessness.boils() ? seek_group(cluster, false) : waiting.push_back(cluster);
    }

    void seek_group(const Bitmap& cluster, bool is_second_try) {
        const auto verdict = judge(cluster);
        const bool boils = restlessness.boils();
        if (boils && !verdict->repeats() && !comes_back_soon(reader, cluster)) return;
        add_group(cluster, *verdict,
                  {.defers = !is_second_try,
                   .looks_wide = is_second_try,
                   .is_patient = !boils && !(verdict->orbit.moves() && restlessness.has_many_ships())});
    }

    void add_group(const Bitmap& cluster, const Verdict& verdict, GroupSearch search) {
        StopScope::check();
        if (std::optional<Bitmap> group = find_group(reader, catalogue, cluster, verdict, search))
            groups.push_back(std::move(*group));
    }

    /// Those in no group, or if they are many, those near one: they may be of an object that was seen in
    /// part.
    void keep_those_left_out(std::vector<Bitmap>& clusters) {
        TileMap grouped(reader.map().topology());
        for (const Bitmap& group : groups) paint(grouped, group);
        ClusterReader near(grouped, stepper);
        std::erase_if(clusters, [&](const Bitmap& cluster) { return near.has(cluster); });
        if (clusters.size() <= limits::few_clusters) return;
        std::erase_if(clusters, [&](const Bitmap& cluster) {
            return near.read(grown(cluster.box(), limits::wide_margin)).empty();
        });
    }

    void count_oversized(std::uint64_t population, int period) {
        counts.add(
            Verdict{{}, {{period == 0 ? unsettled_code : oversized_code({period}, population), population}}});
    }

    void count_groups() {
        for (const auto& [place, member] : keep_distinct(reader, groups)) counts.add(*judge(member), -1);
        for (const Bitmap& group : groups) counts.add(*judge(group, limits::object_period));
    }

    Restlessness& restlessness;
    BitmapStepper stepper;
    ClusterReader reader;
    Catalogue catalogue;
    ObjectCounts counts;
    std::vector<Bitmap> waiting;
    std::vector<Bitmap> groups;
};

}  // namespace

void ObjectCounts::add(const Verdict& verdict, std::int64_t count) {
    for (const Object& object : verdict.objects) {
        CensusRow& row = rows_[object.apgcode];
        row.count += count;
        row.cells += count * object.cells;
        if (object.leans) row.name = "leans on an edge";
    }
}

void ObjectCounts::add(const Census& census) {
    for (const CensusRow& added : census) {
        CensusRow& row = rows_[added.apgcode];
        row = {{}, std::max(row.name, added.name), row.count + added.count, row.cells + added.cells};
    }
}

Census ObjectCounts::rows() const {
    Census census;
    for (const auto& [apgcode, row] : rows_) {
        const std::string name(name_of(apgcode));
        if (row.count != 0) census.push_back({apgcode, name.empty() ? row.name : name, row.count, row.cells});
    }
    put_most_common_first(census);
    return census;
}

Census count_objects(const Board& board, const Rule& rule, const kernels::Kernel& kernel, int threads,
                     const std::function<bool()>& cancelled) {
    const Foreground foreground(board, rule);
    const TileMap& map = foreground.map();
    const std::size_t tiles = map.tile_count();
    Restlessness restlessness(tiles);
    std::vector<std::optional<Counter>> counters(
        std::min<std::size_t>(threads, tiles / tuning::counted_tiles_a_thread + 1));
    for (auto& counter : counters) counter.emplace(foreground, rule, kernel, restlessness);
    const auto share = [&](std::size_t count, const auto& work) {
        parallel_for(count, static_cast<int>(counters.size()), [&](std::size_t index, int thread) {
            const StopScope scope(cancelled);
            StopScope::check();
            work(index, *counters[thread]);
        });
    };

    std::vector<const TileMap::Sectors::value_type*> sectors;
    for (const auto& entry : map.sectors()) sectors.push_back(&entry);
    LargeClusters large(map.topology());
    share(sectors.size() * sector_side, [&](std::size_t index, Counter& counter) {
        const ClusterVisit count = std::bind_front(&Counter::count, &counter);
        const auto& [key, sector] = *sectors[index / sector_side];
        Rect column = moved(cells_of(key), {static_cast<std::int64_t>(index % sector_side) * tile_side, 0});
        column.width = tile_side;
        sector.for_each_tile(
            column, [&](TilePos pos, const Tile&) { find_clusters(counter.reader, pos, count, large); });
    });

    const StopScope scope(cancelled);
    Counter& first = *counters.front();
    std::vector<Bitmap> clusters;
    large.visit_all(
        first.reader, [&](const Bitmap& cluster) { clusters.push_back(cluster); },
        std::bind_front(&Counter::count_oversized, &first));
    share(clusters.size(), [&](std::size_t index, Counter& counter) { counter.count(clusters[index]); });

    clusters.clear();
    for (const auto& counter : counters)
        clusters.insert(clusters.end(), counter->waiting.begin(), counter->waiting.end());
    const auto others = std::span(counters).subspan(1);
    const auto seek_groups = [&](bool is_second_try) {
        share(clusters.size(), [&](std::size_t index, Counter& counter) {
            counter.seek_group(clusters[index], is_second_try);
        });
        for (auto& other : others)
            std::ranges::move(std::exchange(other->groups, {}), std::back_inserter(first.groups));
    };
    seek_groups(false);
    if (!restlessness.boils()) {
        first.keep_those_left_out(clusters);
        seek_groups(true);
    }

    for (const auto& other : others) first.counts.add(other->counts.rows());
    first.count_groups();
    return first.counts.rows();
}

}  // namespace life_hpc::detail
