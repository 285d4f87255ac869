// `search` under the user's eyes.
#include "life_hpc/search.hpp"

#include "apps/cli/commands.hpp"
#include "apps/cli/object_table.hpp"
#include "apps/cli/options.hpp"
#include "apps/cli/signals.hpp"
#include "engine/base/clock.hpp"

namespace life_hpc::cli {
namespace {

constexpr auto search_examples = R"(Examples:
  life-hpc search --seed hello --soups 1e6 -o found.csv --resume
  life-hpc search --seed hello --soups 1e5 --symmetry D8_1 -o symmetric.csv
  life-hpc search --seed hello --soup 4711 -o soup.rle      look at an object's first soup)";

std::string for_a_shell(std::string_view text) {
    const auto is_plain = [](unsigned char c) {
        return std::isalnum(c) != 0 || c == '_' || c == '+' || c == '/' || c == '-';
    };
    if (!text.empty() && std::ranges::all_of(text, is_plain)) return std::string(text);
    std::string quoted = "'";
    for (const char c : text) quoted += c == '\'' ? std::string("'\\''") : std::string{c};
    return quoted + "'";
}

std::string command_for(const Search& search, std::uint64_t soup) {
    return fmt::format("life-hpc search --seed {}{}{} --soup {} -o soup{}.rle", for_a_shell(search.seed),
                       search.rule == Rule() ? "" : " --rule " + for_a_shell(search.rule.to_string()),
                       search.symmetry == Search().symmetry ? "" : " --symmetry " + search.symmetry, soup,
                       soup);
}

std::string closing_table(const Search& search, const std::vector<SearchRow>& rows) {
    constexpr std::size_t commonest = 10, rarest = 5;
    if (rows.empty()) return "";
    std::string text = "Commonest:\n" + table_of_objects(rows, commonest) +
                       "Rarest, and how to write the first soup with each:\n";
    for (const SearchRow& row : rarest_finds(rows, rarest))
        text += table_of_objects(std::vector{row}, 1) +
                fmt::format("{:14}{}\n", "", command_for(search, row.first_soup));
    return text;
}

}  // namespace

std::string search(const Arguments& arguments) {
    Parser parser("life-hpc search",
                  "Counts the objects that apgsearch's soups leave. Nothing is sent anywhere.",
                  search_examples);
    Search search;
    std::optional<std::uint64_t> soup;
    std::string output;
    parser.group("The soups");
    parser.value("--seed", "TEXT", "Any text; required", search.seed, as_it_is);
    parser.value("--soups", "N", "Runs soups 0 to N-1", search.soups, count_within(1));
    parser.value("--soup", "I", "Instead writes this one, as a pattern", soup, count_within(0));
    parser.value("--rule", "RULE", "Default B3/S23", search.rule, as_rule);
    parser.value("--symmetry", "NAME", detail::one_of(available_symmetries()) + "; default C1",
                 search.symmetry, as_it_is);
    parser.group("Results");
    parser.value("-o,--output", "FILE",
                 "A .csv with a row for each object, or the soup's file or -; required", output, as_it_is);
    parser.flag("--resume", "Keep the counts of an earlier search, and do the rest");
    parser.flag("--overwrite", "Discard the counts of an earlier search");
    parser.flag("--quiet", "No progress bar and no closing table");
    add_speed_options(parser, search.options, false);
    if (arguments.empty() || !parser.parse(arguments)) return parser.help();
    for (const auto* option : {"--soups", "--resume"}) parser.excludes("--soup", option);
    if (!parser.given("--seed") || !parser.given("--output") || (search.soups == 0 && !soup))
        throw InputError("search needs --seed TEXT, -o FILE, and --soups N or --soup I");
    const EarlierWork earlier = earlier_work(parser);

    if (soup) {
        const Simulation simulation(search_soup(search.seed, *soup, search.symmetry), search.rule,
                                    search.options);
        if (output == "-") return to_rle(simulation);
        save_simulation(output, simulation, {}, earlier == EarlierWork::overwrite);
        return "";
    }
    ProgressBar bar(!parser.given("--quiet"));
    std::optional<std::uint64_t> kept;
    const auto progress = [&](std::uint64_t done) {
        if (!kept) kept = done;
        if (bar.due())
            bar.show(done - *kept, search.soups - *kept,
                     fmt::format("soup {} of {}", with_commas(done), with_commas(search.soups)));
    };
    note_stop_signals();
    const double start = detail::now();
    const std::vector<SearchRow> rows = write_search(output, search, earlier, {progress, told_to_stop});
    bar.clear();
    if (parser.given("--quiet")) return "";
    const double rate = static_cast<double>(search.soups - *kept) / (detail::now() - start);
    const std::string pace =
        *kept == search.soups ? "all done already"
                              : fmt::format("at {} a second", with_commas(static_cast<std::uint64_t>(rate)));
    return closing_table(search, rows) +
           fmt::format("{} soups, {}. The whole census is in {}.\n", with_commas(search.soups), pace, output);
}

}  // namespace life_hpc::cli
