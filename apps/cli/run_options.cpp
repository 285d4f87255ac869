#include "apps/cli/commands.hpp"
#include "apps/cli/console.hpp"
#include "apps/cli/options.hpp"
#include "engine/base/format.hpp"

namespace life_hpc::cli {
namespace {

constexpr auto run_examples = R"(Examples:
  life-hpc --size 16384 --gens 1000                    a random soup on a torus
  life-hpc gun.rle --gens 1e4 -o out.rle -o out.png    a pattern on the open plane
  life-hpc 'bo$2bo$3o!' --gens 4 -o -                  RLE in, RLE out
  life-hpc pulsar --animate pulsar.gif --grid          one period, as a loop
  life-hpc --size 200x100 --watch                      watch it in the terminal
  life-hpc --size 512 --until-stable --stats pop.csv   run until it repeats, counting
  life-hpc --size 131072 --gens 1e6 --checkpoint run.h5 --resume

Other commands, each with --help: life-hpc info, identify, search, sweep)";

constexpr auto mpi_examples = R"(Example:
  mpirun -n 4 life-hpc-mpi --size 262144 --gens 1e6 --checkpoint run.h5 --resume

Not distributed, and so refused: --until-stable, --watch, --census, the open plane, gpu, INPUT from a pipe,
more than two states, and grids without end or with twisted sides)";

constexpr auto exit_statuses = R"(
Exit status: 0 done, 1 failed while running, 2 bad options or input, 128+n stopped by signal n)";

void add_board_options(Parser& parser, JobPlan& plan, std::optional<std::string>& rule) {
    Placement& placement = plan.source.placement;
    parser.value("INPUT", " ",
                 "A pattern, matrix, image or checkpoint file, or -; else RLE text, an apgcode or a name "
                 "such as glider; default: a soup",
                 plan.source.input, as_it_is);
    parser.group("The board");
    parser.value("--size", "N|WxH", "From 1x1 to 2^31 a side", placement.size, parse_size);
    parser.value("--boundary", "NAME",
                 "torus, dead, open, klein, cross-surface, sphere, tube-x, torus-x+5...; default: the "
                 "file's, else torus with --size, else open",
                 placement.boundary, as_boundary);
    parser.value("--rule", "RULE",
                 "As B36/S23, HighLife, B2-a/S12, B2/S34H, MAP..., 345/2/4, R5,C0,M1,S34..58,B34..45,NM or "
                 "B3/S23:T80,60; default: the file's",
                 rule, as_it_is);
    parser.value("--density", "P", "Of the soup; default 0.5", plan.source.density, parse_probability);
    parser.value("--seed", "S", "Of the soup, and of the draws of chance; default 1", plan.source.seed,
                 count_within(0));
    parser.value("--at", "X,Y", "The pattern's top left; default: as in Golly, or centred", placement.at,
                 parse_point);
    add_alive_option(parser, placement.alive);
}

void add_chance_options(Parser& parser, Source& source) {
    parser.group("Chance (on a finite board)");
    parser.value("--synchrony", "A", "The probability that a cell takes its step; default 1",
                 source.synchrony, parse_probability);
    add_chance_option(parser, source.chance);
    parser.value("--noise", "P", "The probability that a cell then flips; default 0", source.noise,
                 parse_probability);
}

void add_result_options(Parser& parser, JobPlan& plan) {
    parser.group("Results");
    parser.option(
        "-o,--output", "FILE",
        "The final board: .rle .rle.gz .mc .cells .npy .pbm .pgm .png .h5, or - for RLE on standard output; "
        "repeatable",
        [&](Text, Text text) {
            text == "-" ? void(plan.rle = &standard_output()) : plan.outputs.push_back(text);
        },
        true);
    parser.flag("--print", "The final board as rows of . and O, or of letters for states, not the summary");
    parser.flag("--json", "The summary as JSON");
    parser.flag("--quiet", "No progress bar and no plain summary");
    parser.value("--stats", "FILE.csv", "The population through the run", plan.stats, as_it_is);
    add_stats_every(parser, plan.stats_every);
    parser.value("--stats-columns", "LIST", "More columns, of births,deaths,activity,states",
                 plan.stats_columns, as_names);
    parser.value("--census", "FILE.csv", "The final board's objects, most common first", plan.census,
                 as_it_is);
    parser.value("--frames", "FILE.h5", "The board, or its --view, through the run", plan.frames, as_it_is);
    parser.value("--frames-every", "N", "Generations a frame; default 1", plan.frames_every, count_within(1));
}

