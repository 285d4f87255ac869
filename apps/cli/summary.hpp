#pragma once

#include <optional>
#include <string>

#include "engine/board/measure.hpp"
#include "life_hpc/simulation.hpp"

namespace life_hpc::cli {

struct RunFacts {
    std::uint64_t generations = 0;  ///< computed by this process
    double seconds = 0;
    std::string kernel;
    int threads = 0;
    int threads_used = 0;
    int ranks = 1;
    double awake_share = 0;
    bool reached_edge = false;
    int signal = 0;
    bool quit = false;  ///< by a key under --watch
    bool searched = false;
    std::optional<Cycle> cycle;
};

struct FileFacts {
    std::string format;
    Rect live_box;
};

struct Summary {
    std::int64_t width;
    std::int64_t height;
    Boundary boundary;
    Rule rule;
    std::uint64_t generation;
    detail::Totals totals;
    std::optional<RunFacts> run{};
    std::optional<FileFacts> file{};
};

std::string to_json(const Summary& summary);
std::string to_text(const Summary& summary);

std::string format_digest(std::uint64_t digest);
double density_of(std::uint64_t population, std::int64_t width, std::int64_t height);

}  // namespace life_hpc::cli
