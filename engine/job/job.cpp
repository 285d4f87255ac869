#include "life_hpc/job.hpp"

#include <utility>

#include "engine/base/memory.hpp"
#include "engine/base/stopping.hpp"
#include "engine/io/files/growing_file.hpp"
#include "engine/io/pictures/shading.hpp"
#include "engine/job/output.hpp"
#include "engine/run/sources.hpp"

namespace life_hpc {
namespace detail {
namespace {

struct OutputKind {
    void (*add)(JobState&);
    std::string_view series{};   ///< its setting, if it is one
    std::string_view records{};  ///< what that holds
};
/// The checkpoint comes last, since it holds the state of the others.
constexpr std::array<OutputKind, 5> output_kinds{{{add_boards},
                                                  {add_stats, "stats", "statistics"},
                                                  {add_frames, "frames", "frames"},
                                                  {add_animation, "animate", "animation's frames"},
                                                  {add_checkpoint}}};

/// The one check of a job's settings, as far as that needs no file. It also makes the outputs.
void read_plan(JobState& job) {
    const JobPlan& plan = job.plan;
    check_options(plan.options);
    for (const OutputKind& kind : output_kinds) kind.add(job);
    // A program that resumes may leave these in its plan.
    for (const auto* setting : {"at", "alive"})
        job.require(setting, false, plan.source.input.has_value(), compose("`input`"));
    const Message a_picture = compose("a picture: `output=FILE.png`, `animate` or `watch`");
    job.require("view", plan.view.cells.has_value(), plan.makes_pictures() || plan.frames,
                compose("{}; or `frames`", a_picture));
    job.require("image_size", plan.view.image_size != View().image_size, plan.makes_pictures(), a_picture);
    job.require("grid", plan.view.grid, plan.makes_pictures(), a_picture);
    job.require("colors", !plan.view.colours.empty(), plan.makes_pictures(), a_picture);
    job.require("follow", plan.view.follow, plan.makes_pictures(), a_picture);
    if (plan.view.follow) job.refuse_distributed(compose("`follow`"));
    if (plan.makes_pictures()) check_view(plan.view);
    if (plan.until_stable) check_can_settle({.randomness = plan.source.randomness()});
    if (plan.until_stable) job.refuse_distributed(compose("`until_stable`"));
    if (plan.source.input && (plan.source.input == "-" || is_special(*plan.source.input)))
        job.refuse_distributed(compose("`input` from a pipe or standard input"));
}

std::vector<NamedFile> files_of(const JobState& job) {
    std::vector<NamedFile> files;
    for (const auto& output : job.outputs) {
        if (output->file.setting != "print") files.push_back(output->file);
    }
    return files;
}

void start(JobState& job) {
    const JobPlan& plan = job.plan;
    const bool may_resume = plan.earlier_work == EarlierWork::resume;
    if (may_resume && job.finds(*plan.checkpoint)) return resume_job(job);
    if (may_resume && !plan.source.input && !plan.source.placement.size)
        refuse("there is no checkpoint {} to resume, and no `size` or `input` to start with",
               *plan.checkpoint);
    job.simulation = start_simulation(plan.source, plan.options, job.warn, job.ranks);
}

std::uint64_t last_generation(const JobState& job) {
    const JobPlan& plan = job.plan;
    const std::uint64_t first = job.run().origin.generation;
    if (!plan.generations) return plan.until_stable || plan.watched ? UINT64_MAX : job.generation();
    if (*plan.generations > UINT64_MAX - first) refuse("`gens` would take generation {} past 2^64", first);
    return first + *plan.generations;
}

void warn_of_dropped_series(const JobState& job) {
    for (const auto& [add, series, records] : output_kinds) {
        if (job.saved.contains(std::string(series)) &&
            !std::ranges::count(files_of(job), series, &NamedFile::setting))
            job.warn(compose("without `{}`, the {} of the checkpoint's run end here and cannot be resumed",
                             series, records));
    }
}

void stop_running(JobState& job, const std::function<bool()>& cancelled) {
    SimulationAccess::state(*job.simulation).idle().end_search();  // an output is just the board
    job.can_run = false;
    job.cancelled = cancelled;
}

}  // namespace

Output::Output(JobState& job, NamedFile named) : file(std::move(named)), job_(job), leader_(job.ranks) {}

void Output::on_leader(const std::function<void()>& step) const {
    if (job_.ranks.leads()) step();
}

void Output::open_series(SeriesFile& series) const {
    const SeriesFile::State& saved = job_.saved[std::string(file.setting)];
    if (job_.resumed) return series.resume(saved, job_.generation());
    if (!job_.overwrites()) series.require_unneeded(saved, job_.saved_generation.value_or(0));
}

void Output::publish(const std::function<void()>& step) const {
    leader_.check();
    LeaderPart(job_.ranks).conclude(step);
}

void JobState::require(std::string_view setting, bool is_set, bool has_need, const Message& need) const {
    if (!has_need && (is_set || std::ranges::count(plan.typed, setting) != 0))
        refuse("`{}` needs {}", setting, need);
}

void JobState::refuse_distributed(const Message& what) const {
    if (&ranks != &Communicator::alone()) refuse("{} is not distributed: use life-hpc", what);
}

void JobState::keep_going(Output& output, const std::function<void()>& work) {
    Message cause;
    try {
        const StopScope scope(cancelled);
        cause = failures.outlive(work);
    } catch (const CancelledError&) {  // the run is about to hear of it too, and to save its checkpoint
    }
    if (cause.empty()) return;
    const bool is_new = std::exchange(output.failure, cause) != cause;
    const auto is_sound = [](const auto& other) { return other->failure.empty(); };
    if ((output.binds_checkpoint() && plan.checkpoint) || std::ranges::none_of(outputs, is_sound))
        failures.check();
    if (is_new) warn(compose("{}; the run goes on for its other outputs", cause));
}

}  // namespace detail

bool JobPlan::makes_pictures() const {
    return animation || watched || std::ranges::any_of(outputs, [](const std::string& path) {
               return detail::has_extension(path, ".png");
           });
}

std::vector<std::string> JobPlan::files() const {
    using namespace detail;
    JobState job{*this};
    read_plan(job);
    std::vector<std::string> paths;
    for (const NamedFile& file : files_of(job)) paths.push_back(file.path);
    return paths;
}

Job::Job(const JobPlan& plan, const WarningHook& warn, detail::Communicator* ranks)
    : state_(new detail::JobState{plan, {}, ranks ? *ranks : detail::Communicator::alone()}) {
    using namespace detail;
    JobState& job = *state_;
    job.warn = warn && job.ranks.leads() ? warn : [](const Message&) {};
    read_plan(job);
    if (job.ranks.leads()) {
        check_names(files_of(job), plan.source.input);
        for (const auto& output : job.outputs) output->claim();
        for (const NamedFile& file : files_of(job)) {
            if (file.setting != "checkpoint" && !job.overwrites()) check_replaceable(file.path);
        }
    }
    start(job);
    if (plan.until_stable)
        check_can_settle(job.run().universe.setup().model);               // which an input may have brought
    if (plan.makes_pictures()) palette(job.board().states(), plan.view);  // refuses colours that do not suit
    for (const auto& output : job.outputs) output->check_board();
    job.goal = {last_generation(job), plan.until_stable};
    job.was_over = job.resumed && (job.generation() == job.goal.generation || job.run().cycle());
    if (job.resumed && !job.was_over) warn_of_dropped_series(job);
    for (const auto& output : job.outputs) output->open();
    for (const auto& output : job.outputs) output->begin();
}
Job::Job(Job&& other) noexcept = default;
Job& Job::operator=(Job&& other) noexcept = default;
Job::~Job() = default;

RunResult Job::run(const RunHooks& theirs) {
    detail::JobState& job = *state_;
    if (!job.can_run) throw InputError("cannot run a job after finish()");
    job.cancelled = theirs.cancelled;
    const auto record = [&](detail::Output& output) { job.keep_going(output, [&] { output.record(); }); };
    RunHooks hooks = theirs;
    hooks.progress = [&](const Simulation& simulation) {
        if (theirs.progress) theirs.progress(simulation);
        for (const auto& output : job.outputs) record(*output);
    };
    hooks.next_stop = [&](std::uint64_t generation) {
        std::uint64_t stop = theirs.next_stop ? theirs.next_stop(generation) : UINT64_MAX;
        for (const auto& output : job.outputs) stop = std::min(stop, output->next_due());
        return stop;
    };
    for (const auto& output : job.outputs) output->listen(hooks);
    const auto end_run = [&](bool early) {
        for (const auto& output : job.outputs) {
            if (output->is_series()) record(*output);
            output->end_run(early);
        }
    };
    RunResult result;
    job.in_step = job.ranks.size() == 1;
    try {
        result = job.simulation->run(job.goal, hooks);
    } catch (const detail::MemoryRanShort&) {
        // A search for a repeat may be halfway through anything, so its last checkpoint has to do.
        if (!job.goal.until_stable) end_run(true);
        job.in_step = true;
        throw;
    }
    end_run(result.cancelled);
    job.in_step = true;
    return result;
}

void Job::request_checkpoint() { state_->wants_checkpoint = true; }

void Job::finish(const std::function<bool()>& cancelled) {
    using namespace detail;
    JobState& job = *state_;
    stop_running(job, cancelled);
    job.in_step = job.ranks.size() == 1;
    const StopScope scope(cancelled);
    std::multimap<std::uint64_t, Output*> turns;
    for (const auto& output : job.outputs)
        turns.emplace(job.ranks.maximum(job.ranks.leads() ? output->turn() : Output::ordinary), output.get());
    LeaderPart failures(job.ranks);
    for (const auto& turn : turns) {
        Output& output = *turn.second;
        if (output.is_finished) continue;
        output.failure = failures.outlive([&] { output.finish(); });
        output.is_finished = output.failure.empty();
    }
    failures.check();
    job.outputs.clear();
}

std::vector<std::filesystem::path> Job::keep_partial(const std::function<bool()>& cancelled) {
    using namespace detail;
    JobState& job = *state_;
    std::vector<std::filesystem::path> kept;
    if (!job.in_step || job.plan.checkpoint) return kept;
    stop_running(job, job.ranks.size() == 1 ? cancelled : nullptr);  // several would not give up together
    const StopScope scope(job.cancelled);
    try {
        for (const auto& output : job.outputs) {
            if (output->is_finished) continue;
            std::filesystem::path name;
            const Message cause = LeaderPart(job.ranks).outlive([&] { name = output->keep(); });
            if (!name.empty()) kept.push_back(name);
            if (!cause.empty() && output->failure.empty()) job.warn(cause);
        }
    } catch (const CancelledError&) {  // those so far are whole
    }
    job.outputs.clear();
    return kept;
}

const Simulation& Job::simulation() const { return *state_->simulation; }
RunGoal Job::goal() const { return state_->goal; }
std::filesystem::path Job::partial_stats() const {
    const bool has_rows = state_->plan.stats && !state_->outputs.empty();
    return has_rows ? detail::GrowingFile::partial_of(*state_->plan.stats) : "";
}

}  // namespace life_hpc