void add_picture_options(Parser& parser, JobPlan& plan) {
    parser.group("Pictures");
    parser.flag("--watch", "Show the run in the terminal; without --gens, until q");
    parser.value("--animate", "FILE.gif",
                 "Save the run as an animation; without --gens, one period of what repeats", plan.animation,
                 as_it_is);
    parser.value("--animate-every", "N", "Generations a frame; default: for some 500 frames",
                 plan.animate_every, count_within(1));
    parser.value("--view", "X,Y,WxH", "The cells that pictures and --frames show", plan.view.cells,
                 parse_view);
    parser.value("--image-size", "N", fmt::format("The most pixels on a side; default {}", View().image_size),
                 plan.view.image_size, count_within(1, View::max_image_size));
    parser.value("--fps", "N", "Frames a second; default 12.5 in a GIF, and 20 in the terminal", plan.fps,
                 parse_rate);
    parser.flag("--follow", "Keep the live cells in view, and move along with a ship");
    parser.flag("--grid", "Show the cells' borders");
    parser.value("--colors", "DEAD,LIVE,...", "Of the states, as names or hex: white,navy or 000,ff8800",
                 plan.view.colours, [](Text, Text text) { return parse_colours(text); });
}

void add_checkpoint_options(Parser& parser, JobPlan& plan) {
    parser.group("Checkpoints");
    parser.value("--checkpoint", "FILE", "Save periodically, at the end, and on a signal", plan.checkpoint,
                 as_it_is);
    parser.option("--checkpoint-every", "N|TIME", "Generations, or 30s, 10m, 2h; default 10m",
                  [&](Text option, Text text) {
                      std::tie(plan.checkpoint_every, plan.checkpoint_seconds) = parse_interval(option, text);
                  });
    parser.flag("--resume", "Continue from the checkpoint if it exists, else start");
    parser.flag("--overwrite", "Replace a checkpoint, or a stopped run's or sweep's files");
}

std::string list_of_devices() {
    std::string text;
    int number = 0;
    for (const std::string& device : available_devices()) text += fmt::format("{}  {}\n", number++, device);
    if (text.empty())
        throw InputError(
            "no OpenCL device was found: a driver for OpenCL 1.2 or later is missing, or could not start");
    return text;
}

}  // namespace

std::variant<RunRequest, std::string> parse_run(const std::string& program, const Arguments& arguments) {
    Parser parser(program, "An exact Game of Life engine for huge boards.",
                  std::string(program == "life-hpc" ? run_examples : mpi_examples) + exit_statuses);
    JobPlan plan;
    std::optional<std::string> rule;
    add_board_options(parser, plan, rule);
    add_chance_options(parser, plan.source);
    add_length_options(parser, plan.generations);
    add_result_options(parser, plan);
    add_picture_options(parser, plan);
    add_checkpoint_options(parser, plan);
    add_speed_options(parser, plan.options);
    parser.group("Help");
    parser.flag("--list-kernels", "The kernels that this processor can run, best first");
    parser.flag("--list-devices", "The OpenCL devices for --algorithm gpu, GPUs first");
    parser.flag("--version", "Print the version");
    if (arguments.empty() || !parser.parse(arguments)) return parser.help();
    if (parser.given("--version")) return fmt::format("{} {}\n", program, LIFE_HPC_VERSION);
    if (parser.given("--list-kernels")) return detail::join(available_kernels(), "\n") + "\n";
    if (parser.given("--list-devices")) return list_of_devices();
    if (rule) set_rule_and_grid(plan.source.placement, *rule);
    plan.watched = parser.given("--watch");
    plan.view.follow = parser.given("--follow");
    plan.view.grid = parser.given("--grid");
    plan.typed = parser.settings();
    parser.excludes("--print", "--json");
    for (const std::string other : {"--print", "--json"}) {
        if (plan.rle && parser.given(other)) throw InputError("-o - cannot be used with " + other);
    }
    plan.until_stable = parser.given("--until-stable");
    if (parser.given("--print")) plan.print = &standard_output();
    plan.earlier_work = earlier_work(parser);
    return RunRequest{plan, parser.given("--json"), parser.given("--quiet")};
}

}  // namespace life_hpc::cli
