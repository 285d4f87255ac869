#include "engine/backends/tiles/workers.hpp"

namespace life_hpc::detail {

int Workers::threads_for(double cost) const {
    if (governor_.insistent()) return threads_;
    const double worth_waking = cost / tuning::cost_worth_a_thread;
    return worth_waking < 2 ? 1
                            : static_cast<int>(std::min<double>(
                                  worth_waking, std::min(threads(), governor_.allowed(cost, work_))));
}

void Workers::begin(double cost) {
    work_ += cost;
    governor_.expect(cost);
    workers_in_pass_ = 0;
    call_up(1);
}

void Workers::call_up(int threads) {
    for (; workers_in_pass_ < threads; ++workers_in_pass_) {
        if (std::ssize(workers_) == workers_in_pass_) workers_.push_back(std::make_unique<Worker>(context_));
        workers_[workers_in_pass_]->findings.clear(context_);
        workers_[workers_in_pass_]->reader.forget();
    }
}

void Workers::compute(TileMap& map, const Plan& plan) {
    begin(plan.schedule.cost + plan.sparse_cost);
    if (!plan.schedule.strips.empty()) run_strips(plan.schedule);
    share(std::span(plan.patches), threads_for(plan.sparse_cost),
          [&](std::span<const Patch> patches, Worker& worker) { worker.run(map, patches); });
}

void Workers::run_strips(const Schedule& schedule) {
    call_up(static_cast<int>(std::min<std::size_t>(schedule.threads, schedule.strips.size())));
    flanks_.clear(schedule);
    governor_.run(
        schedule.strips.size(), schedule.threads,
        [&](std::size_t strip, int thread) {
            workers_[thread]->strips.run(schedule, schedule.all_of(strip), flanks_);
        },
        [&](int thread) { help_with_strips(schedule, *workers_[thread]); });
}

void Workers::help_with_strips(const Schedule& schedule, Worker& helper) {
    for (;;) {
        const double time = now();
        const double pace = helper.strips.claim.pace(time);
        Claim* largest = nullptr;
        std::int64_t most = 0;
        for (int i = 0; i < workers_in_pass_; ++i) {
            Claim& claim = workers_[i]->strips.claim;
            if (const std::int64_t offer = claim.on_offer(pace, time); offer > most)
                std::tie(largest, most) = std::pair(&claim, offer);
        }
        if (largest == nullptr) return;
        if (const std::optional<StripPart> part = largest->split(pace, time))
            helper.strips.run(schedule, *part, flanks_);
    }
}

const Findings& Workers::commit() {
    governor_.run(workers_in_pass_, workers_in_pass_,
                  [&](std::size_t i, int) { workers_[i]->writer.commit(); });
    for (int i = 0; i < workers_in_pass_; ++i) {
        workers_[i]->writer.add_new_tiles();
        if (i > 0) workers_[0]->findings.add(workers_[i]->findings);
    }
    std::vector<std::pair<TileMap*, SectorKey>> empty_sectors;
    for (int i = 0; i < workers_in_pass_; ++i) workers_[i]->writer.prune(empty_sectors);
    for (const auto& [map, key] : empty_sectors) map->sectors().erase(key);
    return workers_[0]->findings;
}

void Workers::dismiss() {
    workers_.clear();
    flanks_.release();
}

}  // namespace life_hpc::detail
