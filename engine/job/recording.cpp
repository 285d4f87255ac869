#include "engine/job/recording.hpp"

#include "engine/base/format.hpp"
#include "engine/base/stopping.hpp"
#include "engine/io/files/atomic_file.hpp"
#include "engine/job/outputs.hpp"

namespace life_hpc::detail {
namespace {

std::size_t files_of(const JobPlan& plan) {
    std::size_t count = plan.outputs.size() + (plan.print != nullptr ? 1 : 0);
    for (const auto& path : {plan.stats, plan.animation, plan.frames, plan.checkpoint, plan.census})
        count += path ? 1 : 0;
    return count;
}

}  // namespace

Recording::Recording(const JobPlan& plan, const Simulation& simulation, JobStart& start, bool is_over,
                     WarningHook warn)
    : plan_(plan),
      run_(state_of(simulation)),
      warn_(std::move(warn)),
      stats_rows_(run_.ranks()),
      on_the_way_(run_.ranks()),
      last_save_(run_.ranks()) {
    if (!plan.stats && start.arrays.contains(stats_array) && !is_over)
        warn_("without --stats, the statistics of the checkpoint's run end here and cannot be resumed");
    if (!plan.frames && start.arrays.contains(frames_array) && !is_over)
        warn_("without --frames, the frames of the checkpoint's run end here and cannot be resumed");
    if (plan.stats) begin_stats(start);
    if (plan.frames) frames_.emplace(plan, run_, start);
    if (plan.animation && !(is_over && team_finds(run_.ranks(), *plan.animation))) {
        if (start.continues)
            warn_(
                fmt::format("{} will hold only the part after the checkpoint, in place of any earlier frames",
                            *plan.animation));
        animation_.emplace(plan, run_);
    }
    const auto arrays = [this] {
        NamedArrays states;
        if (stats_) states[stats_array] = stats_->state(run_.universe.generation());
        if (frames_) states[frames_array] = frames_->state();
        return states;
    };
    if (plan.checkpoint) checkpoints_.emplace(plan, run_, arrays, start.saved_generation);
}

void Recording::begin_stats(JobStart& start) {
    const StatsFile::Row first{run_.universe.generation(), run_.universe.population()};
    if (!run_.ranks().leads()) return;
    stats_.emplace(*plan_.stats, plan_.stats_every, topology_of(run_.universe.board()).size(),
                   plan_.stats_columns);
    if (start.continues) return stats_->resume(start.arrays[stats_array], first.generation);
    if (stats_->has_rows() && !plan_.checkpoint)
        warn_(fmt::format("discarding the rows of an unfinished run in {}", stats_->partial().string()));
    stats_->start(first);
}

template <class Step>
void Recording::keep_going(bool is_in_checkpoint, const Step& step) {
    const std::size_t known = on_the_way_.causes().size();
    try {
        const StopScope scope(cancelled_);
        if (on_the_way_.attempt(step)) return;
    } catch (const CancelledError&) {
        return;  // the run is about to hear of it too, and to save its checkpoint
    }
    if ((is_in_checkpoint && plan_.checkpoint) || on_the_way_.causes().size() >= files_of(plan_))
        on_the_way_.check();
    if (on_the_way_.causes().size() > known)
        warn_(on_the_way_.causes().back() + "; the run goes on for its other outputs");
}

void Recording::add_stats(std::span<const StatsFile::Row> rows) {
    keep_going(true, [&] { stats_rows_.conclude([&] { stats_->add(rows); }); });
}

void Recording::record_if_due() {
    if (animation_) keep_going(false, [&] { animation_->record_if_due(); });
    if (frames_) keep_going(true, [&] { frames_->record_if_due(); });
}

RunHooks Recording::hooks(const RunHooks& theirs) {
    RunHooks hooks = theirs;
    cancelled_ = theirs.cancelled;
    hooks.progress = [&](const Simulation& simulation) {
        record_if_due();
        if (theirs.progress) theirs.progress(simulation);
        if (checkpoints_) keep_going(false, [&] { checkpoints_->record_if_due(); });
    };
    hooks.next_stop = [&](std::uint64_t generation) {
        return std::min({animation_ ? animation_->next_due() : UINT64_MAX,
                         frames_ ? frames_->next_due() : UINT64_MAX,
                         checkpoints_ ? checkpoints_->next_due() : UINT64_MAX,
                         theirs.next_stop ? theirs.next_stop(generation) : UINT64_MAX});
    };
    if (plan_.stats) hooks.sampling = plan_.stats_every;
    if (!plan_.stats_columns.empty()) {
        hooks.activity = [&](std::span<const Activity> samples) {
            std::vector<StatsFile::Row> rows;
            for (const Activity& sample : samples)
                rows.push_back({sample.generation, sample.population, sample});
            add_stats(rows);
            if (theirs.activity) theirs.activity(samples);
        };
    } else if (plan_.stats) {
        hooks.samples = [&](std::span<const Sample> samples) {
            std::vector<StatsFile::Row> rows;
            for (const auto [generation, population] : samples) rows.push_back({generation, population});
            if (samples.back().population == UINT64_MAX) rows.back().population = run_.universe.population();
            add_stats(rows);
            if (theirs.samples) theirs.samples(samples);
        };
    }
    return hooks;
}

void Recording::request_checkpoint() {
    if (checkpoints_) checkpoints_->request();
}

void Recording::end_run(bool cancelled) {
    if (frames_) keep_going(true, [&] { frames_->record_if_due(); });
    last_save_ = Failures(run_.ranks());
    if (checkpoints_) last_save_.attempt([&] { checkpoints_->record(); });
    if (cancelled) last_save_.check();
}

void Recording::finish(bool streams, Failures& failures) {
    const StatsFile::Row last{run_.universe.generation(), plan_.stats ? run_.universe.population() : 0,
                              run_.recent_counts()};
    const auto finish_stats = [&] {
        stats_rows_.conclude([] {});
        LeaderPart(run_.ranks()).conclude([&] { stats_->finish(last); });
    };
    if (stats_ && is_stream(*plan_.stats) == streams && failures.attempt(finish_stats)) stats_.reset();
    if (frames_ && !streams && failures.attempt([&] { frames_->finish(); })) frames_.reset();
    if (animation_ && team_finds_stream(run_.ranks(), *plan_.animation) == streams &&
        failures.attempt([&] { animation_->finish(); }))
        animation_.reset();
}

}  // namespace life_hpc::detail
