// `sweep`: its options, its progress bar and its closing table.
#include <cmath>

#include "apps/cli/commands.hpp"
#include "apps/cli/console.hpp"
#include "apps/cli/options.hpp"
#include "apps/cli/signals.hpp"
#include "engine/base/format.hpp"
#include "engine/base/geometry.hpp"

namespace life_hpc::cli {
namespace {

constexpr auto sweep_examples =
    R"(Lists are separated by commas. A range FIRST:LAST[:STEP] includes LAST if a step lands on it.

Examples:
  life-hpc sweep --size 64,128 --density 0.05:0.95:0.05 --seeds 1:1000 --until-stable -o runs.csv
  life-hpc sweep --size 256 --synchrony 0.5:1:0.05 --seeds 1:10 --gens 1e4 -o async.csv
  life-hpc sweep --size 64 --gens 256 --rules all --columns activity,damage -o rules.csv)";

constexpr std::uint64_t most_groups_shown = 1000;

/// A grid in any of the rules holds for the whole sweep.
void set_rules(Sweep& sweep, const std::vector<std::string>& rules, bool has_boundary) {
    Placement grid;
    if (has_boundary) grid.boundary = sweep.boundary;
    sweep.rules.clear();
    for (Text rule : rules) {
        Placement own;
        set_rule_and_grid(own, rule);
        if (grid.names_grid && own.names_grid && (own.boundary != grid.boundary || own.size != grid.size))
            refuse_value("--rule", rule, "names a second grid, and a sweep has one: make a sweep for each");
        set_rule_and_grid(grid, rule);
        sweep.rules.push_back(*grid.rule);
    }
    for (const Size size : sweep.sizes) {
        Placement sized{size};
        for (Text rule : rules) {
            if (grid.size) set_rule_and_grid(sized, rule);  // which refuses another size
        }
    }
    if (grid.size && sweep.sizes.empty()) sweep.sizes = {*grid.size};
    sweep.boundary = grid.boundary.value_or(sweep.boundary);
}

/// Welford's running mean and variance.
struct Mean {
    double count = 0;
    double mean = 0;
    double squares = 0;

    void add(double value) {
        const double offset = value - mean;
        mean += offset / ++count;
        squares += offset * (value - mean);
    }

    std::string with_error(int decimals) const {
        if (count < 2) return count == 0 ? "-" : fmt::format("{:.{}f}", mean, decimals);
        return fmt::format("{0:.{2}f} +- {1:.{2}f}", mean, std::sqrt(squares / (count - 1) / count),
                           decimals);
    }
};

/// The runs that differ only in their seed.
struct Group {
    SweepRow first;
    Mean density{};
    Mean settled_at{};
};

std::string table_of(const std::vector<Group>& groups, const Sweep& sweep) {
    std::size_t rule_width = 14;
    for (const Group& group : groups) rule_width = std::max(rule_width, group.first.rule.to_string().size());
    std::string text;
    const auto line = [&](std::string_view size, std::string_view rule, auto start, auto synchrony,
                          auto noise, auto runs, std::string_view density, auto settled,
                          std::string_view settled_at) {
        text += fmt::format("{:<13} {:<{}} {:>8}", size, rule, rule_width, start);
        if (!sweep.synchronies.empty()) text += fmt::format(" {:>9}", synchrony);
        if (!sweep.noises.empty()) text += fmt::format(" {:>9}", noise);
        text += fmt::format(" {:>8}  {:>20}", runs, density);
        text += sweep.until_stable ? fmt::format(" {:>8}  {:>18}\n", settled, settled_at) : "\n";
    };
    line("size", "rule", "start", "synchrony", "noise", "runs", "final density", "settled", "settled at");
    for (const Group& group : groups) {
        const SweepRow& run = group.first;
        line(fmt::format("{}x{}", run.size.width, run.size.height), run.rule.to_string(), run.soup.density,
             run.synchrony, run.noise, static_cast<std::uint64_t>(group.density.count),
             group.density.with_error(6), static_cast<std::uint64_t>(group.settled_at.count),
             group.settled_at.with_error(1));
    }
    return text + "Means over the seeds, +- their standard errors.\n";
}

std::string run_with_progress(const Sweep& sweep, const SweepFiles& files, EarlierWork earlier_work,
                              bool quiet) {
    const std::uint64_t total = sweep.runs();
    const std::uint64_t seeds = sweep.seed_count();
    const bool has_table = total / seeds <= most_groups_shown;
    std::vector<Group> groups;
    std::uint64_t done = 0;
    std::uint64_t kept = 0;
    ProgressBar bar(!quiet);
    const auto add = [&](std::span<const SweepRow> rows) {
        if (!has_table) return void(done += rows.size());
        for (const SweepRow& row : rows) {
            if (done++ % seeds == 0) groups.push_back({row});
            groups.back().density.add(detail::density_of(row.population, row.size));
            if (row.cycle) groups.back().settled_at.add(static_cast<double>(row.cycle->settled_at));
        }
    };
    const auto add_new = [&](std::span<const SweepRow> rows) {
        add(rows);
        if (bar.due())
            bar.show(done - kept, total - kept,
                     fmt::format("run {} of {}", with_commas(done), with_commas(total)));
    };
    const auto add_kept = [&](std::span<const SweepRow> rows) {
        add(rows);
        kept = done;
    };
    note_stop_signals();
    write_sweep_files(files, sweep, earlier_work, {add_new, told_to_stop, add_kept});
    if (quiet) return "";
    if (done == 0) return "The sweep is finished already.\n";
    if (has_table) return table_of(groups, sweep);
    return fmt::format("{} runs are done. Their {} combinations are too many to list here.\n",
                       with_commas(total), with_commas(total / seeds));
}

}  // namespace

