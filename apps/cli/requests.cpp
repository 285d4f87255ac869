#include "apps/cli/requests.hpp"

#include <iostream>

#include "apps/cli/lists.hpp"
#include "apps/cli/parser.hpp"
#include "apps/cli/values.hpp"
#include "engine/base/format.hpp"
#include "engine/base/threads.hpp"

namespace life_hpc::cli {
namespace {

using Text = const std::string&;

constexpr auto run_examples = R"(Examples:
  life-hpc --size 16384 --gens 1000                    a random soup on a torus
  life-hpc gun.rle --gens 1e4 -o out.rle -o out.png    a pattern on the open plane
  life-hpc --size 200x100 --watch                      watch it in the terminal
  life-hpc --size 512 --until-stable --stats pop.csv   run until it repeats, counting
  life-hpc --size 131072 --gens 1e6 --checkpoint run.h5 --resume

Other commands: life-hpc info FILE, life-hpc sweep --help)";

constexpr auto mpi_examples = R"(Example:
  mpirun -n 4 life-hpc-mpi --size 262144 --gens 1e6 --checkpoint run.h5 --resume

Not distributed, and so refused: --until-stable, --watch, the open plane, INPUT from a pipe)";

constexpr auto exit_statuses = R"(
Exit status: 0 done, 1 failed while running, 2 bad options or input, 128+n stopped by signal n)";

constexpr auto sweep_examples =
    R"(Lists are separated by commas. A range FIRST:LAST[:STEP] includes LAST if a step lands on it.

Example:
  life-hpc sweep --size 64,128 --density 0.05:0.95:0.05 --seeds 1:1000 --until-stable -o runs.csv)";

/// Flags that a request holds in another form.
struct Flags {
    bool print = false;
    bool resume = false;
    bool overwrite = false;

    EarlierWork earlier_work() const {
        return resume ? EarlierWork::resume : overwrite ? EarlierWork::overwrite : EarlierWork::refuse;
    }
};

void add_speed_options(Parser& parser, Options& options) {
    parser.group("Speed (never the result)");
    parser.option("--threads", "N", "Default: all that OMP_NUM_THREADS and the affinity allow",
                  [&](Text option, Text text) {
                      options.threads = static_cast<int>(parse_count(option, text, 1, detail::max_threads));
                  });
    parser.option("--kernel", "NAME", "Default: the best for this processor",
                  [&](Text, Text text) { options.kernel = text; });
    parser.option("--tracking", "auto|off", "Whether quiet regions sleep; default auto",
                  [&](Text option, Text text) {
                      if (text != "auto" && text != "off")
                          refuse_value(option, text, "is neither auto nor off");
                      options.tracking = text == "auto";
                  });
}

void add_length_options(Parser& parser, std::optional<std::uint64_t>& generations, bool& until_stable) {
    parser.group("How long");
    parser.option("--gens", "N", "Generations, as 1000, 1e6 or 1,000,000; default 0",
                  [&](Text option, Text text) { generations = parse_count(option, text); });
    parser.flag("--until-stable", until_stable, "End at the first repeat; --gens is then a cap");
}

void add_board_options(Parser& parser, JobPlan& plan) {
    parser.option("INPUT", " ", "A pattern file, checkpoint, apgcode or -; default: a soup",
                  [&](Text, Text text) { plan.source.input = text; });
    parser.group("The board");
    parser.option("--size", "N|WxH", "From 1x1 to 2^31 a side",
                  [&](Text option, Text text) { plan.source.placement.size = parse_size(option, text); });
    parser.option("--boundary", "torus|dead|open", "Default: the file's; torus with --size; else open",
                  [&](Text, Text text) { plan.source.placement.boundary = parse_boundary(text); });
    parser.option("--rule", "RULE", "Any Life-like rule; default: the file's, else B3/S23",
                  [&](Text, Text text) { plan.source.placement.rule = Rule::parse(text); });
    parser.option("--density", "P", "Of the soup; default 0.5",
                  [&](Text option, Text text) { plan.source.density = parse_density(option, text); });
    parser.option("--seed", "S", "Of the soup; default 1",
                  [&](Text option, Text text) { plan.source.seed = parse_count(option, text); });
    parser.option("--at", "X,Y", "The pattern's top left; default: as in Golly, or centred",
                  [&](Text option, Text text) { plan.source.placement.at = parse_point(option, text); });
}

