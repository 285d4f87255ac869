#include "apps/cli/summary.hpp"

#include <nlohmann/json.hpp>

#include "apps/cli/console.hpp"
#include "engine/base/format.hpp"

namespace life_hpc::cli {
namespace {

double updates_per_second(const Summary& summary, const RunFacts& run) {
    const double cells = static_cast<double>(summary.width * summary.height);
    return run.seconds > 0 ? cells * static_cast<double>(run.generations) / run.seconds : 0;
}

std::string_view stopped_by(const RunFacts& run) {
    if (run.cycle) return "stable";
    if (run.signal != 0) return "signal";
    return run.quit ? "quit" : "generations";
}

std::string describe_speed(const Summary& summary, const RunFacts& run) {
    std::string text = fmt::format("{:.3f} s", run.seconds);
    if (summary.boundary != Boundary::open) {
        text += fmt::format(", {:.4g} billion cell updates a second", updates_per_second(summary, run) / 1e9);
    }
    return text + fmt::format(" ({}, {}{} thread{})", run.kernel,
                              run.ranks > 1 ? fmt::format("{} ranks of ", run.ranks) : "", run.threads_used,
                              run.threads_used == 1 ? "" : "s");
}

}  // namespace

std::string format_digest(std::uint64_t digest) { return fmt::format("{:016x}", digest); }

double density_of(std::uint64_t population, std::int64_t width, std::int64_t height) {
    return static_cast<double>(population) / static_cast<double>(width * height);
}

std::string to_json(const Summary& summary) {
    nlohmann::ordered_json json;
    json["width"] = summary.width;
    json["height"] = summary.height;
    json["rule"] = summary.rule.to_string();
    json["boundary"] = to_string(summary.boundary);
    json["generation"] = summary.generation;
    json["population"] = summary.totals.population;
    json["digest"] = format_digest(summary.totals.digest);
    if (const auto& run = summary.run) {
        json["seconds"] = run->seconds;
        json["cell_updates_per_second"] = updates_per_second(summary, *run);
        json["kernel"] = run->kernel;
        json["threads"] = run->threads;
        json["threads_used"] = run->threads_used;
        json["ranks"] = run->ranks;
        json["awake_share"] = run->awake_share;
        if (summary.boundary == Boundary::open) json["reached_edge"] = run->reached_edge;
        json["stopped_by"] = stopped_by(*run);
        if (run->cycle) {
            json["settled_at"] = run->cycle->settled_at;
            json["period"] = run->cycle->period;
        }
    }
    if (const auto& file = summary.file) {
        const Rect& box = file->live_box;
        json["format"] = file->format;
        json["live_box"] = {{"x", box.x}, {"y", box.y}, {"width", box.width}, {"height", box.height}};
    }
    return json.dump() + "\n";
}

std::string to_text(const Summary& summary) {
    std::string text;
    const auto line = [&](std::string_view name, std::string_view value) {
        text += fmt::format("{:<12}{}\n", name, value);
    };
    const bool open = summary.boundary == Boundary::open;
    const std::uint64_t population = summary.totals.population;
    if (summary.file) line("format", summary.file->format);
    line("board", open ? "open plane"
                       : fmt::format("{}x{}, {}", summary.width, summary.height,
                                     summary.boundary == Boundary::torus ? "torus" : "dead edges"));
    line("rule", summary.rule.to_string());
    line("generation", with_commas(summary.generation));
    line("population", with_commas(population) +
                           (open ? ""
                                 : fmt::format(" (density {:.4g})",
                                               density_of(population, summary.width, summary.height))));
    if (summary.file && population > 0) {
        const Rect& box = summary.file->live_box;
        line("live cells", fmt::format("within {}x{} at {},{}", box.width, box.height, box.x, box.y));
    }
    line("digest", format_digest(summary.totals.digest));
    if (const auto& run = summary.run) {
        if (run->cycle) {
            line("stable", fmt::format("from generation {}, with period {}",
                                       with_commas(run->cycle->settled_at), with_commas(run->cycle->period)));
        } else if (run->signal != 0) {
            line("stopped", fmt::format("by signal {}", run->signal));
        } else if (run->quit) {
            line("stopped", "on request");
        } else if (run->searched) {
            line("stable", "no repeat within --gens");
        }
        if (run->generations > 0) {
            line("awake", format_share(run->awake_share));
            line("stepping", describe_speed(summary, *run));
        }
    }
    return text;
}

}  // namespace life_hpc::cli