std::string sweep(const Arguments& arguments) {
    Parser parser("life-hpc sweep",
                  "Runs a soup for every combination of size, rule, density, synchrony, noise and seed.",
                  sweep_examples);
    Sweep sweep;
    SweepFiles files;
    std::vector<std::string> rules;
    parser.group("The boards");
    parser.value("--size", "LIST", "Each N, WxH or a range", sweep.sizes, parse_sizes);
    parser.option(
        "--rule", "RULE", "Repeatable; default B3/S23",
        [&](Text option, Text text) {
            const bool has_range =
                detail::made_of(text, "0123456789, ") || detail::has_any_of(text.substr(0, 1), "Rr");
            if (text.find(',') < text.find(':') && !has_range)
                refuse_value(option, text, "is not one rule: repeat the option for more");
            rules.push_back(text);
        },
        true);
    parser.option("--rules", "all|FIRST:LAST|@FILE",
                  "Life-like ones by number, where Life is 6152; or a file with one on each line",
                  [&](Text, Text text) { sweep.choose_rules(text); });
    parser.value("--density", "LIST", "Default 0.5", sweep.densities, parse_probabilities);
    parser.value("--seeds", "LIST", "Default 1", sweep.seeds, parse_seeds);
    parser.value("--boundary", "NAME", "As a run's; default torus", sweep.boundary, as_boundary);
    parser.group("Chance (on finite boards)");
    parser.value("--synchrony", "LIST", "The probability that a cell takes its step; default 1",
                 sweep.synchronies, parse_probabilities);
    add_chance_option(parser, sweep.chance);
    parser.value("--noise", "LIST", "The probability that a cell then flips; default 0", sweep.noises,
                 parse_probabilities);
    add_length_options(parser, sweep.generations, true);
    parser.group("Results");
    parser.value("-o,--output", "FILE.csv", "A row for each run", files.runs, as_it_is);
    parser.value("--columns", "LIST", "More columns there, of activity,damage", sweep.columns, as_names);
    parser.value("--stats", "FILE.csv", "The mean density through the runs, with its error", files.stats,
                 as_it_is);
    add_stats_every(parser, sweep.sampling);
    parser.value("--census", "FILE.csv", "The final boards' objects, summed over the seeds", files.census,
                 as_it_is);
    parser.flag("--resume", "Keep the rows of an earlier sweep, and do the rest");
    parser.flag("--overwrite", "Discard the results of an earlier sweep");
    parser.flag("--quiet", "No progress bar and no closing table");
    add_speed_options(parser, sweep.options);
    if (arguments.empty() || !parser.parse(arguments)) return parser.help();
    parser.excludes("--rule", "--rules");
    if (!rules.empty()) set_rules(sweep, rules, parser.given("--boundary"));
    if (sweep.sizes.empty() || (!files.runs && !files.stats && !files.census))
        throw InputError("sweep needs --size and -o FILE.csv, --stats or --census");
    if (sweep.sampling && !files.stats) throw InputError("--stats-every needs --stats");
    sweep.until_stable = parser.given("--until-stable");
    return run_with_progress(sweep, files, earlier_work(parser), parser.given("--quiet"));
}

}  // namespace life_hpc::cli
