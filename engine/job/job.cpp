#include "life_hpc/job.hpp"

#include "engine/base/format.hpp"
#include "engine/base/stopping.hpp"
#include "engine/job/outputs.hpp"
#include "engine/job/recording.hpp"
#include "engine/run/starting.hpp"

namespace life_hpc {
namespace detail {

struct JobState {
    JobPlan plan;
    std::list<CheckpointLock> locks;  // on the leader only
    Simulation simulation;
    RunGoal goal{};
    std::optional<Recording> recording{};  // until the job is finished
    bool can_run = true;
};

namespace {

void check_plan(const JobPlan& plan) {
    check_options(plan.options);
    if (plan.stats_every.every == 0 || plan.animate_every == 0U || plan.frames_every == 0U ||
        !(plan.checkpoint_seconds >= 0))
        refuse(
            "--stats-every, --frames-every and --animate-every must be at least 1, and --checkpoint-every at "
            "least 0");
    const auto require = [](bool fine, std::string_view option, std::string_view need) {
        if (!fine) refuse("{} needs {}", option, need);
    };
    const bool timed = plan.checkpoint_every != 0 || plan.checkpoint_seconds != JobPlan().checkpoint_seconds;
    require(plan.checkpoint || !timed, "--checkpoint-every", "--checkpoint");
    require(plan.checkpoint || plan.earlier_work == EarlierWork::refuse, "--overwrite or --resume",
            "--checkpoint");
    require(plan.stats || (plan.stats_every.every == 1 && !plan.stats_every.logarithmic), "--stats-every",
            "--stats");
    require(plan.stats || plan.stats_columns.empty(), "--stats-columns", "--stats");
    require(plan.options.algorithm != "hashlife" || plan.stats_columns.empty(), "--stats-columns",
            "tiles, not --algorithm hashlife");
    for (const std::string& name : plan.stats_columns) {
        Activity::column(name);
        if (std::ranges::count(plan.stats_columns, name) > 1) refuse("--stats-columns names {} twice", name);
    }
    const bool moves = plan.animation || plan.watched;
    require(moves || !plan.animate_every, "--animate-every", "--animate");
    require(plan.frames || !plan.frames_every, "--frames-every", "--frames");
    const std::string a_picture = "a picture: -o FILE.png, --animate or --watch";
    require(plan.makes_pictures() || plan.frames || !plan.view.cells, "--view", a_picture + "; or --frames");
    require(plan.makes_pictures() || plan.view.image_size == View().image_size, "--image-size", a_picture);
}

JobStart start_afresh(const JobPlan& plan, const WarningHook& warn, Communicator& ranks) {
    if (plan.earlier_work == EarlierWork::resume && !plan.source.input && !plan.source.placement.size)
        refuse("there is no checkpoint {} to resume, and no --size or INPUT to start with", *plan.checkpoint);
    return {start_simulation(plan.source, plan.options, warn, ranks)};
}

std::uint64_t last_generation(const JobPlan& plan, const Simulation& simulation) {
    const std::uint64_t first = state_of(simulation).origin.generation;
    if (!plan.generations) return plan.until_stable || plan.watched ? UINT64_MAX : simulation.generation();
    if (*plan.generations > UINT64_MAX - first) refuse("--gens would take generation {} past 2^64", first);
    return first + *plan.generations;
}

}  // namespace
}  // namespace detail

bool JobPlan::makes_pictures() const {
    return animation || watched || std::ranges::any_of(outputs, [](const std::string& path) {
               return detail::has_extension(path, ".png");
           });
}

Job::Job(const JobPlan& plan, const WarningHook& warn, detail::Communicator* ranks) {
    using namespace detail;
    Communicator& members = ranks ? *ranks : Communicator::alone();
    const WarningHook warn_once = [warn, &members](const std::string& message) {
        if (warn && members.leads()) warn(message);
    };
    check_plan(plan);
    auto locks = members.leads() ? claim_outputs(plan, warn_once) : std::list<CheckpointLock>();
    const bool resumes = plan.earlier_work == EarlierWork::resume && team_finds(members, *plan.checkpoint);
    JobStart start = (resumes ? resume_job : start_afresh)(plan, warn_once, members);
    check_outputs_suit(plan, start.simulation.board(), members);

    state_.reset(new JobState{plan, std::move(locks), std::move(start.simulation)});
    state_->plan.stats_every.first = state_of(simulation()).origin.generation;
    state_->goal = {last_generation(plan, simulation()), plan.until_stable};
    const bool is_over =
        start.continues && (simulation().generation() == goal().generation || state_of(simulation()).cycle());
    state_->recording.emplace(state_->plan, simulation(), start, is_over, warn_once);
}
Job::Job(Job&& other) noexcept = default;
Job& Job::operator=(Job&& other) noexcept = default;
Job::~Job() = default;

RunResult Job::run(const RunHooks& hooks) {
    if (!state_->can_run) throw InputError("cannot run a job after finish()");
    const RunResult result = state_->simulation.run(goal(), state_->recording->hooks(hooks));
    state_->recording->end_run(result.cancelled);
    return result;
}

void Job::request_checkpoint() {
    if (state_->recording) state_->recording->request_checkpoint();
}

void Job::finish(const std::function<bool()>& cancelled) {
    detail::JobState& job = *state_;
    detail::SimulationAccess::state(job.simulation).idle().end_search();  // an output is just the board
    job.can_run = false;
    if (!job.recording) return;
    const detail::StopScope scope(cancelled);
    detail::Failures failures = job.recording->failures();
    // Streams come last: they may block for ever.
    for (const bool streams : {false, true}) {
        detail::write_outputs(job.plan, simulation(), streams, failures, cancelled);
        job.recording->finish(streams, failures);
    }
    failures.check();
    job.recording.reset();
    job.locks.clear();
}

const Simulation& Job::simulation() const { return state_->simulation; }
RunGoal Job::goal() const { return state_->goal; }
std::filesystem::path Job::partial_stats() const {
    return state_->recording ? state_->recording->partial_stats() : "";
}

}  // namespace life_hpc
