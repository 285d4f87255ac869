#include "life_hpc/job.hpp"

#include "engine/base/format.hpp"
#include "engine/run/outputs.hpp"
#include "engine/run/recorders.hpp"
#include "engine/run/starting.hpp"

namespace life_hpc {
namespace detail {

struct JobState {
    JobPlan plan;
    std::list<CheckpointLock> locks;  // this and `stats` on the leader only
    Simulation simulation;
    RunGoal goal{};
    std::optional<StatsFile> stats{};
    std::optional<FrameRecorder> frames{};
    std::optional<CheckpointRecorder> checkpoints{};
    bool can_run = true;
};

namespace {

/// All go by what the leader sees, or some might resume while others start afresh.
bool team_finds(Team& team, const std::string& path) {
    return team.maximum(team.leads() && std::filesystem::exists(path)) != 0;
}

void check_plan(const JobPlan& plan) {
    check_options(plan.options);
    if (plan.stats_every.every == 0 || plan.animate_every == 0U || !(plan.checkpoint_seconds >= 0))
        refuse("--stats-every and --animate-every must be at least 1, and --checkpoint-every at least 0");
    const auto require = [](bool fine, std::string_view option, std::string_view need) {
        if (!fine) refuse("{} needs {}", option, need);
    };
    const bool timed = plan.checkpoint_every != 0 || plan.checkpoint_seconds != JobPlan().checkpoint_seconds;
    require(plan.checkpoint || !timed, "--checkpoint-every", "--checkpoint");
    require(plan.checkpoint || plan.earlier_work == EarlierWork::refuse, "--overwrite or --resume",
            "--checkpoint");
    require(plan.stats || (plan.stats_every.every == 1 && !plan.stats_every.logarithmic), "--stats-every",
            "--stats");
    const bool moves = plan.animation || plan.watched;
    require(moves || !plan.animate_every, "--animate-every", "--animate");
    const auto is_png = [](const std::string& path) { return has_extension(path, ".png"); };
    require(moves || std::any_of(plan.outputs.begin(), plan.outputs.end(), is_png) ||
                (!plan.view.cells && plan.view.image_size == View().image_size),
            plan.view.cells ? "--view" : "--image-size", "a picture: -o FILE.png, --animate or --watch");
}

JobStart start_afresh(const JobPlan& plan, const WarningHook& warn, Team& team) {
    if (plan.earlier_work == EarlierWork::resume && !plan.source.input && !plan.source.placement.size)
        refuse("there is no checkpoint {} to resume, and no --size or INPUT to start with", *plan.checkpoint);
    return {start_simulation(plan.source, plan.options, warn, team)};
}

std::uint64_t last_generation(const JobPlan& plan, const Simulation& simulation) {
    const std::uint64_t first = state_of(simulation).origin.generation;
    if (!plan.generations) return plan.until_stable || plan.watched ? UINT64_MAX : simulation.generation();
    if (*plan.generations > UINT64_MAX - first) refuse("--gens would take generation {} past 2^64", first);
    return first + *plan.generations;
}

void begin_stats(JobState& job, JobStart& start, const WarningHook& warn) {
    const Sample first{job.simulation.generation(), job.simulation.population()};
    if (!state_of(job.simulation).team().leads()) return;
    job.stats.emplace(*job.plan.stats, job.plan.stats_every, topology_of(job.simulation.board()).size());
    if (start.continues) return job.stats->resume(start.arrays[stats_array], first.generation);
    if (job.stats->has_rows() && !job.plan.checkpoint)
        warn(fmt::format("discarding the rows of an unfinished run in {}", job.stats->partial().string()));
    job.stats->start(first);
}

void begin_recording(JobState& job, JobStart& start, const WarningHook& warn) {
    const JobPlan& plan = job.plan;
    const RunState& state = state_of(job.simulation);
    const bool nothing_left =
        start.continues && (job.simulation.generation() == job.goal.generation || state.cycle());
    if (plan.stats) {
        begin_stats(job, start, warn);
    } else if (start.arrays.contains(stats_array) && !nothing_left) {
        warn("without --stats, the statistics of the checkpoint's run end here and cannot be resumed");
    }
    if (plan.animation && !(nothing_left && team_finds(state.team(), *plan.animation))) {
        if (start.continues)
            warn(
                fmt::format("{} will hold only the part after the checkpoint, in place of any earlier frames",
                            *plan.animation));
        job.frames.emplace(plan, state);
    }
    if (plan.checkpoint)
        job.checkpoints.emplace(plan, state, job.stats ? &*job.stats : nullptr, start.saved_generation);
}

/// The caller's hooks, with the job's own work added.
RunHooks hooks_for(JobState& job, const RunHooks& theirs) {
    RunHooks hooks = theirs;
    hooks.progress = [&](const Simulation& simulation) {
        if (job.frames) job.frames->record_if_due();
        if (theirs.progress) theirs.progress(simulation);
        if (job.checkpoints) job.checkpoints->record_if_due();
    };
    hooks.next_stop = [&](std::uint64_t generation) {
        return std::min({job.frames ? job.frames->next_due() : UINT64_MAX,
                         job.checkpoints ? job.checkpoints->next_due() : UINT64_MAX,
                         theirs.next_stop ? theirs.next_stop(generation) : UINT64_MAX});
    };
    if (job.plan.stats) {
        hooks.sampling = job.plan.stats_every;
        hooks.samples = [&](std::span<const Sample> samples) {
            if (job.stats) job.stats->add(samples);
            if (theirs.samples) theirs.samples(samples);
        };
    }
    return hooks;
}

}  // namespace
}  // namespace detail

Job::Job(const JobPlan& plan, const WarningHook& warn, detail::Team* team) {
    using namespace detail;
    Team& members = team ? *team : Team::alone();
    const WarningHook warn_once = [&](const std::string& message) {
        if (warn && members.leads()) warn(message);
    };
    check_plan(plan);
    auto locks = members.leads() ? claim_outputs(plan, warn_once) : std::list<CheckpointLock>();
    const bool resumes = plan.earlier_work == EarlierWork::resume && team_finds(members, *plan.checkpoint);
    JobStart start = (resumes ? resume_job : start_afresh)(plan, warn_once, members);
    check_outputs_suit(plan, start.simulation.board());

    state_.reset(new JobState{plan, std::move(locks), std::move(start.simulation)});
    state_->plan.stats_every.first = state_of(simulation()).origin.generation;
    state_->goal = {last_generation(plan, simulation()), plan.until_stable};
    begin_recording(*state_, start, warn_once);
}
Job::Job(Job&& other) noexcept = default;
Job& Job::operator=(Job&& other) noexcept = default;
Job::~Job() = default;

RunResult Job::run(const RunHooks& hooks) {
    if (!state_->can_run) throw InputError("cannot run a job after finish()");
    const RunResult result = state_->simulation.run(goal(), detail::hooks_for(*state_, hooks));
    if (state_->checkpoints) state_->checkpoints->record();
    return result;
}

void Job::request_checkpoint() {
    if (state_->checkpoints) state_->checkpoints->request();
}

void Job::finish(const std::function<bool()>& cancelled) {
    detail::JobState& job = *state_;
    detail::SimulationAccess::state(job.simulation).idle().end_search();  // an output is just the board
    job.can_run = false;
    const Sample last{simulation().generation(), simulation().population()};
    try {
        if (job.stats) job.stats->finish(last);
        job.stats.reset();
        if (job.frames) job.frames->finish();
        job.frames.reset();
        detail::write_outputs(job.plan, simulation(), cancelled);
    } catch (const InputError& error) {
        throw ResourceError(error.what());  // by now it is a failed run, not bad input
    }
    job.plan = {};
    job.locks.clear();
}

const Simulation& Job::simulation() const { return state_->simulation; }
RunGoal Job::goal() const { return state_->goal; }
std::filesystem::path Job::partial_stats() const { return state_->stats ? state_->stats->partial() : ""; }

}  // namespace life_hpc
