#include "engine/algorithms/tiles/crew.hpp"

namespace life_hpc::detail {

void Crew::begin() {
    wake_maps_[0].clear();
    for (Worker& worker : workers_) worker.findings.clear();
    workers_in_pass_ = 1;
}

void Crew::wake_around(const Topology& topology, std::span<const Rect> places, int reach) {
    const std::size_t places_a_part = governor_.insistent() ? 1 : tuning::places_worth_a_thread;
    const std::size_t parts = std::clamp<std::size_t>(places.size() / places_a_part, 1, allowed(0));
    if (wake_maps_.size() < parts) wake_maps_.resize(parts);
    governor_.run(parts, threads_, [&](std::size_t part, int) {
        if (part > 0) wake_maps_[part].clear();
        for (std::size_t i = places.size() * part / parts; i < places.size() * (part + 1) / parts; ++i)
            wake_maps_[part].wake_around(topology, places[i], reach);
    });
    for (std::size_t part = 1; part < parts; ++part) wake_maps_[0].merge(wake_maps_[part]);
}

void Crew::compute(const PassContext& context, const Schedule& schedule) {
    work_ += schedule.cost;
    workers_in_pass_ = std::max(workers_in_pass_, schedule.threads);
    if (std::ssize(workers_) < schedule.threads) workers_.resize(schedule.threads);
    governor_.run(schedule.strips.size(), schedule.threads, [&](std::size_t strip, int thread) {
        workers_[thread].run(context, schedule, schedule.strips[strip]);
    });
}

void Crew::commit(const PassContext& context, int depth, Findings& findings) {
    governor_.run(workers_in_pass_, workers_in_pass_,
                  [&](std::size_t worker, int) { workers_[worker].commit(context); });
    findings.clear();
    for (const Worker& worker : workers_) findings.add(worker.findings, context.count ? depth : 0);
}

int Crew::last_used() const {
    return static_cast<int>(std::count_if(workers_.begin(), workers_.end(),
                                          [](const Worker& worker) { return worker.findings.strips > 0; }));
}

}  // namespace life_hpc::detail
