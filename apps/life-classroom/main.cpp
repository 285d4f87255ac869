#include <CLI/CLI.hpp>
#include <csignal>
#include <cstdio>

#include "apps/cli/spelling.hpp"
#include "commands.hpp"
#include "life_hpc/error.hpp"
#include "text.hpp"

namespace classroom {
namespace {

CLI::Validator one_of(const std::vector<std::string>& choices) {
    return CLI::IsMember(choices, CLI::ignore_case);
}

/// CLI11's own conversion would read 010 as eight and -1 as a huge count.
CLI::Option* add_number(CLI::App& command, const std::string& name, std::optional<std::uint64_t>& number,
                        const std::string& help) {
    const auto store = [name, &number](const std::string& word) {
        number = read_whole(word);
        if (!number) throw life_hpc::InputError(name + ": " + why_not_a_number(word));
    };
    return command.add_option_function<std::string>(name, store, help)->type_name("N");
}

CLI::Option* add_alive(CLI::App& command, std::optional<std::string>& alive) {
    return command.add_option("--alive", alive, "The input's critters, if that is not plain")
        ->type_name("SYMBOL");
}

CLI::App& add_biosphere(CLI::App& app, BiosphereOptions& options) {
    auto& command = *app.add_subcommand("biosphere", "Critters on a board with dead edges, turn by turn");
    auto* number = command.add_option("--case", options.board, "A biosphere listed below (default 6)");
    number->transform(one_of({"1", "2", "3", "4", "5", "6"}));
    command.add_option("--size", options.size, "Squares a side (default 10)")
        ->transform(one_of({"10", "20"}));
    command.add_option("--level", options.level, "B: the border stays empty; B+ (default): every square")
        ->transform(one_of({"B", "B+"}));
    auto* random = command.add_flag_callback(
        "--random", [&options] { options.board = "R"; }, "A new random biosphere");
    random->excludes(number);
    add_number(command, "--seed", options.seed, "Repeat the random biosphere with this seed")->needs(random);
    auto* input = command.add_option("--input", options.input,
                                     "Your own: a drawing, a matrix, or row and column pairs");
    input->type_name("FILE")->excludes(number, random);
    add_alive(command, options.alive)->needs(input);
    add_number(command, "--turns", options.turns, "Run this many turns without asking");
    command.footer(biosphere_menu);
    return command;
}

CLI::App& add_torus(CLI::App& app, TorusOptions& options) {
    auto& command = *app.add_subcommand("torus", "Life on a torus, as text and in colour");
    command
        .add_option("mode", options.mode,
                    "Text; the picture, a second a generation; the picture without the wait; or only "
                    "the milliseconds (default: text and picture)")
        ->transform(one_of({"text", "pretty", "nodelay", "none"}));
    command
        .add_option("--input", options.input,
                    "Generations; rows and columns; then a row and a column, from 0, for each live cell "
                    "(default LifeInput)")
        ->type_name("FILE");
    command.add_option("--algorithm", options.algorithm, "All give the same frames (default engine)")
        ->transform(one_of({"scan", "cell-info", "engine"}));
    command.add_option("--gif", options.gif, "Save the coloured run")->type_name("FILE");
    return command;
}

CLI::App& add_check(CLI::App& app, CheckOptions& options) {
    auto& command = *app.add_subcommand("check", "Find the first wrong cell in students' transcripts");
    command.add_option("assignment", options.assignment)
        ->required()
        ->transform(one_of({"biosphere", "torus"}));
    command.add_option("transcript", options.transcripts, "Each student's output; - for standard input")
        ->required()
        ->type_name("FILE");
    command.add_option("--level", options.level, "The biosphere's level (default: whichever fits)")
        ->transform(one_of({"B", "B+"}));
    auto* number = command.add_option("--case", options.board, "A run must start with this biosphere");
    number->transform(one_of({"1", "2", "3", "4", "5", "6"}));
    auto* input =
        command.add_option("--input", options.input, "A run must start with this biosphere or LifeInput");
    input->type_name("FILE")->excludes(number);
    add_alive(command, options.alive)->needs(input);
    add_number(command, "--turns", options.turns,
               "That run must last so many turns (default: a LifeInput's)");
    command.add_option("--csv", options.csv, "Save a row file,verdict,detail for each transcript")
        ->type_name("FILE");
    return command;
}

int run(int argc, char** argv) {
    CLI::App app("Two Game of Life assignments: reference output, pictures and marking.", "life-classroom");
    app.set_version_flag("--version", "life-classroom " LIFE_CLASSROOM_VERSION);
    app.require_subcommand(0, 1);
    BiosphereOptions biosphere_options;
    TorusOptions torus_options;
    CheckOptions check_options;
    const auto& biosphere = add_biosphere(app, biosphere_options);
    const auto& torus = add_torus(app, torus_options);
    const auto& compare =
        *app.add_subcommand("compare", "Time the three algorithms over sizes and densities");
    const auto& check = add_check(app, check_options);
    try {
        app.parse(argc, argv);
    } catch (const CLI::Success& help_or_version) {
        return app.exit(help_or_version);
    } catch (const CLI::ParseError& error) {
        throw life_hpc::InputError(std::string(error.what()) + " (see --help)");
    }

    if (biosphere.parsed()) {
        run_biosphere(biosphere_options);
    } else if (torus.parsed()) {
        run_torus(torus_options);
    } else if (compare.parsed()) {
        run_compare();
    } else if (check.parsed()) {
        return run_check(check_options);
    } else {
        show(app.help());
    }
    return 0;
}

int fail(int status, const std::string& cause) {
    std::fprintf(stderr, "life-classroom: %s\n", cause.c_str());
    return status;
}

}  // namespace
}  // namespace classroom

int main(int argc, char** argv) {
    std::signal(SIGXFSZ, SIG_IGN);  // so that a file over the quota is an error like any other
    try {
        return classroom::run(argc, argv);
    } catch (const life_hpc::InputError& error) {
        return classroom::fail(2, life_hpc::cli::with_flags(error));
    } catch (const std::bad_alloc&) {
        return classroom::fail(1, "out of memory");
    } catch (const std::exception& error) {
        return classroom::fail(1, life_hpc::cli::with_flags(error));
    }
}