void add_result_options(Parser& parser, RunRequest& run, Flags& flags) {
    JobPlan& plan = run.plan;
    parser.group("Results");
    parser.option(
        "-o,--output", "FILE", "The final board: .rle .rle.gz .cells .png .h5; repeatable",
        [&](Text, Text text) { plan.outputs.push_back(text); }, true);
    parser.flag("--print", flags.print, "The final board as rows of . and O, not the summary");
    parser.flag("--json", run.json, "The summary as JSON");
    parser.flag("--quiet", run.quiet, "No progress bar and no plain summary");
    parser.option("--stats", "FILE.csv", "The population through the run",
                  [&](Text, Text text) { plan.stats = text; });
    parser.option("--stats-every", "N|log", "Default 1; log gives ten rows a decade",
                  [&](Text option, Text text) {
                      plan.stats_every.logarithmic = text == "log";
                      if (text != "log") plan.stats_every.every = parse_count(option, text, 1);
                  });
}

void add_picture_options(Parser& parser, RunRequest& run) {
    JobPlan& plan = run.plan;
    parser.group("Pictures");
    parser.flag("--watch", run.watch, "Show the run in the terminal; without --gens, until q");
    parser.option("--animate", "FILE.gif", "Save the run as an animation",
                  [&](Text, Text text) { plan.animation = text; });
    parser.option("--animate-every", "N", "Generations a frame; default: for some 500 frames",
                  [&](Text option, Text text) { plan.animate_every = parse_count(option, text, 1); });
    parser.option("--view", "X,Y,WxH", "The cells that pictures show",
                  [&](Text option, Text text) { plan.view.cells = parse_view(option, text); });
    parser.option(
        "--image-size", "N", fmt::format("The most pixels on a side; default {}", View().image_size),
        [&](Text option, Text text) {
            plan.view.image_size = static_cast<int>(parse_count(option, text, 1, View::max_image_size));
        });
}

void add_checkpoint_options(Parser& parser, JobPlan& plan, Flags& flags) {
    parser.group("Checkpoints");
    parser.option("--checkpoint", "FILE", "Save periodically, at the end, and on a signal",
                  [&](Text, Text text) { plan.checkpoint = text; });
    parser.option("--checkpoint-every", "N|TIME", "Generations, or 30s, 10m, 2h; default 10m",
                  [&](Text option, Text text) {
                      const Interval every = parse_interval(option, text);
                      plan.checkpoint_every = every.generations;
                      plan.checkpoint_seconds = every.seconds;
                  });
    parser.flag("--resume", flags.resume, "Continue from the checkpoint if it exists, else start");
    parser.flag("--overwrite", flags.overwrite, "Start afresh over an existing checkpoint");
}

void check_combinations(const Parser& parser) {
    for (const auto* option : {"--checkpoint-every", "--resume", "--overwrite"})
        parser.needs(option, "--checkpoint");
    parser.needs("--stats-every", "--stats");
    parser.needs("--at", "INPUT");
    if (!parser.given("--watch")) parser.needs("--animate-every", "--animate");
    parser.excludes("--density", "INPUT");
    parser.excludes("--seed", "INPUT");
    parser.excludes("--resume", "--overwrite");
    parser.excludes("--print", "--json");
}

