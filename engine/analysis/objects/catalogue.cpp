#include "engine/analysis/objects/catalogue.hpp"

#include "engine/analysis/objects/apgcode.hpp"
#include "engine/analysis/objects/parts.hpp"
#include "engine/base/tuning.hpp"
#include "life_hpc/census.hpp"

namespace life_hpc::detail {

std::shared_ptr<const Verdict> Catalogue::judge(const Bitmap& bitmap, std::int64_t generations,
                                                const Rect& bounds) {
    auto verdict = judge_on_plane(bitmap, generations);
    const Orbit& orbit = verdict->orbit;
    const Rect reach =
        verdict->repeats() ? moved(orbit.reach, bitmap.corner()) : grown(bitmap.box(), generations);
    return orbit.moves() || contains(bounds, reach) ? verdict : work_out(bitmap, generations, bounds);
}

std::shared_ptr<const Verdict> Catalogue::judge_on_plane(const Bitmap& bitmap, std::int64_t generations) {
    if (const auto found = entries_.find(bitmap); found != entries_.end()) {
        const auto& [tried, verdict] = found->second;
        if (verdict->repeats() ? verdict->orbit.period <= generations : tried >= generations) return verdict;
    }
    auto verdict = work_out(bitmap, generations, everywhere);
    if (entries_.size() >= tuning::remembered_bitmaps) entries_.clear();
    if (verdict->repeats() || bitmap.box().width * bitmap.box().height <= tuning::common_bitmap_cells)
        entries_[bitmap] = {generations, verdict};
    return verdict;
}

std::shared_ptr<const Verdict> Catalogue::work_out(const Bitmap& bitmap, std::int64_t generations,
                                                   const Rect& bounds) {
    auto verdict = std::make_shared<Verdict>(Verdict{stepper_.orbit_of(bitmap, generations, bounds)});
    std::vector<Object>& objects = verdict->objects;
    if (!verdict->repeats()) {
        objects.push_back({unsettled_code, bitmap.population()});
        return verdict;
    }
    for (const Bitmap& part : parts_of(bitmap, verdict->orbit, stepper_, bounds)) {
        const auto own = judge(part, verdict->orbit.period, bounds);
        objects.insert(objects.end(), own->objects.begin(), own->objects.end());
    }
    if (objects.empty())
        objects.push_back({apgcode_of(bitmap, verdict->orbit, stepper_, bounds), bitmap.population(),
                           bounds != everywhere});
    return verdict;
}

}  // namespace life_hpc::detail
