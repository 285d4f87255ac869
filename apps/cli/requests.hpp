// What a command line asks for, checked as far as that needs no file.
#pragma once

#include <string>
#include <variant>
#include <vector>

#include "engine/base/communicator.hpp"
#include "life_hpc/job.hpp"
#include "life_hpc/search.hpp"
#include "life_hpc/sweep.hpp"

namespace life_hpc::cli {

struct RunRequest {
    JobPlan plan;
    bool json = false;
    bool quiet = false;
};

struct InfoRequest {
    std::string input;
    std::optional<std::string> alive;
    bool json = false;
};

struct SweepRequest {
    Sweep sweep;
    SweepFiles files;
    EarlierWork earlier_work = EarlierWork::refuse;
    bool quiet = false;
};

struct IdentifyRequest {
    Source source;
    std::uint64_t cap = Identity::default_cap;
    Options options;
    bool json = false;
};

struct SearchRequest {
    Search search;
    std::optional<std::uint64_t> soup;  ///< to be written, in place of a search
    std::string output;
    EarlierWork earlier_work = EarlierWork::refuse;
    bool quiet = false;
};

/// A string is help, the version or the list of kernels.
using Request =
    std::variant<RunRequest, InfoRequest, SweepRequest, IdentifyRequest, SearchRequest, std::string>;

/// `arguments` excludes the program's name. Throws InputError.
Request parse_command_line(const std::string& program, std::vector<std::string> arguments);
/// It calls these with what follows their word.
Request parse_info(const std::vector<std::string>& arguments);
Request parse_identify(const std::vector<std::string>& arguments);
Request parse_search(const std::vector<std::string>& arguments);
Request parse_sweep(const std::vector<std::string>& arguments);

/// These return the exit status, or throw.
int run(const RunRequest& request, detail::Communicator& ranks);
int sweep(const SweepRequest& request);
int identify(const IdentifyRequest& request);
int search(const SearchRequest& request);

}  // namespace life_hpc::cli
