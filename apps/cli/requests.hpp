// What a command line asks for, checked as far as that needs no file.
#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "apps/cli/sweep_plan.hpp"
#include "apps/cli/values.hpp"
#include "life_hpc/pictures.hpp"
#include "life_hpc/simulation.hpp"

namespace life_hpc::cli {

struct RunRequest {
    std::optional<std::string> input;
    Placement placement;
    std::optional<double> density;
    std::optional<std::uint64_t> seed;

    std::optional<std::uint64_t> generations;  ///< nothing: no end but a repeat or the user
    bool length_given = false;
    bool until_stable = false;
    Options options;

    std::vector<std::string> outputs;
    bool print = false;
    bool json = false;
    bool quiet = false;

    std::optional<std::string> checkpoint;
    Interval checkpoint_every{.seconds = 600};
    bool resume = false;
    bool overwrite = false;

    std::optional<std::string> stats;
    Sampling sampling;

    std::optional<std::string> animation;
    std::uint64_t frame_every = 1;
    bool frames_speed_up = false;  ///< since the run's length is not known
    View view;                     ///< on the open plane, with 0,0 in the middle
    bool watch = false;
};

/// Whether some -o has this extension.
bool has_output(const RunRequest& request, const char* extension);

struct InfoRequest {
    std::string input;
    bool json = false;
};

struct SweepRequest {
    SweepPlan plan;
    Boundary boundary = Boundary::torus;
    std::optional<std::uint64_t> generations{};
    bool until_stable = false;
    Options options{};
    std::string output{};
    bool resume = false;
    bool overwrite = false;
    bool quiet = false;
};

/// Help, the version or the list of kernels.
struct TextRequest {
    std::string text;
};

using Request = std::variant<RunRequest, InfoRequest, SweepRequest, TextRequest>;

/// `arguments` excludes the program's name. Throws InputError.
Request parse_command_line(const std::string& program, std::vector<std::string> arguments);

}  // namespace life_hpc::cli
