#include <cstdlib>

#include "apps/cli/commands.hpp"
#include "apps/cli/signals.hpp"
#include "apps/life-hpc-mpi/world.hpp"
#include "engine/base/threads.hpp"

namespace life_hpc::mpi {
namespace {

/// Of a variable that a launcher sets; 0 if it does not.
int launcher_says(const char* name) {
    const char* value = std::getenv(name);
    return value == nullptr ? 0 : detail::read_whole<int>(value).value_or(0);
}

/// Tasks that cannot find each other would each run the whole job, on the same files.
void check_launch(const World& world) {
    for (const char* name : {"OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "SLURM_STEP_NUM_TASKS"}) {
        const int tasks = launcher_says(name);
        if (tasks > 1 && world.size() == 1) {
            detail::refuse(
                "{} is {}, but MPI sees this task alone: give srun --mpi=pmix (or --mpi=pmi2 for MPICH), or "
                "use the mpirun of the MPI that this was built with",
                name, tasks);
        }
        if (tasks != 0) return;  // an mpirun may itself run under srun
    }
}

int default_threads(const World& world) {
    if (std::getenv("OMP_NUM_THREADS") != nullptr) return 0;
    // Slurm may be set up to allocate cores without confining tasks to them.
    const int allocated = launcher_says("SLURM_CPUS_PER_TASK");
    return std::min({world.share_of_cores(), detail::resolve_threads(0),
                     allocated > 0 ? allocated : detail::max_threads});
}

int execute(const cli::Arguments& arguments, World& world) {
    for (const auto& [word, command] : cli::commands) {
        if (!arguments.empty() && arguments[0] == word)
            detail::refuse("{} is not distributed: use life-hpc", word);
    }
    auto request = cli::parse_run("life-hpc-mpi", arguments);
    auto* run = std::get_if<cli::RunRequest>(&request);
    if (run == nullptr) {
        if (world.leads()) cli::print(std::get<std::string>(request));
        return 0;
    }
    check_launch(world);
    if (run->plan.watched) throw InputError("--watch is not distributed: use life-hpc");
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
        const int status = mpi::execute({argv + 1, argv + argc}, world);
        world.meet();
        return status;
    } catch (const std::exception& error) {
        world.fail(cli::describe(error));
    }
}
