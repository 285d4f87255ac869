#include <unistd.h>

#include <chrono>
#include <cstdlib>
#include <filesystem>
#include <thread>

#include "algorithms.hpp"
#include "board_files.hpp"
#include "commands.hpp"
#include "engine/base/format.hpp"
#include "picture.hpp"

namespace classroom {
namespace {

std::string text_frame(std::uint64_t generation, const Cells& cells) {
    std::string text = fmt::format("Generation number: {}\n", generation);
    for (int row = 0; row < cells.rows(); ++row) {
        for (int column = 0; column < cells.columns(); ++column) text += cells.at(row, column) ? 'X' : '-';
        text += '\n';
    }
    return text;
}

std::string_view environment(const char* name) {
    const char* value = std::getenv(name);
    return value == nullptr ? "" : value;
}

void play(const TorusOptions& options, const LifeInput& input) {
    const bool text = options.mode == "text" || options.mode.empty();
    const bool picture = options.mode != "text";
    const bool terminal = isatty(STDOUT_FILENO);
    const bool colour = terminal && environment("NO_COLOR").empty() && environment("TERM") != "dumb";
    const bool delay = terminal && picture && options.mode != "nodelay";

    const auto life = make_torus(options.algorithm, input.cells);
    Ages ages(input.cells.rows(), input.cells.columns());
    for (std::uint64_t generation = 0;; ++generation) {
        const Cells cells = life->cells();
        std::string screen =
            text ? text_frame(generation, cells) : fmt::format("Generation {}\n", generation);
        if (picture) {
            grow_older(ages, cells);
            screen += colour ? coloured_picture(ages) : shaded_picture(ages);
        }
        // Text scrolls, to be read afterwards. A picture alone is drawn over the last, from the top left.
        if (colour && !text) screen.insert(0, generation == 0 ? "\033[H\033[2J" : "\033[H");
        show(screen);
        if (generation == input.generations) return;
        if (delay) std::this_thread::sleep_for(std::chrono::seconds(1));
        life->advance(1);
    }
}

void record(const std::string& path, const TorusOptions& options, const LifeInput& input) {
    std::error_code ignored;
    if (std::filesystem::equivalent(path, options.input, ignored)) {
        throw life_hpc::InputError("--gif would overwrite the input, " + options.input);
    }
    const auto life = make_torus(options.algorithm, input.cells);
    Ages ages(input.cells.rows(), input.cells.columns());
    save_gif(path, input.generations, options.mode == "nodelay" ? 10 : 100, [&]() -> const Ages& {
        grow_older(ages, life->cells());
        life->advance(1);
        return ages;
    });
}

}  // namespace

void run_torus(const TorusOptions& options) {
    const LifeInput input = read_life_input(TextFile::read(options.input));
    // A run of its own: the GIF is then not timed, and survives a Ctrl-C while the user watches.
    if (options.gif) record(*options.gif, options, input);
    if (options.mode == "none") {
        show(fmt::format("{:.3f}\n",
                         timed_advance(*make_torus(options.algorithm, input.cells), input.generations)));
    } else {
        play(options, input);
    }
}

}  // namespace classroom
