#include <unistd.h>

#include <cstdlib>
#include <filesystem>

#include "apps/cli/requests.hpp"
#include "apps/cli/signals.hpp"
#include "apps/life-hpc-mpi/world.hpp"
#include "engine/base/threads.hpp"

namespace life_hpc::mpi {
namespace {

void refuse_if(bool asked, const std::string& what) {
    if (asked) throw InputError(what + " is not distributed: use life-hpc");
}

/// Ranks that are not bound to cores each see the whole node, and must not each fill it.
int default_threads(const World& world) {
    if (std::getenv("OMP_NUM_THREADS") != nullptr) return 0;
    const long fair_share = sysconf(_SC_NPROCESSORS_ONLN) / world.size_on_this_machine();
    return static_cast<int>(std::clamp<long>(fair_share, 1, detail::resolve_threads(0)));
}

int execute(cli::Request request, World& world) {
    refuse_if(std::holds_alternative<cli::InfoRequest>(request), "info");
    refuse_if(std::holds_alternative<cli::SweepRequest>(request), "sweep");
    auto* run = std::get_if<cli::RunRequest>(&request);
    if (run == nullptr) {
        if (world.leads()) cli::print(std::get<std::string>(request));
        return 0;
    }
    refuse_if(run->plan.until_stable, "--until-stable");
    refuse_if(run->plan.watched, "--watch");
    const std::optional<std::string>& input = run->plan.source.input;
    std::error_code ignored;
    refuse_if(input && (*input == "-" || std::filesystem::is_other(*input, ignored)),
              "INPUT from a pipe or standard input");
    if (run->plan.options.threads == 0) run->plan.options.threads = default_threads(world);
    return cli::run(*run, world);
}

}  // namespace
}  // namespace life_hpc::mpi

int main(int argc, char** argv) {
    using namespace life_hpc;
    cli::prepare_signals();
    mpi::World world;
    try {
        const int status =
            mpi::execute(cli::parse_command_line("life-hpc-mpi", {argv + 1, argv + argc}), world);
        world.meet();
        return status;
    } catch (const std::exception& error) {
        world.fail(cli::describe(error));
    }
}
