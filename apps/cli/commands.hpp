// What a command line can ask for. `arguments` come after the program's name and any command's word.
#pragma once

#include <array>
#include <variant>

#include "life_hpc/job.hpp"

namespace life_hpc::cli {

using Arguments = std::vector<std::string>;

/// These return the text for stdout, or throw.
std::string info(const Arguments& arguments);
std::string identify(const Arguments& arguments);
std::string search(const Arguments& arguments);
std::string sweep(const Arguments& arguments);
inline constexpr std::array commands{std::pair{"info", &info}, std::pair{"identify", &identify},
                                     std::pair{"search", &search}, std::pair{"sweep", &sweep}};

struct RunRequest {
    JobPlan plan;
    bool json = false;
    bool quiet = false;
};

/// For a line with no such word. A string is help, the version or the list of kernels. Throws InputError.
std::variant<RunRequest, std::string> parse_run(const std::string& program, const Arguments& arguments);
/// Returns the exit status, or throws.
int run(const RunRequest& request, detail::Communicator& ranks);

}  // namespace life_hpc::cli