Request parse_run(const std::string& program, const std::vector<std::string>& arguments) {
    Parser parser(program, "An exact Game of Life engine for huge boards.",
                  std::string(program == "life-hpc" ? run_examples : mpi_examples) + exit_statuses);
    RunRequest run;
    JobPlan& plan = run.plan;
    Flags flags;
    bool list_kernels = false;
    bool version = false;
    add_board_options(parser, plan);
    add_length_options(parser, plan.generations, plan.until_stable);
    add_result_options(parser, run, flags);
    add_picture_options(parser, run);
    add_checkpoint_options(parser, plan, flags);
    add_speed_options(parser, plan.options);
    parser.group("Help");
    parser.flag("--list-kernels", list_kernels, "The kernels that this processor can run, best first");
    parser.flag("--version", version, "Print the version");
    if (arguments.empty() || !parser.parse(arguments)) return TextRequest{parser.help()};
    if (version) return TextRequest{fmt::format("{} {}\n", program, LIFE_HPC_VERSION)};
    if (list_kernels) {
        TextRequest names;
        for (const std::string& name : available_kernels()) names.text += name + "\n";
        return names;
    }
    check_combinations(parser);
    const auto is_png = [](const std::string& path) { return detail::has_extension(path, ".png"); };
    const bool has_picture =
        plan.animation || run.watch || std::any_of(plan.outputs.begin(), plan.outputs.end(), is_png);
    for (const std::string option : {"--view", "--image-size"}) {
        if (parser.given(option) && !has_picture)
            throw InputError(option + " needs a picture: -o FILE.png, --animate or --watch");
    }
    if (flags.print) plan.print = &std::cout;
    plan.earlier_work = flags.earlier_work();
    plan.open_ended = run.watch;
    if (!parser.given("--animate-every")) {
        constexpr std::uint64_t most_frames = 500;
        plan.animation_speeds_up = plan.until_stable || run.watch;
        if (!plan.animation_speeds_up && plan.generations > 0U)
            plan.animate_every = (*plan.generations - 1) / most_frames + 1;
    }
    return run;
}

Request parse_info(const std::vector<std::string>& arguments) {
    Parser parser("life-hpc info", "Describes a pattern or checkpoint, verifying all of it.", "");
    InfoRequest info;
    parser.option("FILE", " ", "A pattern file, checkpoint, apgcode or -",
                  [&](Text, Text text) { info.input = text; });
    parser.flag("--json", info.json, "As JSON");
    if (!parser.parse(arguments)) return TextRequest{parser.help()};
    if (!parser.given("FILE")) throw InputError("info needs a FILE");
    return info;
}

Request parse_sweep(const std::vector<std::string>& arguments) {
    Parser parser("life-hpc sweep", "Runs a soup for every combination of size, rule, density and seed.",
                  sweep_examples);
    SweepRequest request;
    Sweep& sweep = request.sweep;
    std::vector<Rule> rules;
    Flags flags;
    parser.group("The boards");
    parser.option("--size", "LIST", "Each N, WxH or a range",
                  [&](Text option, Text text) { sweep.sizes = parse_sizes(option, text); });
    parser.option(
        "--rule", "RULE", "Repeatable; default B3/S23",
        [&](Text option, Text text) {
            if (text.find(',') != std::string::npos)
                refuse_value(option, text, "is not one rule: repeat the option for more");
            rules.push_back(Rule::parse(text));
        },
        true);
    parser.option("--density", "LIST", "Default 0.5",
                  [&](Text option, Text text) { sweep.densities = parse_densities(option, text); });
    parser.option("--seeds", "LIST", "Default 1",
                  [&](Text option, Text text) { sweep.seeds = parse_seeds(option, text); });
    parser.option("--boundary", "torus|dead|open", "Default torus",
                  [&](Text, Text text) { sweep.boundary = parse_boundary(text); });
    add_length_options(parser, sweep.generations, sweep.until_stable);
    parser.group("Results");
    parser.option("-o,--output", "FILE.csv", "A row for each run; required",
                  [&](Text, Text text) { request.output = text; });
    parser.flag("--resume", flags.resume, "Keep the rows of an interrupted sweep and do the rest");
    parser.flag("--overwrite", flags.overwrite, "Discard the rows of an interrupted sweep");
    parser.flag("--quiet", request.quiet, "No progress bar and no closing table");
    add_speed_options(parser, sweep.options);
    if (arguments.empty() || !parser.parse(arguments)) return TextRequest{parser.help()};
    if (!parser.given("--size") || !parser.given("--output"))
        throw InputError("sweep needs --size and -o FILE.csv");
    parser.excludes("--resume", "--overwrite");
    if (!rules.empty()) sweep.rules = rules;
    request.earlier_work = flags.earlier_work();
    return request;
}

}  // namespace

Request parse_command_line(const std::string& program, std::vector<std::string> arguments) {
    const std::string command = arguments.empty() ? "" : arguments.front();
    if (command != "info" && command != "sweep") return parse_run(program, arguments);
    arguments.erase(arguments.begin());
    return command == "info" ? parse_info(arguments) : parse_sweep(arguments);
}

}  // namespace life_hpc::cli
