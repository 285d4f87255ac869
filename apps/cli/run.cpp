// A job under the user's eyes: its signals, its progress bar or live view, and its summary.
#include "apps/cli/commands.hpp"
#include "apps/cli/console.hpp"
#include "apps/cli/signals.hpp"
#include "apps/cli/summary.hpp"
#include "apps/cli/watch.hpp"
#include "engine/base/clock.hpp"
#include "engine/base/communicator.hpp"
#include "engine/base/format.hpp"

namespace life_hpc::cli {
namespace {

constexpr double seconds_before_a_hint = 0.25;
constexpr auto endless_search =
    "on the open plane, a pattern that sends out a glider never repeats: 'life-hpc identify INPUT' finds its "
    "lifespan and ash, and --gens sets a cap";
constexpr auto edge_reached =
    "a live cell has reached the edge of the open plane on tiles, so the result may differ from an endless "
    "one";

RunResult run_with_progress(Job& job, const RunRequest& request, bool shown) {
    ProgressBar bar(shown);
    const std::uint64_t begin = job.simulation().generation();
    const std::uint64_t total = request.plan.generations ? job.goal().generation - begin : 0;
    bool may_be_endless = request.plan.until_stable && !request.plan.generations &&
                          is_endless(job.simulation().board().boundary());
    const double start = detail::now();
    const auto progress = [&](const Simulation& simulation) {
        if (take_save_request()) job.request_checkpoint();
        if (may_be_endless && detail::now() - start > seconds_before_a_hint) {
            may_be_endless = false;
            bar.clear();
            warn(endless_search);
        }
        if (!bar.due()) return;
        bar.show(
            simulation.generation() - begin, total,
            fmt::format("generation {}, {}", with_commas(simulation.generation()),
                        simulation.algorithm() == "tiles" ? format_share(simulation.awake_share()) + " awake"
                                                          : simulation.algorithm()));
    };
    return job.run({.progress = progress, .cancelled = told_to_stop});
}

RunResult run_watched(Job& job, const JobPlan& plan) {
    Watch watch(plan, job.simulation());
    std::uint64_t next_view = job.simulation().generation();
    bool quit = false;
    const auto progress = [&](const Simulation& simulation) {
        if (simulation.generation() == next_view) {
            quit = !watch.show(simulation, false);
            next_view += std::min(watch.stride(), UINT64_MAX - next_view);
        }
        if (take_save_request()) job.request_checkpoint();
    };
    const RunResult result = job.run({.progress = progress,
                                      .cancelled = [&] { return quit || told_to_stop(); },
                                      .next_stop = [&](std::uint64_t) { return next_view; }});
    if (!result.cancelled && !told_to_stop()) {
        watch.show(job.simulation(), true);
        forget_stop_signal();  // Ctrl-C is as good a key as any now
    }
    return result;
}

/// Says where a job that ends early has left its results, if anywhere.
std::string keep_results(Job& job, const JobPlan& plan) {
    std::vector<std::string> names;
    if (plan.checkpoint) names.push_back(*plan.checkpoint);
    if (plan.checkpoint && plan.stats) names.push_back(job.partial_stats());
    for (const std::filesystem::path& name : job.keep_partial(told_to_stop_again)) names.push_back(name);
    return names.empty() ? "" : "; what there is so far is in " + detail::join(names, ", ");
}

/// Throws the error on, with that added. Once something has run, no error is bad input any more.
[[noreturn]] void fail_after_keeping(Job& job, const JobPlan& plan, const std::exception& error) {
    const Failure failure = describe(error);
    const std::string message = failure.message + (plan.checkpoint ? "" : keep_results(job, plan));
    if (failure.status > 128) throw CancelledError(message);
    throw ResourceError(message);
}

}  // namespace

int run(const RunRequest& request, detail::Communicator& ranks) {
    const JobPlan& plan = request.plan;
    if (plan.watched) Watch::check_terminal();
    const std::size_t files = plan.files().size();
    if (files > 0)
        outlive_broken_pipes();  // with nothing else to lose, `--print | head` ends as quietly as any filter
    Job job(plan, warn, &ranks);
    const Simulation& simulation = job.simulation();

    note_stop_signals();
    const std::uint64_t begin = simulation.generation();
    RunResult result;
    try {
        result = plan.watched ? run_watched(job, plan)
                              : run_with_progress(job, request, ranks.leads() && !request.quiet);
    } catch (const std::exception& error) {
        if (simulation.generation() == begin) throw;
        fail_after_keeping(job, plan, error);
    }
    // A signal that comes during the last save ends the run too, since it must end promptly.
    const auto signal = static_cast<int>(ranks.maximum(stop_signal()));
    const std::uint64_t done = simulation.generation() - std::min(begin, simulation.generation());
    const std::string summary =
        summary_of({simulation, result, done, ranks.size(), signal, plan.until_stable}, request.json);
    const bool prints_board = plan.print || plan.rle;
    const auto sum_up = [&] {
        if (!ranks.leads()) return;
        if (simulation.reached_edge()) warn(edge_reached);
        if (request.json || (!prints_board && !request.quiet)) print(summary);
    };
    if (signal != 0) {
        const std::string kept = keep_results(job, plan);
        if (ranks.leads() && (prints_board || files > (plan.checkpoint ? 1U : 0U)))
            warn(fmt::format("stopped at generation {}, so no output was finished{}", simulation.generation(),
                             kept));
    }
    try {
        if (signal == 0) job.finish(told_to_stop);
    } catch (const Error& error) {
        try {
            sum_up();
        } catch (const Error&) {  // a lost file matters more than a lost summary
        }
        fail_after_keeping(job, plan, error);
    }
    sum_up();
    return signal == 0 ? 0 : 128 + signal;
}

}  // namespace life_hpc::cli
